// The rows and columns of the tables.
import { element, swatch } from "./dom.js";
import { compare } from "./estimate.js";
import { amount, percent, signedPoints } from "./units.js";

/** @import { Selection } from "./selection.js" */

/**
 * @typedef {{ key: number, self: number[], total: number[], age?: number }} Row its key is a method, or a line
 *
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => number} rank the highest comes first
 * @property {(row: Row) => HTMLElement} cell
 */

/**
 * @param {Selection} selection
 * @returns {Row[]}
 */
export function methodRows({ stacks, weights, ages }) {
  const aged = new Map(ages ? stacks.sumBy(ages, stacks.method).map(({ key, total }) => [key, total[0]]) : []);
  return stacks.sumBy(weights, stacks.method).map((row) => ({ ...row, age: (aged.get(row.key) ?? 0) / row.total[0] }));
}

/**
 * @param {string} title
 * @param {(row: Row) => number} share
 * @returns {Column}
 */
function shareColumn(title, share) {
  const cell = (/** @type {Row} */ row) => {
    const made = element("td", share(row) > 0 ? percent(share(row), 1) : "\u2013");
    made.className = "share";
    made.style.setProperty("--share", `${100 * share(row)}%`);
    return made;
  };
  return { title, rank: share, cell };
}

/**
 * @param {string} title
 * @param {(row: Row) => number} value
 * @param {import("./units.js").Measure} measure
 * @returns {Column}
 */
function amountColumn(title, value, measure) {
  return { title, rank: value, cell: (row) => element("td", value(row) > 0 ? amount(value(row), measure) : "\u2013") };
}

/**
 * @param {string} title
 * @param {(row: Row) => ReturnType<typeof compare>} change
 * @returns {Column}
 */
function changeColumn(title, change) {
  const cell = (/** @type {Row} */ row) => {
    const { difference, trend } = change(row);
    const made = element("td", signedPoints(difference), swatch(trend));
    made.className = trend;
    made.title = trend === "noise" ? "within noise" : trend;
    return made;
  };
  return { title, rank: (row) => change(row).difference, cell };
}

/**
 * Ranks the rows of a diff by the size of their change, up or down. Any beyond the noise is above all within it.
 * @param {Selection} selection
 * @returns {Column["rank"]}
 */
export function changeRank(selection) {
  return ({ self }) => {
    const { difference, trend } = compare(self, selection);
    return Math.abs(difference) + (trend === "noise" ? 0 : 1);
  };
}

/**
 * What the address calls it.
 * @param {Column} column
 */
export function columnId({ title }) {
  return title.toLowerCase().replaceAll(" ", "-");
}

/**
 * @param {Selection} selection
 * @param {"self" | "total"} part
 * @returns {Column[]}
 */
export function partColumns(selection, part) {
  const { isDiff, quantity: measure } = selection.stacks;
  const title = part === "self" ? "Self" : "Total";
  return isDiff
    ? [
      changeColumn(`${title} change`, (row) => compare(row[part], selection)),
      shareColumn(`${title} before`, (row) => selection.fraction(row[part], 1)),
      shareColumn(`${title} after`, (row) => selection.fraction(row[part], 0)),
    ]
    : [
      shareColumn(title, (row) => selection.fraction(row[part], 0)),
      amountColumn(`${title} ${measure}`, (row) => row[part][0], measure),
    ];
}

/**
 * All but the column of names.
 * @param {Selection} selection
 * @returns {Column[]}
 */
export function figureColumns(selection, withAge = selection.ages !== null) {
  const columns = [...partColumns(selection, "self"), ...partColumns(selection, "total")];
  return withAge ? [...columns, amountColumn("Mean age", ({ age }) => age ?? 0, "time")] : columns;
}
