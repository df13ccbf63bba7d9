// Plays a recorded run, and works out from its places who senses whom.

import { Frame } from "#frame";
import { facing, hardwareOf, headingOf } from "#hardware";
import { shortestOffset } from "#torus";
import { MOST_TRAILS, TRAIL_LENGTH } from "#drawing/trails";

const MOST_LINKED = 1000;
const MOST_LINKS = 20_000;
const MOST_LISTED = 200;
const RECENT_EVENTS = 20;
/** A heading in single precision must not hide a neighbour on the edge of the field of view. */
const EDGE_OF_VIEW = 1e-6;

/** @implements {Source} */
export class Replay {
  /**
   * @param {Setup} setup
   * @param {Recording} recording
   * @param {(index: number) => Promise<ArrayBuffer>} load
   */
  constructor(setup, recording, load) {
    this.setup = setup;
    this.recording = recording;
    this.load = load;
    /** It has a fraction while playing. */
    this.position = 0;
    this.isPlaying = false;
    /** @type {number | null} */
    this.rate = setup.hasTicks ? 30 : 3;
    this.lastAsked = performance.now();
    this.shown = "";
    /** @type {Frame[]} Those that lead up to the one shown, without a gap. */
    this.recent = [];
  }

  /** @param {Order} order */
  async obey(order) {
    const [index, last] = [Math.floor(this.position), this.recording.frames - 1];
    if (order.ask === "speed") return void (this.rate = order.rate);
    const goals = {
      play: index === last ? 0 : index,
      pause: index,
      tick: index + 1,
      event: index + 1,
      back: index - 1,
    };
    this.position = Math.min(Math.max(order.ask === "seek" ? order.index : goals[order.ask], 0), last);
    [this.isPlaying, this.lastAsked] = [order.ask === "play", performance.now()];
  }

  /** @param {string} name */
  async find(name) {
    const id = Object.keys(this.recording.names).find((id) => this.recording.names[id] === name);
    if (id === undefined) throw new Error(`no agent is named ${name}`);
    return Number(id);
  }

  /** @param {Look} look */
  async frames(look) {
    const [now, { frames, chart, ranges }] = [performance.now(), this.recording];
    if (this.isPlaying)
      this.position = Math.min(
        this.position + (Math.min(now - this.lastAsked, 250) / 1000) * (this.rate ?? frames),
        frames - 1,
      );
    this.isPlaying &&= this.position < frames - 1;
    this.lastAsked = now;
    const [index, { isPlaying, rate }] = [Math.floor(this.position), this];
    const wanted = JSON.stringify([index, isPlaying, rate, look]);
    if (wanted === this.shown) return [];
    const [before, frame] = [this.recent.at(-1)?.header.index ?? -1, await this.frameAt(index)];
    const earlier = frame.count <= MOST_TRAILS ? Math.min(index, TRAIL_LENGTH) : 0;
    const leading = await Promise.all(
      Array.from({ length: earlier }, (_, nth) => index - earlier + nth).map((at) => this.frameAt(at)),
    );
    [this.recent, this.shown] = [[...leading, frame], wanted];
    this.chooseField(frame, look.field);
    const row = frame.rowOf(look.selected);
    const [links, selected] = [
      look.links ? this.links(frame) : null,
      row === undefined ? null : this.inspect(frame, row),
    ];
    Object.assign(frame.header, {
      isPlaying,
      rate,
      chart,
      ranges,
      links,
      selected,
      ended: null,
      hasAllMessages: true,
    });
    return before <= index
      ? this.recent.filter(({ header }) => header === frame.header || (header.index ?? 0) > before)
      : this.recent;
  }

  /** @type {(frame: Frame, name: string | null) => void} */
  chooseField(frame, name) {
    const { fields } = this.recording;
    const nth = fields.findIndex((field) => field.name === name);
    const count = frame.allCells.length / fields.length;
    frame.header.field = fields[nth] ?? null;
    frame.cells = frame.allCells.subarray(nth * count, (nth + 1) * count);
  }

  /** @param {number} index */
  async frameAt(index) {
    const frame =
      this.recent.find(({ header }) => header.index === index) ??
      new Frame(await this.load(index), this.setup);
    frame.header.index = index;
    return frame;
  }

  /** @param {Frame} frame */
  links(frame) {
    if (frame.count > MOST_LINKED) return null;
    const links = frame
      .rows()
      .flatMap((row) => this.neighbours(frame, row).map((other) => [frame.id(row), frame.id(other)]));
    return links.length < MOST_LINKS ? links : null;
  }

  /** @type {(frame: Frame, row: number) => number[]} */
  neighbours(frame, row) {
    const { ranges, shares } = this.recording;
    const isNear = within(this.setup.ground, frame.position(row), ranges[frame.group(row)][0]);
    /** @param {number} other */
    const maySense = (other) =>
      !frame.reported.has(other) && frame.id(other) % shares === frame.id(row) % shares;
    if (!maySense(row) || frame.isBlind(row)) return [];
    const isInView = inView({ frame, setup: this.setup }, row);
    /** @param {Vec3} place */
    const isSensed = (place) => isNear(place) && isInView(place);
    return frame
      .rows()
      .filter((other) => other !== row && isSensed(frame.position(other)) && maySense(other));
  }

  /** @type {(frame: Frame, row: number) => Inspection} */
  inspect(frame, row) {
    const [{ names }, id, neighbours] = [this.recording, frame.id(row), this.neighbours(frame, row)];
    const own = this.recent.flatMap(({ header }) =>
      header.events.filter(([, agent, other]) => agent === id || other === id),
    );
    return {
      name: names[id],
      neighbourCount: neighbours.length,
      neighbours: neighbours
        .slice(0, MOST_LISTED)
        .map((other) => ({ id: frame.id(other), name: names[frame.id(other)] })),
      events: own
        .slice(-RECENT_EVENTS)
        .reverse()
        .map(([kind, agent, other, detail = null, time = NaN]) => ({
          kind,
          detail,
          time,
          agent: names[agent ?? -1] ?? null,
          other: names[other ?? -1] ?? null,
        })),
      marks: [],
      overlayError: null,
    };
  }
}

/** @type {(state: import("#hardware").State, row: number) => (place: Vec3) => boolean} */
function inView(state, row) {
  const { fieldOfView } = hardwareOf(state, row);
  const heading = headingOf(state, row);
  if (fieldOfView === null || heading === null) return () => true;
  const centre = state.frame.position(row);
  const forward = facing(heading);
  const leastCosine = Math.cos(fieldOfView / 2) - EDGE_OF_VIEW;
  return (place) => {
    const offset = shortestOffset(state.setup.ground, centre, place);
    return offset[0] * forward[0] + offset[1] * forward[1] >= leastCosine * Math.hypot(...offset);
  };
}

/** @type {(ground: Ground, centre: Vec3, radius: number) => (place: Vec3) => boolean} */
function within(ground, centre, radius) {
  const { graph, metric } = ground;
  if (graph) {
    const hops = new Map([[Math.round(centre[0]), 0]]);
    for (const [node, taken] of hops) {
      for (const next of taken + 1 <= radius ? graph.targets[node] : [])
        if (!hops.has(next)) hops.set(next, taken + 1);
    }
    return (place) => hops.has(Math.round(place[0]));
  }
  return (place) => {
    const [x, y, z] = shortestOffset(ground, centre, place).map(Math.abs);
    return (
      (metric === "euclidean"
        ? Math.sqrt(x * x + y * y + z * z)
        : metric === "manhattan"
          ? x + y + z
          : Math.max(x, y, z)) <= radius
    );
  };
}
