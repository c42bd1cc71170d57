// Steps through the text of a profile, by its lines and its numbers.

export class Cursor {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
    /** The text is ASCII, so a place in one is a place in the other. Bytes are the faster to scan. */
    this.bytes = new Uint8Array(text.length);
    new TextEncoder().encodeInto(text, this.bytes);
    this.at = 0;
  }

  /** Moves to the line after the next one that begins with a key, and gives what stands beside the key.
   * @param {string} key */
  seek(key) {
    const found = this.text.indexOf(`\n${key} `, Math.max(0, this.at - 1));
    if (found < 0) {
      throw new Error(`it has no '${key}'`);
    }
    this.at = found + key.length + 2;
    return this.line();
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

  /** Gives the text up to the next space, and steps over that. */
  word() {
    const end = this.text.indexOf(" ", this.at);
    if (end < 0) {
      throw new Error("it is cut off");
    }
    const word = this.text.slice(this.at, end);
    this.at = end + 1;
    return word;
  }

  /** Whether the line goes on after the last number. */
  get hasMore() {
    return this.bytes[this.at - 1] === 32;
  }

  /** Reads in place, since there may be millions, and steps over the space or line break that follows. */
  number() {
    const { bytes } = this;
    const negative = bytes[this.at] === 45;
    const first = negative ? this.at + 1 : this.at;
    let at = first;
    let value = 0;
    for (let code = bytes[at]; code >= 48 && code <= 57; code = bytes[++at]) {
      value = value * 10 + (code - 48);
    }
    if (at === first) {
      throw new Error("a number is missing");
    }
    this.at = at + 1;
    return negative ? -value : value;
  }

  /**
   * A number that names a row of an earlier section.
   * @param {number} rows
   */
  row(rows) {
    const row = this.number();
    if (row < 0 || row >= rows) {
      throw new Error(`it refers to a row ${row} that it does not have`);
    }
    return row;
  }

  /**
   * @template T
   * @param {string} name
   * @param {(line: string) => T} read
   */
  section(name, read) {
    return Array.from({ length: Number(this.seek(name)) }, () => read(this.line()));
  }
}
