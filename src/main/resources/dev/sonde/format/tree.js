// Merges stacks into boxes, one for each path of names. Stacks may be 65,536 deep, so nothing here recurses.
import { KINDS } from "./profile.js";

/** @import { Frame, Profile } from "./profile.js" */

/** The box that stands for the whole profile. */
export const ROOT = 0;

/** Boxes are numbers that index these arrays. A box comes after its caller. */
export class Tree {
  /** @param {Profile} profile */
  constructor(profile) {
    this.inBytes = profile.inBytes;
    const capacity = profile.callers.length + 1;
    /** One frame for each name, sorted. @type {Frame[]} */
    this.methods = [...new Map(profile.frames.map((frame) => [frame.name, frame])).values()]
      .sort((a, b) => (a.name < b.name ? -1 : 1));
    this.size = 1;
    this.method = new Int32Array(capacity).fill(-1);
    this.caller = new Int32Array(capacity).fill(-1);
    this.firstCallee = new Int32Array(capacity).fill(-1);
    this.sibling = new Int32Array(capacity).fill(-1);
    this.depth = new Int32Array(capacity);
    /** The weight to the left of a box. */
    this.start = new Float64Array(capacity);
    this.self = new Float64Array(capacity);
    this.total = new Float64Array(capacity);
    this.totalByKind = new Float64Array(capacity * KINDS.length);
    this.weigh(profile, this.merge(profile));
    this.arrange();
  }

  /**
   * @private
   * @param {Profile} profile
   * @returns {Int32Array} the box of each stack
   */
  merge({ frames, callers, innermost }) {
    const ranks = new Map(this.methods.map((method, rank) => [method.name, rank]));
    const methodOf = frames.map((frame) => ranks.get(frame.name) ?? 0);
    const boxOf = new Int32Array(callers.length);
    /** @type {Map<number, number>} */
    const known = new Map();
    for (let stack = 0; stack < callers.length; stack++) {
      const caller = callers[stack] < 0 ? ROOT : boxOf[callers[stack]];
      const method = methodOf[innermost[stack]];
      // Most boxes have one callee, which is found without the map.
      const first = this.firstCallee[caller];
      const key = caller * this.methods.length + method;
      let box = first < 0 ? undefined : this.method[first] === method ? first : known.get(key);
      if (box === undefined) {
        box = this.size++;
        this.method[box] = method;
        this.caller[box] = caller;
        this.depth[box] = this.depth[caller] + 1;
        if (first < 0) {
          this.firstCallee[caller] = box;
        } else {
          known.set(key, box);
          this.sibling[box] = this.sibling[first];
          this.sibling[first] = box;
        }
      }
      boxOf[stack] = box;
    }
    return boxOf;
  }

  /**
   * @private
   * @param {Profile} profile
   * @param {Int32Array} boxOf
   */
  weigh({ frames, callers, innermost, weights }, boxOf) {
    const totals = weights.slice();
    for (let stack = callers.length - 1; stack >= 0; stack--) {
      const box = boxOf[stack];
      this.self[box] += weights[stack];
      this.total[box] += totals[stack];
      this.totalByKind[box * KINDS.length + frames[innermost[stack]].kind] += totals[stack];
      if (callers[stack] < 0) {
        this.total[ROOT] += totals[stack];
      } else {
        totals[callers[stack]] += totals[stack];
      }
    }
  }

  /**
   * Places callees by name, so that two profiles of one program look alike.
   * @private
   */
  arrange() {
    for (let box = 0; box < this.size; box++) {
      let start = this.start[box];
      for (const callee of this.callees(box).sort((a, b) => this.method[a] - this.method[b])) {
        this.start[callee] = start;
        start += this.total[callee];
      }
    }
  }

  /** @param {number} box */
  callees(box) {
    const callees = [];
    for (let callee = this.firstCallee[box]; callee >= 0; callee = this.sibling[callee]) {
      callees.push(callee);
    }
    return callees;
  }

  /** @param {number} box */
  names(box) {
    return box === ROOT ? { name: "all", shortName: "all" } : this.methods[this.method[box]];
  }

  /**
   * The kinds that a box ran as, heaviest first.
   * @param {number} box
   */
  kinds(box) {
    return KINDS.map((kind, index) => ({ kind, weight: this.totalByKind[box * KINDS.length + index] }))
      .filter(({ weight }) => weight > 0)
      .sort((a, b) => b.weight - a.weight);
  }

  /**
   * For each method, whether its name holds the text, in any letter case.
   * @param {string} text
   */
  search(text) {
    const wanted = text.toLowerCase();
    return this.methods.map(({ name }) => name.toLowerCase().includes(wanted));
  }

  /**
   * The weight of the samples that hold a match in a box or below it, each counted once.
   * @param {boolean[]} matches
   * @param {number} top
   */
  matchedWeight(matches, top) {
    let weight = 0;
    const pending = [top];
    for (let box = pending.pop(); box !== undefined; box = pending.pop()) {
      if (box !== ROOT && matches[this.method[box]]) {
        weight += this.total[box];
      } else {
        this.callees(box).forEach((callee) => pending.push(callee));
      }
    }
    return weight;
  }
}
