// Reads the rows that hold a profile's spans and the holders of its locks. docs/formats.md has their layout.
import { BUCKETS } from "./durations.js";
import { UNNAMED_THREADS } from "./origins.js";
import { KINDS, makeFrame } from "./profile.js";

/** @import { Frame, Profile } from "./profile.js" */

/**
 * @typedef {object} Span
 * @property {string} name
 * @property {string} id empty where it stands for all of that name and about that duration, and so has no start
 * @property {number} start nanoseconds since 1970, to within a microsecond
 * @property {number} duration so far, if it is open
 * @property {boolean} isOpen
 * @property {boolean} isSingle whether it was kept as one of the slowest or the open ones, sampled or not
 * @property {string} row as it is saved. Few spans are ever shown, so their labels are read only then.
 *
 * @typedef {{ thread: string, frames: Frame[] }} Holder with its frames from the root
 *
 * @typedef {object} Rows
 * @property {Map<string, number[][]>} durations for each name, its buckets and their counts
 * @property {Span[]} spans
 * @property {Span[][]} spansOf for each of the profile's links
 * @property {(Holder | undefined)[]} holderOf
 */

const SPAN_ROW = /^(single|span) ([^ ]*) (-?\d+) (-?\d{1,19}) (\d{1,19}) (open|closed)((?: [^ =]*=[^ =]*)*)$/;

class DamagedRows extends Error {}

/** @returns {never} */
function damaged() {
  throw new DamagedRows();
}

/** @param {string | undefined} text as Java's URLEncoder writes it */
function decoded(text = damaged()) {
  return /[+%]/.test(text) ? decodeURIComponent(text.replaceAll("+", " ")) : text;
}

/** @param {string | undefined} text */
function wholeNumber(text, least = 0, most = 2 ** 63) {
  const value = text ? Number(text) : NaN;
  return Number.isInteger(value) && value >= least && value <= most ? value : damaged();
}

/**
 * Each a key and its value.
 * @param {Span} span
 */
export function spanLabels({ row }) {
  return row.split(" ").slice(6).map((pair) => pair.split("=")).map(([key, value]) => [decoded(key), decoded(value)]);
}

/**
 * @param {string} row
 * @param {Map<string, string>} names those that are decoded already
 * @returns {Span}
 */
function readSpan(row, names) {
  const [, kind, name, id, start, duration, state, labels] = SPAN_ROW.exec(row) ?? damaged();
  if (labels.includes("%")) {
    // It throws for a broken escape, which must not wait until the span is shown.
    decoded(labels);
  }
  if (!names.has(name)) {
    names.set(name, decoded(name));
  }
  return {
    name: names.get(name) ?? name,
    id: id === "0" ? "" : id,
    start: Number(start),
    duration: Number(duration),
    isOpen: state === "open",
    isSingle: kind === "single",
    row,
  };
}

/** @param {string} pair */
function readBucket(pair) {
  const [bucket, count] = pair.split("=");
  return [wholeNumber(bucket, 0, BUCKETS - 1), wholeNumber(count, 1)];
}

/**
 * @param {string} text
 * @param {Set<string>} ownNames
 */
function readHolderFrame(text, ownNames) {
  const [kind, line, owner, method] = text.split("=");
  if (!KINDS.includes(kind.toLowerCase())) {
    damaged();
  }
  return makeFrame(decoded(owner), decoded(method), wholeNumber(line, -Infinity), kind, ownNames);
}

/**
 * @param {Profile} profile
 * @returns {Rows}
 */
function parseRows({ rows, links, ownNames }) {
  const durations = new Map();
  const names = new Map();
  /** By row. @type {(Span | undefined)[]} */
  const spans = new Array(rows.length);
  /** @type {Map<number, Frame[]>} */
  const stacks = new Map();
  /** @type {Map<number, Holder>} */
  const holders = new Map();
  rows.forEach((row, at) => {
    if (row.startsWith("span ") || row.startsWith("single ")) {
      spans[at] = readSpan(row, names);
      return;
    }
    const words = row.split(" ");
    if (words[0] === "durations") {
      durations.set(decoded(words[1]), words.slice(2).map(readBucket).sort((a, b) => a[0] - b[0]));
    } else if (words[0] === "stack" && words.length > 1) {
      stacks.set(at, words.slice(1).map((text) => readHolderFrame(text, ownNames)));
    } else if (words[0] === "holder") {
      const frames = stacks.get(wholeNumber(words[4])) ?? damaged();
      holders.set(at, { thread: decoded(words[1]) || UNNAMED_THREADS, frames });
    } else {
      damaged();
    }
  });
  /** @type {(Holder | undefined)[]} */
  const holderOf = new Array(links.length);
  const spansOf = links.map((link, at) => {
    const found = [];
    for (const text of link === "" ? [] : link.split(" ")) {
      const row = wholeNumber(text);
      const span = spans[row];
      if (span) {
        found.push(span);
      } else {
        holderOf[at] = holders.get(row) ?? damaged();
      }
    }
    return found;
  });
  return { durations, spans: spans.filter((span) => span !== undefined), spansOf, holderOf };
}

/**
 * Null if they are damaged.
 * @param {Profile} profile
 */
export function readRows(profile) {
  try {
    return parseRows(profile);
  } catch (error) {
    if (error instanceof DamagedRows || error instanceof URIError) {
      return null;
    }
    throw error;
  }
}
