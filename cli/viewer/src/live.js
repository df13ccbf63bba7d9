// Talks to Dunlin, and shows a simulation that is running there.

import { Frame } from "#frame";

/** Dunlin has ended, or cannot be reached. */
export class LostConnection extends Error {}

/**
 * A refusal is thrown, in Dunlin's words.
 * @param {object} request
 */
export async function ask(request) {
  try {
    const response = await fetch("ask", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(request),
    });
    if (!response.ok) throw new Error(await response.text());
    return await response.arrayBuffer();
  } catch (error) {
    throw error instanceof TypeError
      ? new LostConnection("The connection to Dunlin is lost. Is `dunlin view` still running?")
      : error;
  }
}

/** @param {object} request */
export const askForJson = async (request) => JSON.parse(new TextDecoder().decode(await ask(request)));

/** @implements {Source} */
export class Live {
  /** @param {Setup} setup */
  constructor(setup) {
    this.setup = setup;
    /** @type {{ version?: number, look?: string }} */
    this.seen = {};
  }

  /** @param {Look} look */
  async frames(look) {
    const seen = this.seen.look === JSON.stringify(look) ? this.seen.version : null;
    const bytes = await ask({ ask: "frame", seen, look });
    if (bytes.byteLength === 0) return [];
    const frame = new Frame(bytes, this.setup);
    if (frame.header.serial !== this.setup.live?.serial) {
      this.setup = await askForJson({ ask: "setup" });
      this.seen = {};
      return [];
    }
    this.seen = { version: frame.header.version, look: JSON.stringify(look) };
    return [frame];
  }

  /** @param {Order} order */
  obey(order) {
    return ask(order);
  }

  /** @param {string} name */
  find(name) {
    return askForJson({ ask: "find", name });
  }
}
