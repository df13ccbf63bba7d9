// What Dunlin sends to the page, and what the page's modules pass to each other.

type Vec3 = [number, number, number];
type Spot = [number, number];
type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
type Choice = { type: string; [parameter: string]: Json };

/** An outline and its holes, which stand on the floor and rise to `top`. */
interface Prism {
  rings: Vec3[][];
  top: number;
}

interface Ground {
  kind: "continuous" | "grid" | "graph";
  min: Vec3;
  max: Vec3;
  wraps: boolean;
  metric: "euclidean" | "manhattan" | "chebyshev";
  obstacles: Prism[];
  zones: (Prism & { name: string })[];
  map: { size: Spot; walls: string; origin: Vec3; along: Vec3; up: Vec3 } | null;
  graph: { labels: string[]; places: Vec3[]; targets: number[][] } | null;
}

interface Schema {
  type?: string | string[];
  description?: string;
  default?: Json;
  enum?: Json[];
  const?: Json;
  oneOf?: Schema[];
  required?: string[];
  properties?: Record<string, Schema>;
}

interface Component {
  name: string;
  kind: string;
  doc: string;
  parameters: Schema;
}

interface Settings {
  seed: string;
  agents: Record<string, { count: Json; sensing: Json; algorithm: Choice | Choice[] }>;
  communication: Choice | null;
  objective: Choice | null;
  environment: Choice | null;
}

/** Each point is a time, and then a value for each name. */
interface Chart {
  names: string[];
  points: (number | null)[][];
}

/** How far a group senses, and how far it is heard if that is known and finite. */
type Ranges = [number, number | null];

interface FieldTiling {
  name: string;
  columns: number;
  rows: number;
  side: number;
}

type ItemState = "left" | "carried" | "done";

interface Item {
  /** An index into the setup's kinds. */
  kind: number;
  state: ItemState;
  position: Vec3;
  holder: number | null;
}

interface Recording {
  fields: FieldTiling[];
  frames: number;
  names: Record<string, string>;
  ranges: Ranges[];
  /** The number of partitions that are hidden from each other. */
  shares: number;
  chart: Chart;
  hasMessages: boolean;
}

interface GroupHardware {
  /** Null for a point. */
  radius: number | null;
  fieldOfView: number | null;
  hasRays: boolean;
  hasPositionError: boolean;
  /** By occlusion or by chance. */
  missesNeighbours: boolean;
}

interface Hardware {
  groups: GroupHardware[];
  /** Indices of the built-in attributes, whatever their names. */
  headingAttribute: number | null;
  chargeAttribute: number | null;
}

interface Setup {
  name: string | null;
  ground: Ground;
  groups: string[];
  hardware: Hardware;
  attributes: [string, "number" | "flag" | "text"][];
  /** If the radio has medium access, the index of the flag for sending. The length of the queue follows it. */
  sendingAttribute: number | null;
  itemKinds: string[];
  hasTicks: boolean;
  live?: {
    serial: string;
    isUntouched: boolean;
    fields: string[];
    settings: Settings;
    components: Component[];
  };
  recorded?: Recording;
}

interface Mark {
  label: string;
  figure: "heat" | "point" | "line" | "circle";
  from: Vec3;
  to: Vec3;
  value: number;
}

interface Happening {
  time: number;
  kind: string;
  agent: string | null;
  other: string | null;
  detail: string | null;
}

interface Senses {
  heading: number;
  /** The angle from +x, the distance read, and whether it has met something. */
  rays: [number, number, boolean][];
  believedPosition: Vec3 | null;
  /** The distance from its true place to that. */
  positionError: number | null;
}

interface Inspection {
  name: string;
  neighbourCount: number;
  neighbours: { id: number; name: string }[];
  events: Happening[];
  marks: Mark[];
  overlayError: string | null;
  /** Live only, and only of an agent with hardware. */
  senses?: Senses;
  /** Live only: the corners ahead of one that navigates, and none if there is no way. */
  path?: Vec3[] | null;
}

interface Header {
  count: number;
  itemCount: number;
  texts: string[];
  tick: number;
  time: number;
  isPlaying: boolean;
  rate: number | null;
  ended: string | null;
  error?: string | null;
  chart: Chart;
  ranges: (Ranges | null)[];
  objective: {
    position: Vec3 | null;
    met: { tick: number; time: number; by: string | null } | null;
    marks: Mark[];
  } | null;
  /** Pairs of ids; null if they were not asked for or are too many. */
  links: Spot[] | null;
  /** The kind, the agent's id and the other's, and in a recording the detail and the time. */
  events: [string, number | null, number | null, string?, number?][];
  hasAllMessages: boolean;
  selected: Inspection | null;
  field?: FieldTiling | null;
  /** Live only. */
  serial?: string;
  version?: number;
  acts?: number;
  /** Recorded only: the state's place in the recording, and its metrics. */
  index?: number;
  values?: (number | null)[];
}

/** What the source must put into a frame. */
interface Look {
  selected: number | null;
  links: boolean;
  overlays: boolean;
  field: string | null;
}

interface Options extends Look {
  trails: boolean;
  sensing: boolean;
  reach: boolean;
  messages: boolean;
  /** The index of an attribute, or -1 for the group. */
  colour: number;
}

type Order =
  | { ask: "play" | "pause" | "tick" | "event" | "back" }
  | { ask: "speed"; rate: number | null }
  | { ask: "seek"; index: number };

interface Source {
  setup: Setup;
  /** The frames since the last call, of which the last is the one to show. */
  frames(look: Look): Promise<import("#frame").Frame[]>;
  obey(order: Order): Promise<unknown>;
  find(name: string): Promise<number>;
}

/** An entry of the legend: a symbol in a colour, or a scale between two values. */
type Key = { label: string; symbol: string; colour: string } | { label: string; ramp: string[]; ends: Spot };

interface Painting {
  pen: CanvasRenderingContext2D;
  camera: import("#drawing/camera").Camera;
  frame: import("#frame").Frame;
  setup: Setup;
  options: Options;
  legend: Key[];
}
