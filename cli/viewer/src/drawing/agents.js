// Colours the agents, and draws them.

import { LEAST_RADIUS, bodyRadius, drawBodies, largeBodies } from "#drawing/bodies";
import { CATEGORIES, INK, NUMBERS, SHADES, UNSET, endsOf, pixel, shadeOf, shades } from "#drawing/colours";
import { pictureOf } from "#dom";
import { disc, nodeRadius } from "#drawing/ground";
import { symbolOf, traceSymbol } from "#drawing/symbols";
import { facing, hardwareOf, headingOf } from "#hardware";
import { rounded } from "#words";

/** With more than this many in view, each is a few pixels and no shape. */
const MOST_SHAPES = 12_000;
const MOST_KEYS = 12;
const NUMBER_SHADES = [...shades(NUMBERS), UNSET];
/** @type {Map<string, number>} A text keeps its colour from frame to frame. */
const textColours = new Map();

/** @typedef {{ palette: string[], of: (row: number) => number }} Colouring */

/** @type {(painting: Painting) => Colouring} */
export function colouring({ frame, setup, options, legend }) {
  const [living, byGroup] = [setup.groups.map(() => 0), options.colour < 0];
  for (let row = 0; row < frame.count; row++) living[frame.group(row)]++;
  setup.groups.slice(0, MOST_KEYS).forEach((name, group) => {
    const colour = byGroup ? CATEGORIES[group % CATEGORIES.length] : INK;
    legend.push({
      label: `${name} (${rounded(living[group])})`,
      symbol: symbolOf(group),
      colour,
    });
  });
  if (byGroup) return { palette: CATEGORIES, of: (row) => frame.group(row) % CATEGORIES.length };
  const [name, kind] = setup.attributes[options.colour];
  const values = frame.rows().map((row) => frame.attribute(row, options.colour));
  const unset = values.some(Number.isNaN) ? [{ label: "unset", symbol: "▬", colour: UNSET }] : [];
  if (kind === "number") {
    const ends = endsOf(values);
    legend.push({ label: name, ramp: NUMBERS, ends }, ...unset);
    return {
      palette: NUMBER_SHADES,
      of: (row) => (Number.isNaN(values[row]) ? SHADES : shadeOf(values[row], ends)),
    };
  }
  const texts = kind === "flag" ? ["false", "true"] : frame.header.texts;
  const present = kind === "flag" ? [0, 1] : [...new Set(values)].filter((value) => !Number.isNaN(value));
  if (textColours.size > 10_000) textColours.clear();
  for (const value of present)
    if (kind === "text" && !textColours.has(texts[value])) textColours.set(texts[value], textColours.size);
  /** @param {number} value */
  const index = (value) =>
    kind === "flag" ? value : (textColours.get(texts[value]) ?? 0) % CATEGORIES.length;
  legend.push(
    ...present.slice(0, MOST_KEYS).map((value) => ({
      label: `${name}: ${texts[value].slice(0, 40)}`,
      symbol: "▬",
      colour: CATEGORIES[index(value)],
    })),
    ...unset,
  );
  return {
    palette: [...CATEGORIES, UNSET],
    of: (row) => (Number.isNaN(values[row]) ? CATEGORIES.length : index(values[row])),
  };
}

/**
 * Where each row shows, as x and y in turn. Agents that share a node fan out around it.
 * @type {(painting: Pick<Painting, "camera" | "frame">) => Float32Array}
 */
export function spotsOf({ camera, frame }) {
  const [spots, crowds] = [new Float32Array(2 * frame.count), new Map()];
  for (let row = 0; row < frame.count; row++) {
    const place = frame.reported.get(row) ?? frame.position(row);
    let [x, y] = camera.spot(place);
    if (camera.ground.graph) {
      const earlier = crowds.get(place[0]) ?? 0;
      crowds.set(place[0], earlier + 1);
      const distance = 0.7 * nodeRadius(camera) * Math.sqrt(earlier);
      [x, y] = [x + distance * Math.cos(2.4 * earlier), y + distance * Math.sin(2.4 * earlier)];
    }
    spots[2 * row] = x;
    spots[2 * row + 1] = y;
  }
  return spots;
}

/** @param {Painting} painting */
export function markerRadius({ camera, frame, setup }) {
  if (setup.ground.graph) return Math.max(nodeRadius(camera) / 2.2, 2);
  if (setup.ground.kind === "grid") return Math.min(Math.max(0.42 * camera.scale, 1.5), 14);
  const [, , width, height] = camera.box(setup.ground.min, setup.ground.max);
  return Math.min(Math.max(Math.sqrt((width * height) / frame.count) / 8, 1.5), 5);
}

/** @type {(painting: Painting, colouring: Colouring) => void} */
export function drawAgents(painting, colouring) {
  const { pen, camera, frame, setup, options, legend } = painting;
  const spots = spotsOf(painting);
  const radius = markerRadius(painting);
  /** @type {(row: number) => Spot} */
  const spot = (row) => [spots[2 * row], spots[2 * row + 1]];
  const large = largeBodies(painting);
  const bodies = large.length > MOST_SHAPES ? [] : large;
  drawBodies(painting, bodies, colouring);
  const drawn = new Set(bodies);
  const marked = frame
    .rows()
    .filter((row) => camera.shows(spot(row), radius) && (!drawn.has(row) || frame.reported.has(row)));
  if (marked.length > MOST_SHAPES) drawDots(painting, colouring, spots, marked);
  else {
    for (const row of marked) {
      const own = Math.max(radius, Math.min(bodyRadius(painting, row), LEAST_RADIUS));
      pen.fillStyle = pen.strokeStyle = colouring.palette[colouring.of(row)];
      if (frame.reported.has(row)) drawOutage(painting, row, spot(row), own);
      else drawMarker(painting, row, spot(row), own);
    }
  }
  const hasBodies = setup.hardware.groups.some((group) => group.radius);
  if (hasBodies && marked.some((row) => !drawn.has(row) && hardwareOf(painting, row).radius))
    legend.push({ label: "small bodies are not to scale: zoom in", symbol: "", colour: INK });
  if (frame.reported.size > 0) {
    legend.push(
      { label: "disconnected, as last reported", symbol: "⊗", colour: INK },
      { label: "its true place", symbol: "◌", colour: INK },
    );
  }
  const selected = frame.rowOf(options.selected);
  if (selected === undefined) return;
  const isBody = drawn.has(selected) && !frame.reported.has(selected);
  const ring = isBody ? bodyRadius(painting, selected) + 4 : radius + 7;
  for (const [colour, width] of /** @type {const} */ ([
    ["#fff", 5],
    [INK, 2],
  ])) {
    Object.assign(pen, { strokeStyle: colour, lineWidth: width });
    pen.stroke(disc(spot(selected), ring));
  }
  pen.lineWidth = 1;
}

/**
 * The group decides the shape. A beak shows a body's heading, or a point's velocity.
 * @type {(painting: Painting, row: number, spot: Spot, radius: number) => void}
 */
function drawMarker(painting, row, [x, y], radius) {
  const { pen, camera, frame, setup } = painting;
  const heading = headingOf(painting, row);
  const hasBody = hardwareOf(painting, row).radius !== null;
  const [right, down] = camera.project(hasBody && heading !== null ? facing(heading) : frame.velocity(row));
  const beak = (setup.ground.kind === "grid" ? 1.5 : 2.6) * radius;
  traceSymbol(pen, frame.group(row), [x, y], radius);
  if ((right || down) && !setup.ground.graph) {
    const [dx, dy] = [right / Math.hypot(right, down), down / Math.hypot(right, down)];
    pen.moveTo(x + dx * beak, y + dy * beak);
    pen.lineTo(x - dy * 0.85 * radius, y + dx * 0.85 * radius);
    pen.lineTo(x + dy * 0.85 * radius, y - dx * 0.85 * radius);
  }
  pen.fill();
}

/** @type {(painting: Painting, row: number, reported: Spot, radius: number) => void} */
function drawOutage(painting, row, [x, y], radius) {
  const [{ pen, camera, frame }, arm] = [painting, 0.7 * (radius + 1.5)];
  const ghost = camera.spot(frame.position(row));
  pen.save();
  pen.lineWidth = 1.5;
  const sign = disc([x, y], radius + 1.5);
  for (const side of [-1, 1]) {
    sign.moveTo(x - arm, y + side * arm);
    sign.lineTo(x + arm, y - side * arm);
  }
  pen.stroke(sign);
  pen.setLineDash([2, 3]);
  const tether = disc(ghost, Math.max(radius, bodyRadius(painting, row)) + 3);
  tether.moveTo(...ghost);
  tether.lineTo(x, y);
  pen.stroke(tether);
  pen.globalAlpha = 0.3;
  if (bodyRadius(painting, row) < LEAST_RADIUS) drawMarker(painting, row, ghost, radius);
  pen.restore();
}

/** @type {(painting: Painting, colouring: Colouring, spots: Float32Array, rows: number[]) => void} */
function drawDots({ pen, camera, frame }, colouring, spots, rows) {
  const [[width, height], palette, faded] = [camera.size, colouring.palette.map(pixel), pixel(UNSET)];
  const pixels = new ImageData(width, height);
  const [words, side] = [new Uint32Array(pixels.data.buffer), rows.length > (width * height) / 16 ? 1 : 2];
  for (const row of rows) {
    const [x, y] = [Math.floor(spots[2 * row]), Math.floor(spots[2 * row + 1])];
    if (x < 0 || y < 0 || x + side > width) continue;
    const colour = frame.reported.has(row) ? faded : palette[colouring.of(row)];
    for (let line = y; line < y + side; line++)
      words[line * width + x] = words[line * width + x + side - 1] = colour;
  }
  pen.drawImage(pictureOf(pixels), 0, 0);
}
