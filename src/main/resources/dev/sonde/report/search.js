// What the text in the search field means.
import { mayHang } from "./backtracking.js";

/** @import { Frame } from "./profile.js" */

const MAX_SEARCH_MILLIS = 2000;
const TOO_SLOW = "This search could take too long: use fewer repeats or alternatives";

/** A star alone or brackets do not tell, since `Map*` and `[GC pause]` mean something else as expressions. */
const LIKE_AN_EXPRESSION = /[\\^(?+]|\.\*|\$$/;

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
 * @param {Frame[]} methods
 * @param {((name: string) => boolean)[]} tests
 */
function passingAny(methods, tests) {
  const deadline = performance.now() + MAX_SEARCH_MILLIS;
  return methods.map(({ name }) => {
    if (performance.now() > deadline) {
      throw new BadSearch(TOO_SLOW);
    }
    return tests.some((test) => test(name));
  });
}

/**
 * Unlike `test`, `search` keeps no place from one name to the next under the flags g and y.
 * @param {RegExp} pattern
 * @returns {(name: string) => boolean}
 */
function expressionTest(pattern) {
  return (name) => name.search(pattern) >= 0;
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
    if (mayHang(source)) {
      throw new BadSearch(TOO_SLOW);
    }
    return passingAny(methods, [expressionTest(pattern)]);
  }
  const isOneName = /^"[^"]+"$/.test(text);
  const words = new Set([text, ...(isOneName ? [] : text.split("|").map((word) => word.trim()))]);
  const tests = [...words].filter(Boolean).map(wordTest);
  const bare = !isOneName && LIKE_AN_EXPRESSION.test(text) && expression(text, "i");
  return passingAny(methods, bare && !mayHang(text) ? [...tests, expressionTest(bare)] : tests);
}
