// Reads what the graph needs from the profile that the page carries. docs/formats.md has its layout.

export const KINDS = ["interpreted", "compiled", "inlined", "native", "stub", "kernel", "type"];

/**
 * @typedef {object} Frame
 * @property {string} name
 * @property {string} shortName the name without its package
 * @property {number} kind an index into KINDS
 *
 * @typedef {object} Profile
 * @property {Frame[]} frames
 * @property {Int32Array} callers of each stack: an earlier stack, or -1
 * @property {Int32Array} innermost of each stack: its frame
 * @property {boolean} inBytes
 * @property {Float64Array} weights of each stack: that of the samples that end in it
 */

class Cursor {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
    this.at = 0;
  }

  /** Moves to the line after the next one that begins with a key, and gives the number beside the key.
   * @param {string} key */
  seek(key) {
    const found = this.text.indexOf(`\n${key} `, Math.max(0, this.at - 1));
    if (found < 0) {
      throw new Error(`it has no '${key}'`);
    }
    this.at = found + key.length + 2;
    return Number(this.line());
  }

  /** Gives the rest of the line. */
  line() {
    const end = this.text.indexOf("\n", this.at);
    if (end < 0) {
      throw new Error("it is cut off");
    }
    const rest = this.text.slice(this.at, end);
    this.at = end + 1;
    return rest;
  }

  /** Reads in place, since there may be millions. */
  number() {
    const negative = this.text[this.at] === "-";
    const first = negative ? ++this.at : this.at;
    let value = 0;
    for (let code = this.text.charCodeAt(this.at); code >= 48 && code <= 57; code = this.text.charCodeAt(++this.at)) {
      value = value * 10 + code - 48;
    }
    if (this.at === first) {
      throw new Error("a number is missing");
    }
    if (this.text[this.at] === " ") {
      this.at++;
    }
    return negative ? -value : value;
  }
}

/**
 * @param {string} text
 * @returns {Profile}
 */
export function readProfile(text) {
  const cursor = new Cursor(text);
  const inBytes = /^metric (ALLOC|LIVE)$/m.test(text.slice(0, 100));
  const interval = cursor.seek("interval");
  const strings = Array.from({ length: cursor.seek("strings") }, () => String(JSON.parse(cursor.line())));
  const frames = Array.from({ length: cursor.seek("frames") }, () => {
    const [owner, method, , , kind] = cursor.line().split(" ").map((field) => strings[Number(field)]);
    const name = owner ? `${owner}.${method}` : method;
    return { name, shortName: name.slice(owner.lastIndexOf(".") + 1), kind: KINDS.indexOf(kind.toLowerCase()) };
  });

  const stacks = cursor.seek("stacks");
  const callers = new Int32Array(stacks);
  const innermost = new Int32Array(stacks);
  for (let stack = 0; stack < stacks; stack++) {
    const distance = cursor.number();
    callers[stack] = distance === 0 ? -1 : stack - distance;
    innermost[stack] = cursor.number();
    cursor.line();
  }

  const weights = new Float64Array(stacks);
  for (let left = cursor.seek("events"); left > 0; left--) {
    const stack = cursor.number();
    weights[stack] += interval + cursor.number();
    cursor.line();
  }
  return { inBytes, frames, callers, innermost, weights };
}
