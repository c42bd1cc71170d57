// What the text in the search field means.
import { mayHang } from "./backtracking.js";

/** @import { Frame } from "./profile.js" */

const MAX_SEARCH_MILLIS = 2000;
const TOO_SLOW = "This regular expression could take too long: use fewer repeats";

export class BadSearch extends Error {}

/**
 * Null if it is not one.
 * @param {string} source
 * @param {string} flags
 */
function expression(source, flags) {
  try {
    return new RegExp(source, flags);
  } catch (error) {
    if (error instanceof SyntaxError) {
      return null;
    }
    throw error;
  }
}

/**
 * @param {RegExp} pattern
 * @returns {(name: string) => boolean}
 */
function expressionTest(pattern) {
  if (mayHang(pattern.source)) {
    throw new BadSearch(TOO_SLOW);
  }
  const deadline = performance.now() + MAX_SEARCH_MILLIS;
  return (name) => {
    if (performance.now() > deadline) {
      throw new BadSearch(TOO_SLOW);
    }
    // Unlike test, search keeps no place from one name to the next under the flags g and y.
    return name.search(pattern) >= 0;
  };
}

/**
 * A whole name in quotes, or else a part of one in any letter case, in which a star is any text.
 * @param {string} text
 * @returns {(name: string) => boolean}
 */
function wordTest(text) {
  if (/^".+"$/s.test(text)) {
    return (name) => name === text.slice(1, -1);
  }
  const pieces = text.toLowerCase().split("*");
  return (name) => {
    const lower = name.toLowerCase();
    let from = 0;
    return pieces.every((piece) => {
      const found = lower.indexOf(piece, from);
      from = found + piece.length;
      return found >= 0;
    });
  };
}

/**
 * For each method, whether the text finds it. Without slashes a text may be meant in several ways, since names hold
 * `$`, `[]` and even `|`, so it finds what any of them does.
 * @param {Frame[]} methods
 * @param {string} text
 * @throws {BadSearch}
 */
export function search(methods, text) {
  const [, source, flags] = /^\/(.+)\/([dgimsuy]*)$/s.exec(text) ?? [];
  if (source) {
    const pattern = expression(source, flags);
    if (!pattern) {
      throw new BadSearch("Not a regular expression");
    }
    const test = expressionTest(pattern);
    return methods.map(({ name }) => test(name));
  }
  const isOneName = /^"[^"]+"$/.test(text);
  const words = new Set([text, ...(isOneName ? [] : text.split("|").map((word) => word.trim()))]);
  const tests = [...words].filter(Boolean).map(wordTest);
  const bare = !isOneName && /[\\^(?+]|\.\*|\$$|\[[^\]]/.test(text) && !text.startsWith("[") && expression(text, "i");
  if (bare) {
    tests.push(expressionTest(bare));
  }
  return methods.map(({ name }) => tests.some((test) => test(name)));
}
