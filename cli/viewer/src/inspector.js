// Tells all about the selected agent.

import { fill, find, make, part, say } from "#dom";
import { chargeOf, hardwareOf, overcountsNeighbours, radioActivity } from "#hardware";
import { counted, rounded, told } from "#words";

/** @type {(frame: import("#frame").Frame, setup: Setup, id: number | null) => void} */
export function showAgent(frame, setup, id) {
  const [row, { selected, ended, error }] = [frame.rowOf(id), frame.header];
  part("agent").hidden = row === undefined || !selected;
  say(
    "agent-note",
    id !== null && row === undefined ? "The selected agent is not alive." : (selected?.overlayError ?? ""),
  );
  if (row === undefined || !selected) return;
  fill("facts", [["name", selected.name], ...facts(frame, setup, row)], ([label, value]) => [
    make("dt", {}, label),
    make("dd", {}, value),
  ]);
  say("unrecorded", setup.recorded ? unrecorded({ frame, setup }, row) : "");
  say("outage", frame.reported.has(row) ? "Reconnect" : "Disconnect");
  for (const button of ["outage", "kill"]) find(button, HTMLButtonElement).disabled = Boolean(ended || error);
  say("neighbour-count", counted(selected.neighbourCount, "neighbour"));
  fill("neighbours", selected.neighbours, ({ id, name }) => make("button", { value: String(id) }, name));
  const events = selected.events.map((event) => [event.kind, told(event, selected.name)]);
  fill("events", events.length > 0 ? events : [["note", "None."]], ([className, text]) =>
    make("li", { className }, text),
  );
}

/** @type {(frame: import("#frame").Frame, setup: Setup, row: number) => string[][]} */
function facts(frame, setup, row) {
  const { ground, groups, attributes } = setup;
  /** @param {Vec3} vector */
  const written = (vector) =>
    vector
      .slice(0, ground.max[2] > ground.min[2] ? 3 : 2)
      .map((part) => rounded(part).replaceAll(",", ""))
      .join(", ");
  /** @param {Vec3} at */
  const place = (at) => ground.graph?.labels[Math.round(at[0])] ?? written(at);
  const reported = frame.reported.get(row);
  const connection = reported ? `disconnected at ${place(reported)}` : "connected";
  const published = attributes.flatMap(([name, kind], nth) => {
    const value = frame.attribute(row, nth);
    if (Number.isNaN(value)) return [];
    return [
      [
        name,
        kind === "number"
          ? rounded(value)
          : kind === "flag"
            ? String(value !== 0)
            : frame.header.texts[value],
      ],
    ];
  });
  return [
    ["group", groups[frame.group(row)]],
    [ground.graph ? "node" : "position", place(frame.position(row))],
    ...(ground.graph ? [] : [["velocity", written(frame.velocity(row))]]),
    ["radio", [connection, radioActivity({ frame, setup }, row)].filter(Boolean).join(", ")],
    ...hardwareFacts({ frame, setup }, row, place),
    ...taskFacts({ frame, setup }, row, place),
    ...published,
  ];
}

/** @type {(state: import("#hardware").State, row: number, place: (at: Vec3) => string) => string[][]} */
function hardwareFacts(state, row, place) {
  const { frame } = state;
  const { radius, fieldOfView } = hardwareOf(state, row);
  const { rays = [], believedPosition = null, positionError = null } = frame.header.selected?.senses ?? {};
  const charge = chargeOf(state, row);
  const troubles = [
    frame.isStuck(row) && "stuck",
    frame.isBlind(row) && "blind",
    charge === 0 && "battery empty",
  ].filter(Boolean);
  const facts = [];
  if (troubles.length > 0) facts.push(["condition", troubles.join(", ")]);
  else if (radius !== null || charge !== null) facts.push(["condition", "working"]);
  if (radius !== null) facts.push(["radius", rounded(radius)]);
  if (fieldOfView !== null) facts.push(["field of view", `${rounded((fieldOfView * 180) / Math.PI)}°`]);
  if (rays.length > 0) {
    const hits = rays.filter(([, , isHit]) => isHit).map(([, distance]) => distance);
    const nearest = hits.length > 0 ? `, nearest ${rounded(Math.min(...hits))}` : "";
    facts.push(["rays", `${hits.length} of ${rays.length} hit${nearest}`]);
  }
  if (believedPosition)
    facts.push(["believed place", place(believedPosition)], ["off by", rounded(positionError)]);
  return facts;
}

/** @type {(state: import("#hardware").State, row: number, place: (at: Vec3) => string) => string[][]} */
function taskFacts({ frame, setup }, row, place) {
  const carried = frame.items.filter(({ holder }) => holder === frame.id(row));
  const path = frame.header.selected?.path;
  const facts = [];
  if (carried.length > 0)
    facts.push(["carries", carried.map(({ kind }) => setup.itemKinds[kind]).join(", ")]);
  if (path) facts.push(["path to", path.length > 0 ? place(path[path.length - 1]) : "no way to its goal"]);
  return facts;
}

/**
 * What a replay cannot show of an agent.
 * @type {(state: import("#hardware").State, row: number) => string}
 */
function unrecorded(state, row) {
  const { frame, setup } = state;
  const { hasRays, hasPositionError, fieldOfView } = hardwareOf(state, row);
  const lacksHeading = fieldOfView !== null && setup.hardware.headingAttribute === null;
  const notes = [
    hasRays && "Its rays are not recorded.",
    hasPositionError && "Its believed place is not recorded.",
    lacksHeading && "Its heading is not recorded, so its field of view is not drawn.",
    overcountsNeighbours(setup, frame.group(row)) && "It may not have sensed all of these neighbours.",
  ];
  return notes.filter(Boolean).join(" ");
}
