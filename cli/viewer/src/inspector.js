// Tells all about the selected agent.

import { fill, find, make, part, say } from "#dom";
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
function facts(frame, { ground, groups, attributes }, row) {
  /** @param {Vec3} vector */
  const written = (vector) =>
    vector
      .slice(0, ground.max[2] > ground.min[2] ? 3 : 2)
      .map((part) => rounded(part).replaceAll(",", ""))
      .join(", ");
  /** @param {Vec3} at */
  const place = (at) => ground.graph?.labels[Math.round(at[0])] ?? written(at);
  const reported = frame.reported.get(row);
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
    ["radio", reported ? `disconnected at ${place(reported)}` : "connected"],
    ...published,
  ];
}
