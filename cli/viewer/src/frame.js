// Reads the binary frames of src/view/frame.rs.

const BODY_WORDS = 8;
const ITEM_WORDS = 6;
/** @type {ItemState[]} */
const ITEM_STATES = ["left", "carried", "done"];
const DISCONNECTED = 1 << 16;
const STUCK = 1 << 17;
const BLIND = 1 << 18;

/** One state. Agents are in rows, in the order of their ids. */
export class Frame {
  /**
   * @param {ArrayBuffer} bytes
   * @param {Setup} setup
   */
  constructor(bytes, setup) {
    const length = new DataView(bytes).getUint32(0, true);
    /** @type {Header} */
    this.header = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, length)));
    this.count = this.header.count;
    this.origin = setup.ground.min;
    this.stride = BODY_WORDS + setup.attributes.length;
    this.words = new Uint32Array(bytes, 4 + length);
    this.numbers = new Float32Array(bytes, 4 + length);
    /** @type {Map<number, Vec3>} The last reported place of each disconnected row. */
    this.reported = new Map();
    let next = this.count * this.stride;
    for (let row = 0; row < this.count; row++) {
      if (this.words[row * this.stride + 1] & DISCONNECTED)
        this.reported.set(row, this.placeAt((next += 3) - 3));
    }
    /** @type {Item[]} */
    this.items = Array.from({ length: this.header.itemCount }, (_, nth) =>
      this.itemAt(next + nth * ITEM_WORDS),
    );
    /** In a recording, those of one field after another. */
    this.allCells = this.numbers.subarray(next + this.items.length * ITEM_WORDS);
    /** Those of the field that the header names. */
    this.cells = this.allCells;
  }

  /** @type {(word: number) => Item} */
  itemAt(word) {
    const [kind, state, holder] = this.words.subarray(word, word + 3);
    const isCarried = ITEM_STATES[state] === "carried";
    return {
      kind,
      state: ITEM_STATES[state],
      holder: isCarried ? holder : null,
      position: this.placeAt(word + 3),
    };
  }

  /** @type {(word: number) => Vec3} */
  placeAt(word) {
    return [
      this.origin[0] + this.numbers[word],
      this.origin[1] + this.numbers[word + 1],
      this.origin[2] + this.numbers[word + 2],
    ];
  }

  /** @param {number} row */
  id(row) {
    return this.words[row * this.stride];
  }

  /** @param {number} row */
  group(row) {
    return this.words[row * this.stride + 1] & (DISCONNECTED - 1);
  }

  /** @param {number} row */
  isStuck(row) {
    return (this.words[row * this.stride + 1] & STUCK) !== 0;
  }

  /** @param {number} row */
  isBlind(row) {
    return (this.words[row * this.stride + 1] & BLIND) !== 0;
  }

  /** @param {number} row */
  position(row) {
    return this.placeAt(row * this.stride + 2);
  }

  /** @type {(row: number) => Vec3} */
  velocity(row) {
    const word = row * this.stride + 5;
    return [this.numbers[word], this.numbers[word + 1], this.numbers[word + 2]];
  }

  /**
   * NaN is unset, and a text is an index into the header's.
   * @type {(row: number, attribute: number) => number}
   */
  attribute(row, attribute) {
    return this.numbers[row * this.stride + BODY_WORDS + attribute];
  }

  /** @type {(id: number | null) => number | undefined} */
  rowOf(id) {
    if (id === null) return undefined;
    let [low, high] = [0, this.count];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.id(middle) < id) low = middle + 1;
      else high = middle;
    }
    return low < this.count && this.id(low) === id ? low : undefined;
  }

  rows() {
    return Array.from({ length: this.count }, (_, row) => row);
  }
}
