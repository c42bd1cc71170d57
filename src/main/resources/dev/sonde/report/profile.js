// Reads the profile that the page carries. docs/formats.md has its layout.

export const KINDS = ["interpreted", "compiled", "inlined", "native", "stub", "kernel", "type"];

export const UNNAMED_THREADS = "(unnamed virtual threads)";

/** By this label a sample refers to its spans and its holder. It is not the user's, so no origin has it. */
const ROWS_LABEL = "sonde.rows";

/**
 * @typedef {object} Frame
 * @property {string} name
 * @property {string} shortName the name without its package
 * @property {string} lastName the name without its class
 * @property {number} kind an index into KINDS
 * @property {number} line -1 if it is unknown
 * @property {boolean} own whether it is the user's own code
 * @property {boolean} isType whether it is the class of an object or of a lock, and no code
 *
 * @typedef {object} Origin
 * @property {string} threadId
 * @property {string | undefined} thread
 * @property {boolean} isUnnamed whether it is a virtual thread without a name
 * @property {string} state
 * @property {Map<string, string>} labels
 * @property {string} [holder] the thread that held the lock
 *
 * @typedef {ReturnType<typeof readProfile>} Profile times are nanoseconds since 1970, to within a microsecond
 */

class Cursor {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
    /** The text is ASCII, so a place in one is a place in the other. Bytes are the faster to scan. */
    this.bytes = new Uint8Array(text.length);
    new TextEncoder().encodeInto(text, this.bytes);
    this.at = 0;
  }

  /** Moves to the line after the next one that begins with a key, and gives what stands beside the key.
   * @param {string} key */
  seek(key) {
    const found = this.text.indexOf(`\n${key} `, Math.max(0, this.at - 1));
    if (found < 0) {
      throw new Error(`it has no '${key}'`);
    }
    this.at = found + key.length + 2;
    return this.line();
  }

  /** Gives the rest of the line. */
  line() {
    const end = this.text.indexOf("\n", this.at);
    if (end < 0) {
      throw new Error("it is cut off");
    }
    const rest = this.text.slice(this.at, end);
    this.at = end + 1;
    return rest;
  }

  /** Reads in place, since there may be millions, and steps over the space or line break that follows. */
  number() {
    const { bytes } = this;
    const negative = bytes[this.at] === 45;
    const first = negative ? this.at + 1 : this.at;
    let at = first;
    let value = 0;
    for (let code = bytes[at]; code >= 48 && code <= 57; code = bytes[++at]) {
      value = value * 10 + (code - 48);
    }
    if (at === first) {
      throw new Error("a number is missing");
    }
    this.at = at + 1;
    return negative ? -value : value;
  }

  /**
   * A number that names a row of an earlier section.
   * @param {number} rows
   */
  row(rows) {
    const row = this.number();
    if (row < 0 || row >= rows) {
      throw new Error(`it refers to a row ${row} that it does not have`);
    }
    return row;
  }

  /**
   * @template T
   * @param {string} name
   * @param {(line: string) => T} read
   */
  section(name, read) {
    return Array.from({ length: Number(this.seek(name)) }, () => read(this.line()));
  }
}

/** @param {string} text such as PT1H2M3.5S */
function readDuration(text) {
  const [hours, minutes, seconds] = ["H", "M", "S"].map((unit) => Number(text.match(`([-.\\d]+)${unit}`)?.[1] ?? 0));
  return ((hours * 60 + minutes) * 60 + seconds) * 1e9;
}

/** @param {string} text such as 2026-01-02T03:04:05.678901Z */
function readInstant(text) {
  const fraction = /\.\d+/.exec(text)?.[0] ?? "";
  return Date.parse(text.replace(fraction, "")) * 1e6 + Number(fraction) * 1e9;
}

/**
 * @param {string} owner the class, if it has one
 * @param {string} method
 * @param {number} line
 * @param {string} kind
 * @param {Set<string>} ownNames
 * @returns {Frame}
 */
export function makeFrame(owner, method, line, kind, ownNames) {
  const name = owner ? `${owner}.${method}` : method;
  const isType = kind === "TYPE";
  const shortName = name.slice((isType ? name : owner).lastIndexOf(".") + 1);
  const lastName = owner ? method : (/^[\w:]+::(\w+)$/.exec(name)?.[1] ?? shortName);
  const own = !isType && (ownNames.has(name) || ownNames.has(owner));
  return { name, shortName, lastName, kind: KINDS.indexOf(kind.toLowerCase()), line, own, isType };
}

/**
 * @param {string} line
 * @param {string[]} strings
 * @param {Set<string>} ownNames
 */
function readFrame(line, strings, ownNames) {
  const fields = line.split(" ").map(Number);
  const [owner, method, , , kind] = fields.map((field) => strings[field]);
  return makeFrame(owner, method, fields[3], kind, ownNames);
}

/**
 * @param {string[]} fields
 * @param {string[]} strings
 * @returns {Origin}
 */
function readOrigin(fields, strings) {
  const [threadId] = fields;
  const name = strings[Number(fields[1])];
  const state = strings[Number(fields[2])].toLowerCase().replace("_", " ");
  const labels = new Map();
  for (let at = 3; at < fields.length; at += 2) {
    labels.set(strings[Number(fields[at])], strings[Number(fields[at + 1])]);
  }
  const isUnnamed = !name && threadId !== "0";
  return { threadId, thread: isUnnamed ? UNNAMED_THREADS : name || undefined, isUnnamed, state, labels };
}

/**
 * Each row gives a link, which is the text of its ROWS_LABEL. Rows that differ in nothing else share an origin.
 * @param {Cursor} cursor
 * @param {string[]} strings
 */
function readOrigins(cursor, strings) {
  /** @type {Origin[]} */
  const origins = [];
  /** @type {string[]} */
  const links = [];
  /** @type {Map<string, number>} */
  const known = new Map();
  const originOf = cursor.section("origins", (line) => {
    const fields = line.split(" ");
    const label = fields.findIndex((field, at) => at >= 3 && at % 2 === 1 && strings[Number(field)] === ROWS_LABEL);
    links.push(label < 0 ? "" : strings[Number(fields.splice(label, 2)[1])]);
    const key = label < 0 ? line : fields.join(" ");
    const origin = known.get(key) ?? origins.push(readOrigin(fields, strings)) - 1;
    known.set(key, origin);
    return origin;
  });
  return { origins, links, originOf };
}

/**
 * Each stack is its innermost frame and its caller: an earlier stack, or -1.
 * @param {Cursor} cursor
 * @param {number} frames
 */
function readStacks(cursor, frames) {
  const size = Number(cursor.seek("stacks"));
  const caller = new Int32Array(size);
  const frame = new Int32Array(size);
  for (let stack = 0; stack < size; stack++) {
    const distance = cursor.row(stack + 1);
    caller[stack] = distance === 0 ? -1 : stack - distance;
    frame[stack] = cursor.row(frames);
  }
  return { size, caller, frame };
}

/**
 * @param {Cursor} cursor
 * @param {number} interval
 * @param {number} stacks
 * @param {number} origins
 * @param {number[]} originOf for each link
 */
function readEvents(cursor, interval, stacks, origins, originOf) {
  const size = Number(cursor.seek("events"));
  const [stack, link, origin] = [0, 0, 0].map(() => new Int32Array(size));
  const [weight, count, time] = [0, 0, 0].map(() => new Float64Array(size));
  const originWeights = new Float64Array(origins);
  // At today's times a double steps by 256 ns, so what each addition drops is carried to the next.
  let now = 0;
  let dropped = 0;
  for (let event = 0; event < size; event++) {
    stack[event] = cursor.row(stacks);
    weight[event] = interval + cursor.number();
    count[event] = cursor.number();
    const step = cursor.number() + dropped;
    time[event] = now + step;
    dropped = step - (time[event] - now);
    now = time[event];
    link[event] = cursor.row(originOf.length);
    origin[event] = originOf[link[event]];
    originWeights[origin[event]] += weight[event];
    cursor.number();
  }
  return { size, stack, link, origin, weight, count, time, originWeights };
}

/** @param {string} text */
export function readProfile(text) {
  const cursor = new Cursor(text);
  const metric = cursor.seek("metric");
  const interval = Number(cursor.seek("interval"));
  const start = readInstant(cursor.seek("start"));
  const duration = readDuration(cursor.seek("duration"));
  const [ownBasis = "", ...own] = cursor.section("own", (line) => String(JSON.parse(line)));
  const ownNames = new Set(own);
  const rows = cursor.section("spans", (line) => String(JSON.parse(line)));
  const strings = cursor.section("strings", (line) => String(JSON.parse(line)));
  const frames = cursor.section("frames", (line) => readFrame(line, strings, ownNames));
  const stacks = readStacks(cursor, frames.length);
  const { origins, links, originOf } = readOrigins(cursor, strings);
  const events = readEvents(cursor, interval, stacks.size, origins.length, originOf);
  const inBytes = metric === "ALLOC" || metric === "LIVE";
  const live = metric === "LIVE";
  /** For each event, the stack of its lock's holder, once holders.js has added those. */
  const holderStack = /** @type {Int32Array<ArrayBuffer> | null} */ (null);
  return {
    metric, inBytes, live, interval, start, duration, ownBasis, ownNames,
    frames, stacks, origins, events, rows, links, holderStack,
  };
}
