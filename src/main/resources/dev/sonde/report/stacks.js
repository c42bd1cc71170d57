// The stacks of the page's profiles under one numbering. They may be 100,000 deep, so nothing recurses.

/** @import { Frame, Profile } from "./profile.js" */

/**
 * @typedef {object} Measure a quantity for each stack
 * @property {Float64Array} self of the samples that end in it
 * @property {Float64Array} total with that of its callees
 */

export class Stacks {
  /** @param {Profile[]} profiles the sides: the profile, and in a diff the one before it */
  constructor(profiles) {
    this.profiles = profiles;
    this.isDiff = profiles.length > 1;
    this.inBytes = profiles[0].inBytes;
    /** One frame for each name, sorted. @type {Frame[]} */
    this.methods = [...new Map(profiles.flatMap(({ frames }) => frames).map((frame) => [frame.name, frame])).values()]
      .sort((a, b) => (a.name < b.name ? -1 : 1));
    /** The first stack of each side. */
    this.offsets = [0, profiles[0].stacks.size];
    this.size = profiles.reduce((sum, { stacks }) => sum + stacks.size, 0);
    this.method = new Int32Array(this.size);
    this.kind = new Uint8Array(this.size);
    this.caller = new Int32Array(this.size);
    this.firstRoot = -1;
    this.firstCallee = new Int32Array(this.size).fill(-1);
    this.sibling = new Int32Array(this.size);
    /** @type {Uint8Array | undefined} */
    this.knownOutermost = undefined;
    const ranks = new Map(this.methods.map(({ name }, rank) => [name, rank]));
    profiles.forEach((profile, side) => this.link(profile, this.offsets[side], ranks));
  }

  /**
   * @private
   * @param {Profile} profile
   * @param {number} offset
   * @param {Map<string, number>} ranks
   */
  link({ frames, stacks }, offset, ranks) {
    const methodOf = frames.map(({ name }) => ranks.get(name) ?? 0);
    for (let row = 0; row < stacks.size; row++) {
      const stack = offset + row;
      this.method[stack] = methodOf[stacks.frame[row]];
      this.kind[stack] = frames[stacks.frame[row]].kind;
      if (stacks.caller[row] < 0) {
        this.caller[stack] = -1;
        this.sibling[stack] = this.firstRoot;
        this.firstRoot = stack;
      } else {
        const caller = offset + stacks.caller[row];
        this.caller[stack] = caller;
        this.sibling[stack] = this.firstCallee[caller];
        this.firstCallee[caller] = stack;
      }
    }
  }

  /** @param {number} stack */
  side(stack) {
    return stack < this.offsets[1] ? 0 : 1;
  }

  /**
   * @param {Float64Array} self
   * @returns {Measure}
   */
  measure(self) {
    const total = self.slice();
    for (let stack = this.size - 1; stack >= 0; stack--) {
      if (this.caller[stack] >= 0) {
        total[this.caller[stack]] += total[stack];
      }
    }
    return { self, total };
  }

  /**
   * The part of a measure whose samples hold one of some methods. Each sample counts once.
   * @param {Measure} measure
   * @param {boolean[]} methods
   */
  holding({ self }, methods) {
    const holds = new Uint8Array(this.size);
    const part = new Float64Array(this.size);
    for (let stack = 0; stack < this.size; stack++) {
      if (methods[this.method[stack]] || (this.caller[stack] >= 0 && holds[this.caller[stack]])) {
        holds[stack] = 1;
        part[stack] = self[stack];
      }
    }
    return this.measure(part);
  }

  /**
   * A measure for each method and side. A total counts a sample once, however often the method recurses.
   * @param {Measure} measure
   */
  byMethod({ self, total }) {
    const outermost = (this.knownOutermost ??= this.outermost());
    const sums = this.methods.map(() => ({ self: [0, 0], total: [0, 0] }));
    for (let stack = 0; stack < this.size; stack++) {
      const sum = sums[this.method[stack]];
      sum.self[this.side(stack)] += self[stack];
      sum.total[this.side(stack)] += outermost[stack] * total[stack];
    }
    return sums;
  }

  /**
   * For each stack, whether its innermost method is nowhere else in it.
   * @private
   */
  outermost() {
    const outermost = new Uint8Array(this.size);
    const open = new Int32Array(this.methods.length);
    for (let stack = this.firstRoot; stack >= 0; ) {
      outermost[stack] = open[this.method[stack]]++ === 0 ? 1 : 0;
      let next = this.firstCallee[stack];
      for (let left = stack; next < 0 && left >= 0; left = this.caller[left]) {
        open[this.method[left]]--;
        next = this.sibling[left];
      }
      stack = next;
    }
    return outermost;
  }
}
