// Reads whose the samples are. With spans there may be a row for each sample.

/** @import { Cursor } from "./cursor.js" */

/**
 * @typedef {object} Origin
 * @property {string} threadId
 * @property {string | undefined} thread
 * @property {boolean} isUnnamed whether it is a virtual thread without a name
 * @property {string} state
 * @property {string[]} labels keys and values in turn, which load much faster than a map
 * @property {string} [holder] the thread that held the lock
 */

export const UNNAMED_THREADS = "(unnamed virtual threads)";

/** By this label a sample refers to its spans and its holder. It is not the user's, so no origin has it. */
const ROWS_LABEL = "sonde.rows";

/**
 * @param {Origin} origin
 * @param {string} key
 */
export function labelOf({ labels }, key) {
  for (let at = 0; at < labels.length; at += 2) {
    if (labels[at] === key) {
      return labels[at + 1];
    }
  }
  return undefined;
}

/** @param {Origin[]} origins */
export function labelKeys(origins) {
  /** @type {Set<string>} */
  const keys = new Set();
  for (const { labels } of origins) {
    for (let at = 0; at < labels.length; at += 2) {
      keys.add(labels[at]);
    }
  }
  return [...keys].sort();
}

/**
 * Each row gives a link, which is the text of its ROWS_LABEL. Rows that differ in nothing else share an origin.
 * @param {Cursor} cursor
 * @param {string[]} strings
 */
export function readOrigins(cursor, strings) {
  const size = Number(cursor.seek("origins"));
  const next = () => strings[cursor.row(strings.length)];
  /** @type {Origin[]} */
  const origins = [];
  /** @type {string[]} */
  const links = [];
  const originOf = new Int32Array(size);
  /** @type {Map<string, number>} */
  const known = new Map();
  /** @type {Record<string, string>} */
  const states = Object.create(null);
  for (let row = 0; row < size; row++) {
    let from = cursor.at;
    const threadId = cursor.word();
    const name = next();
    const savedState = next();
    const labels = [];
    let link = "";
    let identity = "";
    while (cursor.hasMore) {
      const { at } = cursor;
      const key = next();
      if (key === ROWS_LABEL) {
        link = next();
        identity += cursor.text.slice(from, at);
        from = cursor.at;
      } else {
        labels.push(key, next());
      }
    }
    identity += cursor.text.slice(from, cursor.at);
    links.push(link);
    originOf[row] = known.get(identity) ?? origins.length;
    if (originOf[row] === origins.length) {
      known.set(identity, origins.length);
      const isUnnamed = !name && threadId !== "0";
      const state = (states[savedState] ??= savedState.toLowerCase().replace("_", " "));
      origins.push({ threadId, thread: isUnnamed ? UNNAMED_THREADS : name || undefined, isUnnamed, state, labels });
    }
  }
  return { origins, links, originOf };
}
