// What the text in the search field means.

/** @import { Frame } from "./profile.js" */

/**
 * For each method, whether the text finds it: as "its whole name", by a /regular expression/, or as a part of its
 * name in any letter case.
 * @param {Frame[]} methods
 * @param {string} text
 * @throws {SyntaxError} if the regular expression is not one
 */
export function search(methods, text) {
  const inner = text.slice(1, -1);
  if (/^".+"$/s.test(text)) {
    return methods.map(({ name }) => name === inner);
  }
  if (/^\/.+\/$/s.test(text)) {
    const pattern = new RegExp(inner);
    return methods.map(({ name }) => pattern.test(name));
  }
  const wanted = text.toLowerCase();
  return methods.map(({ name }) => name.toLowerCase().includes(wanted));
}
