// All that the reader has chosen, and how each part of it stands in the address.
// A new part takes a property of View, its value in PLAIN, and an entry in `addressFields`.
import { readDurations, writeDurations } from "./durations.js";
import { ID_LENGTH } from "./methods.js";
import { nearestNames } from "./nearest.js";
import { clipped } from "./units.js";

/** @import { DurationRange } from "./durations.js" */
/** @import { Methods } from "./methods.js" */
/** @import { Spans } from "./spans.js" */
/** @import { Range, Times } from "./times.js" */

/**
 * @typedef {object} View
 * @property {string} view one of VIEWS
 * @property {string} method the name whose callers and callees are shown
 * @property {string} search
 * @property {string[]} filters the ids of the choices, at most one from each list
 * @property {Range | null} range
 * @property {string | null} span the name whose histogram is shown, or null for the first
 * @property {DurationRange | null} durations selects the samples in spans of that name
 * @property {string} spanId selects the samples of one span, in place of those
 * @property {boolean} holders whether the stacks are those of the locks' holders
 * @property {string[]} focus names
 * @property {string[]} hide names
 * @property {boolean} fold whether code that is not the user's own is folded
 * @property {boolean} lanes whether the threads' lanes are shown
 * @property {string} sort the id of a column, after a minus sign for the opposite order
 * @property {number[]} zoom the methods from the root to the zoomed box
 * @property {number[]} reversedZoom
 */

/**
 * @template T
 * @typedef {object} Field
 * @property {(value: T) => string[]} write gives a text for each time that its key stands in the address
 * @property {(texts: string[]) => T} read gets one or more, and throws a BadAddress if they make no sense
 */

/** @typedef {{ [K in keyof View]: Field<View[K]> }} Fields */

export const VIEWS = ["graph", "reversed", "methods", "calls"];

/** What Reset clears. @satisfies {Partial<View>} */
export const EVERYTHING = {
  filters: [], range: null, durations: null, spanId: "", focus: [], hide: [], fold: false, zoom: [], reversedZoom: [],
};

/** The view of an address without a fragment. @type {View} */
export const PLAIN = {
  view: "graph", method: "", search: "", lanes: true, sort: "", holders: false, span: null, ...EVERYTHING,
};

export const MAX_SEARCH = 10_000;

/** Each takes a pass over all stacks. */
export const MAX_FOCUS = 100;

export class BadAddress extends Error {}

/**
 * @param {string} text
 * @param {string} complaint
 * @returns {never}
 */
export function refuse(text, complaint = "makes no sense here") {
  throw new BadAddress(`"${clipped(text, 80)}" ${complaint}`);
}

/**
 * A field whose key stands once.
 * @template T
 * @param {(value: T) => string} write
 * @param {(text: string) => T | undefined} read
 * @returns {Field<T>}
 */
function single(write, read) {
  return {
    write: (value) => [write(value)],
    read: (texts) => (texts.length === 1 ? read(texts[0]) : undefined) ?? refuse(texts.join(", ")),
  };
}

/** @param {(text: string) => boolean} isValid */
function textField(isValid) {
  return single(String, (text) => (isValid(text) ? text : undefined));
}

/** @param {boolean} isPossible */
function switchField(isPossible) {
  const values = new Map([["off", false], ["on", isPossible || undefined]]);
  return single((on) => (on ? "on" : "off"), (text) => values.get(text));
}

/**
 * @param {(text: string) => boolean} isValid
 * @returns {Field<string[]>}
 */
function listField(isValid, most = Infinity) {
  return {
    write: (texts) => texts,
    read: (texts) => [...new Set(texts)]
      .map((text, at) => (isValid(text) && (at < most || refuse(text, "is one too many")) ? text : refuse(text))),
  };
}

/**
 * A path ends before the first method that the profile lacks.
 * @param {Methods} methods
 * @returns {Field<number[]>}
 */
function pathField(methods) {
  return single((path) => path.map((method) => methods.ids[method]).join(""), (text) => {
    if (text.length % ID_LENGTH !== 0 || /[^\da-z]/.test(text)) {
      return undefined;
    }
    const ranks = new Map(methods.ids.map((id, rank) => [id, rank]));
    const path = (text.match(new RegExp(`.{${ID_LENGTH}}`, "g")) ?? []).map((id) => ranks.get(id) ?? -1);
    return path.includes(-1) ? path.slice(0, path.indexOf(-1)) : path;
  });
}

/**
 * @param {object} known what an address may refer to
 * @param {Methods} known.methods
 * @param {Times | null} known.times
 * @param {Spans | null} known.spans
 * @param {boolean} known.hasHolders
 * @param {(id: string) => boolean} known.isChoice
 * @param {string[]} known.columns
 * @returns {Fields}
 */
export function addressFields({ methods, times, spans, hasHolders, isChoice, columns }) {
  const nearest = (/** @type {string} */ name) => nearestNames(methods, name).map((near) => clipped(near)).join(", ");
  const isName = (/** @type {string} */ name) =>
    methods.ranks.has(name) || refuse(name, `is not in this profile (the nearest: ${nearest(name)})`);
  return {
    view: textField((text) => VIEWS.includes(text)),
    method: textField(isName),
    search: textField((text) => text.length <= MAX_SEARCH),
    filters: listField(isChoice),
    range: single((range) => (range && times?.inSeconds(range)) ?? "", (text) => times?.fromSeconds(text)),
    span: single((name) => name ?? "",
      (text) => (spans?.byName.has(text) ? text : refuse(text, "is no span's name in this profile"))),
    durations: single((range) => (range ? writeDurations(range) : ""),
      (text) => (spans ? readDurations(text) : undefined)),
    spanId: textField((text) => spans?.byId.has(text) || refuse(text, "is no span's id in this profile")),
    holders: switchField(hasHolders),
    focus: listField(isName, MAX_FOCUS),
    hide: listField(isName),
    fold: switchField(methods.hasOwn),
    lanes: switchField(true),
    sort: textField((text) => columns.includes(text.replace(/^-/, ""))),
    zoom: pathField(methods),
    reversedZoom: pathField(methods),
  };
}
