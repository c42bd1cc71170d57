// The stacks as they are shown, and sums over them. They may be 100,000 deep, so nothing recurses.

/** @import { Calls } from "./calls.js" */
/** @import { Shape } from "./shape.js" */

/**
 * @typedef {object} Measure a quantity for each stack
 * @property {Float64Array} self of the samples that end in it
 * @property {Float64Array} total with that of its callees
 *
 * @typedef {{ key: number, self: number[], total: number[] }} Sum for each side
 */

export class Stacks {
  /**
   * @param {Calls} calls
   * @param {Shape | null} shape null for the stacks as they were sampled
   */
  constructor(calls, shape) {
    this.calls = calls;
    this.profiles = calls.profiles;
    this.isDiff = calls.profiles.length > 1;
    this.quantity = calls.profiles[0].measure;
    this.methods = calls.methods;
    this.size = calls.size;
    this.method = calls.method;
    this.shownAs = shape?.shownAs;
    this.caller = shape?.caller ?? calls.caller;
    this.firstRoot = -1;
    this.firstCallee = new Int32Array(this.size).fill(-1);
    this.sibling = new Int32Array(this.size);
    this.link();
  }

  /** @private */
  link() {
    const { size, shownAs, caller, firstCallee, sibling } = this;
    for (let stack = 0; stack < size; stack++) {
      if (caller[stack] >= 0) {
        sibling[stack] = firstCallee[caller[stack]];
        firstCallee[caller[stack]] = stack;
      } else if (!shownAs || shownAs[stack] === stack) {
        sibling[stack] = this.firstRoot;
        this.firstRoot = stack;
      }
    }
  }

  /**
   * The methods from the root to what is shown of a stack.
   * @param {number} stack
   */
  path(stack) {
    const path = [];
    for (let step = this.shownAs?.[stack] ?? stack; step >= 0; step = this.caller[step]) {
      path.push(this.method[step]);
    }
    return path.reverse();
  }

  /**
   * @param {Float64Array} self for each stack as it was sampled. It becomes part of the measure.
   * @returns {Measure}
   */
  measure(self) {
    const { size, shownAs, caller } = this;
    for (let stack = 0; shownAs && stack < size; stack++) {
      if (shownAs[stack] !== stack) {
        self[shownAs[stack]] += self[stack];
        self[stack] = 0;
      }
    }
    const total = self.slice();
    for (let stack = size - 1; stack >= 0; stack--) {
      if (caller[stack] >= 0) {
        total[caller[stack]] += total[stack];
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
    const holds = this.calls.holding(methods, this.caller);
    const part = new Float64Array(this.size);
    for (let stack = 0; stack < this.size; stack++) {
      part[stack] = holds[stack] * self[stack];
    }
    return this.measure(part);
  }

  /**
   * Sums a measure over the stacks that share a key. A total counts a sample once, however often the key recurs in it.
   * @param {Measure} measure
   * @param {Int32Array} keys for each stack; a negative one leaves it out
   * @returns {Sum[]} those that are not zero
   */
  sumBy({ self, total }, keys) {
    const { calls, caller, firstCallee, sibling } = this;
    /** By key. `open` counts the key's frames in the stack that the walk is at.
     * @type {(Sum & { open: number })[]} */
    const sums = [];
    for (let stack = this.firstRoot; stack >= 0; ) {
      const key = keys[stack];
      if (key >= 0 && total[stack] > 0) {
        const sum = (sums[key] ??= { key, self: [0, 0], total: [0, 0], open: 0 });
        sum.self[calls.side(stack)] += self[stack];
        sum.total[calls.side(stack)] += sum.open++ === 0 ? total[stack] : 0;
      }
      let next = total[stack] > 0 ? firstCallee[stack] : -1;
      for (let left = stack; next < 0 && left >= 0; left = caller[left]) {
        if (keys[left] >= 0 && total[left] > 0) {
          sums[keys[left]].open--;
        }
        next = sibling[left];
      }
      stack = next;
    }
    return Object.values(sums);
  }
}
