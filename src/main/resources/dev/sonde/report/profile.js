// Reads the profile that the page carries. docs/formats.md has its layout.
import { Cursor } from "./cursor.js";
import { readOrigins } from "./origins.js";
import { measureOf } from "./units.js";

export const KINDS = ["interpreted", "compiled", "inlined", "native", "stub", "kernel", "type"];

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
 * @typedef {ReturnType<typeof readProfile>} Profile times are nanoseconds since 1970, to within a microsecond
 */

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

/** @param {string} line a JSON string */
function readString(line) {
  // There may be a million, few have an escape, and JSON.parse takes several times as long.
  const isPlain = line[0] === '"' && line.indexOf('"', 1) === line.length - 1 && !line.includes("\\");
  return isPlain ? line.slice(1, -1) : String(JSON.parse(line));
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
 * @param {Int32Array} originOf for each link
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
  const [ownBasis = "", ...own] = cursor.section("own", readString);
  const ownNames = new Set(own);
  const rows = cursor.section("spans", readString);
  const strings = cursor.section("strings", readString);
  const frames = cursor.section("frames", (line) => readFrame(line, strings, ownNames));
  const stacks = readStacks(cursor, frames.length);
  const { origins, links, originOf } = readOrigins(cursor, strings);
  const events = readEvents(cursor, interval, stacks.size, origins.length, originOf);
  const measure = measureOf(metric);
  const live = metric === "LIVE" || metric === "NATIVELIVE";
  /** For each event, the stack of its lock's holder, once holders.js has added those. */
  const holderStack = /** @type {Int32Array<ArrayBuffer> | null} */ (null);
  return {
    metric, measure, live, interval, start, duration, ownBasis, ownNames,
    frames, stacks, origins, events, rows, links, holderStack,
  };
}
