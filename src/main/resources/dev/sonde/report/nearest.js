// The names that a text which finds nothing likeliest meant, as model/NearestNames.java picks them.

/** @import { Methods } from "./methods.js" */

const NAMES_OFFERED = 3;
const MAX_COMPARED = 100;

/** @param {string} name */
function comparable(name) {
  return name.slice(-MAX_COMPARED).toLowerCase().replaceAll("/", ".");
}

/**
 * The fewest edits that make a text a part of a name. A part before the name's end counts half an edit more.
 * @param {string} text
 * @param {string} name
 */
function editsToFit(text, name) {
  const row = new Array(name.length + 1).fill(0);
  for (let i = 0; i < text.length; i++) {
    let diagonal = row[0];
    row[0] = i + 1;
    for (let j = 0; j < name.length; j++) {
      const replaced = diagonal + (text.charCodeAt(i) === name.charCodeAt(j) ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = Math.min(replaced, row[j] + 1, diagonal + 1);
    }
  }
  return Math.min(row[name.length], Math.min(...row) + 0.5);
}

/**
 * @param {Methods} methods
 * @param {string} text
 */
export function nearestNames(methods, text) {
  const wanted = comparable(text.replace(/^\/(.*)\/[a-z]*$/s, "$1").replace(/["*\\^]/g, ""));
  return methods.list.filter((_, method) => methods.isSampled(method))
    .map(({ name }) => ({ name, edits: editsToFit(wanted, comparable(name)) }))
    .sort((a, b) => a.edits - b.edits || a.name.length - b.name.length)
    .slice(0, NAMES_OFFERED)
    .map(({ name }) => name);
}
