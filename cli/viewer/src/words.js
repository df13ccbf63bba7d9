// Puts numbers and events into words.

const SHORT = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const SECONDS = new Intl.NumberFormat("en", { maximumFractionDigits: 6 });

/** @param {number | null} number */
export function rounded(number) {
  if (number === null || Number.isNaN(number)) return "unset";
  const size = Math.abs(number);
  if (size !== 0 && (size < 1e-4 || size >= 1e12)) return number.toExponential(2);
  return (size < 1000 ? SHORT : WHOLE).format(number + 0);
}

/** @param {number} time */
export const seconds = (time) => `${SECONDS.format(time)} s`;

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${WHOLE.format(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(at: { tick: number, time: number }, setup: Setup) => string} */
export const moment = ({ tick, time }, setup) =>
  setup.hasTicks ? `tick ${WHOLE.format(tick)} (${seconds(time)})` : seconds(time);

/** @type {Record<string, string>} */
const ENDINGS = {
  limit: "The run has reached its end.",
  idle: "The run has ended: no event is left.",
  extinct: "The run has ended: no agent is left.",
  objective: "The run has ended.",
};

/** @type {(header: Header, setup: Setup) => string} */
export function news({ objective, ended }, setup) {
  const what = objective?.position ? "The target was found" : "The objective was met";
  const by = objective?.met?.by ? ` by ${objective.met.by}` : "";
  return [objective?.met && `${what}${by} at ${moment(objective.met, setup)}.`, ended && ENDINGS[ended]]
    .filter(Boolean)
    .join(" ");
}

/**
 * An event as it concerns the agent with this name.
 * @type {(event: Happening, name: string) => string}
 */
export function told({ time, kind, agent, other, detail }, name) {
  const way = agent === name ? `from ${other ?? "outside"}` : `to ${agent ?? "outside"}`;
  const plain = kind.replaceAll("_", " ");
  /** @type {Record<string, string>} */
  const forms = {
    delivered: `message ${way}`,
    lost: `message ${way} lost (${detail === "loss" ? "by chance" : detail?.replaceAll("_", " ")})`,
    born: agent === name ? "was born" : `gave birth to ${agent}`,
    died: agent === name ? "died" : `killed ${agent}`,
    picked: `picked up ${detail}`,
    dropped: `dropped ${detail}`,
    finished: `finished ${detail}`,
  };
  return `${seconds(time)}: ${forms[kind] ?? (other ? `${other} ${plain} the range of ${agent}` : plain)}`;
}
