// The rows and columns of the table of methods.
import { element, swatch } from "./dom.js";
import { compare } from "./estimate.js";
import { amount, percent, signedPoints } from "./units.js";

/** @import { Selection } from "./selection.js" */

/**
 * @typedef {{ method: number, self: number[], total: number[], age: number }} Row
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
  const aged = ages && stacks.byMethod(ages);
  return stacks.byMethod(weights)
    .map(({ self, total }, method) => ({ method, self, total, age: aged ? aged[method].total[0] / total[0] : 0 }))
    .filter(({ total }) => total[0] + total[1] > 0);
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
 * @param {boolean} inBytes
 * @returns {Column}
 */
function amountColumn(title, value, inBytes) {
  return { title, rank: value, cell: (row) => element("td", value(row) > 0 ? amount(value(row), inBytes) : "\u2013") };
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
  // Any change beyond the noise ranks above all within it.
  return { title, rank: (row) => Math.abs(change(row).difference) + (change(row).trend === "noise" ? 0 : 1), cell };
}

/**
 * All but the column of names. The table is first sorted by the first.
 * @param {Selection} selection
 * @returns {Column[]}
 */
export function figureColumns(selection) {
  const { whole, stacks: { isDiff, inBytes } } = selection;
  const columns = /** @type {const} */ ([["Self", "self"], ["Total", "total"]]).flatMap(([title, part]) => isDiff
    ? [
      changeColumn(`${title} change`, (row) => compare(row[part], selection)),
      shareColumn(`${title} before`, (row) => row[part][1] / whole[1]),
      shareColumn(`${title} after`, (row) => row[part][0] / whole[0]),
    ]
    : [
      shareColumn(title, (row) => row[part][0] / whole[0]),
      amountColumn(`${title} ${inBytes ? "size" : "time"}`, (row) => row[part][0], inBytes),
    ]);
  return selection.ages ? [...columns, amountColumn("Mean age", ({ age }) => age, false)] : columns;
}
