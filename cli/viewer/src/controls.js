// Wires the buttons, forms and keys to the viewer.

import { agentAt } from "#drawing/picking";
import { fill, find, part, say } from "#dom";
import { ask, askForJson } from "#live";
import { followPointer } from "#pointer";
import { showSettings } from "#settings";
import { counted, moment } from "#words";

/** @typedef {import("#main").Viewer} Viewer */

const RATES = [1, 3, 10, 30, 100, 300, 1000];
const PAN_PIXELS = 60;

/** @param {string} id */
const select = (id) => find(id, HTMLSelectElement);

/** @type {(selected: number | null) => Options} */
export function readOptions(selected) {
  const [trails, links, sensing, messages, reach, overlays] = [
    "trails",
    "links",
    "sensing",
    "messages",
    "reach",
    "overlays",
  ].map((id) => find(id, HTMLInputElement).checked);
  return {
    selected,
    trails,
    links,
    sensing,
    messages,
    reach,
    overlays,
    colour: select("colour").selectedIndex - 1,
    field: select("field").value || null,
  };
}

/** @type {(id: string, choices: string[][]) => void} */
const offer = (id, choices) => fill(id, choices, ([text, value]) => new Option(text, value));

/**
 * Call it again after a restart.
 * @param {Viewer} viewer
 */
export function setUpControls(viewer) {
  const { name, attributes, ground, hasTicks, live, recorded } = viewer.setup;
  document.body.className = live ? "is-live" : "is-recorded";
  document.title = `${name ?? "Run"} · Dunlin`;
  say("title", name ?? "Dunlin");
  say("tick", live ? "One tick" : "Forward");
  part("tick").hidden = Boolean(live) && !hasTicks;
  const unit = !live ? "state" : hasTicks ? "tick" : "instant";
  offer("rate", [...RATES.map((rate) => [`${counted(rate, unit)}/s`, String(rate)]), ["fastest", ""]]);
  offer("colour", [["group", ""], ...attributes.map(([name]) => [name, name])]);
  const fields = live?.fields ?? recorded?.fields.map(({ name }) => name) ?? [];
  offer("field", [...fields.map((name) => [name, name]), ["none", ""]]);
  part("field-choice").hidden = fields.length === 0;
  part("side-choice").hidden = ground.max[2] <= ground.min[2];
  part("offered").hidden = true;
  find("scrubber", HTMLInputElement).max = String((recorded?.frames ?? 1) - 1);
  wirePlayback(viewer);
  wireView(viewer);
  wireKeys(viewer);
  if (live) wireLive(viewer, live);
}

/** @type {(header: Header, setup: Setup) => void} */
export function showPlayback(header, setup) {
  const isOver = Boolean(header.ended || header.error);
  say(
    "clock",
    `${moment(header, setup)} · ${counted(header.count, "agent")}${setup.live ? ` · seed ${setup.live.settings.seed}` : ""}`,
  );
  say("play", header.isPlaying && !isOver ? "Pause" : "Play");
  say("act-count", header.acts ? `with your ${counted(header.acts, "fault")}` : "");
  for (const id of ["play", "tick", "event"]) find(id, HTMLButtonElement).disabled = isOver;
  if (document.activeElement !== select("rate")) select("rate").value = String(header.rate ?? "");
  if (header.isPlaying || document.activeElement !== part("scrubber"))
    find("scrubber", HTMLInputElement).value = String(header.index ?? 0);
}

/** @param {Viewer} viewer */
function wirePlayback(viewer) {
  /** @param {Order} order */
  const obey = (order) => viewer.attempt(() => viewer.source.obey(order));
  part("play").onclick = () => obey({ ask: viewer.frame?.header.isPlaying ? "pause" : "play" });
  for (const ask of /** @type {const} */ (["tick", "event", "back"])) part(ask).onclick = () => obey({ ask });
  select("rate").onchange = () => obey({ ask: "speed", rate: Number(select("rate").value) || null });
  part("scrubber").oninput = () =>
    obey({ ask: "seek", index: find("scrubber", HTMLInputElement).valueAsNumber });
}

/** @param {Viewer} viewer */
function wireView(viewer) {
  const { camera } = viewer;
  followPointer(
    camera,
    () => viewer.refresh(),
    (spot) =>
      viewer.frame && viewer.select(agentAt({ camera, frame: viewer.frame, setup: viewer.setup }, spot)),
  );
  const moves = {
    "zoom-in": () => camera.zoom(1.5),
    "zoom-out": () => camera.zoom(1 / 1.5),
    fit: () => (camera.isFitted = true),
  };
  for (const [id, move] of Object.entries(moves)) part(id).onclick = () => viewer.attempt(move);
  select("side").onchange = () => viewer.attempt(() => camera.turn(select("side").value));
  for (const id of ["layers", "colour", "field"]) part(id).onchange = () => viewer.refresh();
  for (const panel of document.querySelectorAll("details")) panel.ontoggle = () => viewer.refresh();
  // While the world plays, a neighbour's button may be replaced between the press and the release.
  part("neighbours").onpointerdown = part("neighbours").onclick = ({ target }) =>
    target instanceof HTMLButtonElement && viewer.select(Number(target.value));
  part("finder").onsubmit = (event) => {
    event.preventDefault();
    viewer.attempt(async () =>
      viewer.select(await viewer.source.find(find("find", HTMLInputElement).value.trim())),
    );
  };
}

/** @param {Viewer} viewer */
function wireKeys(viewer) {
  /** @param {number} step */
  const cycle = (step) => {
    const { frame, selected } = viewer;
    const row = frame?.rowOf(selected) ?? (step > 0 ? -1 : 0);
    if (frame?.count) viewer.select(frame.id((row + step + frame.count) % frame.count));
  };
  /** @type {(right: number, down: number) => () => void} */
  const pan = (right, down) => () =>
    viewer.attempt(() => viewer.camera.pan(right * PAN_PIXELS, down * PAN_PIXELS));
  /** @param {string} id */
  const press = (id) => () => part(id).checkVisibility() && part(id).click();
  /** @type {Record<string, () => void>} */
  const keys = {
    " ": press("play"),
    ".": press("tick"),
    ",": press("back"),
    n: press("event"),
    "+": press("zoom-in"),
    "=": press("zoom-in"),
    "-": press("zoom-out"),
    0: press("fit"),
    "]": () => cycle(1),
    "[": () => cycle(-1),
    escape: () => viewer.select(null),
    arrowleft: pan(1, 0),
    arrowright: pan(-1, 0),
    arrowup: pan(0, 1),
    arrowdown: pan(0, -1),
  };
  document.onkeydown = (event) => {
    const [key, focused] = [event.key.toLowerCase(), document.activeElement];
    const isTyping = focused?.matches("input:not([type]), select, textarea");
    const belongsToControl = (key === " " || key.startsWith("arrow")) && !focused?.matches("body, canvas");
    const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    if (isTyping || belongsToControl || isShortcut || !Object.hasOwn(keys, key)) return;
    event.preventDefault();
    keys[key]();
  };
}

/** @type {(viewer: Viewer, live: NonNullable<Setup["live"]>) => void} */
function wireLive(viewer, live) {
  const readSettings = showSettings(live);
  /** @param {string} act */
  const act = (act) =>
    viewer.attempt(() => ask({ ask: "act", act, name: viewer.frame?.header.selected?.name }));
  part("outage").onclick = () => act(part("outage").textContent?.toLowerCase() ?? "");
  part("kill").onclick = () => act("kill");
  const seed = String(BigInt.asUintN(64, BigInt(live.settings.seed) + 1n));
  part("reseed").onclick = () =>
    viewer.attempt(() => ask({ ask: "restart", settings: { ...live.settings, seed } }));
  part("settings").onsubmit = (event) => {
    event.preventDefault();
    viewer.attempt(() => ask({ ask: "restart", settings: readSettings() }), "settings-problem");
  };
  part("offer").onclick = () =>
    viewer.attempt(async () => {
      const { yaml, tick, digest } = await askForJson({ ask: "offer" });
      const outcome = digest ? `ends with the digest ${digest}` : "meets the same error";
      say(
        "offer-note",
        `“dunlin run watched.yaml” repeats this run${viewer.setup.hasTicks ? ` up to tick ${tick}` : ""}, and ${outcome}.`,
      );
      find("yaml", HTMLTextAreaElement).value = yaml;
      find("download", HTMLAnchorElement).href = `data:text/yaml;charset=utf-8,${encodeURIComponent(yaml)}`;
      part("offered").hidden = false;
    });
}
