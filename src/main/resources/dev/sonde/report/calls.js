// The stacks of the page's profiles as they were sampled, under one numbering in which a caller precedes its callees.
import { Methods } from "./methods.js";

/** @import { Profile } from "./profile.js" */

export class Calls {
  /** @param {Profile[]} profiles the sides: the profile, and in a diff the one before it */
  constructor(profiles) {
    this.profiles = profiles;
    this.methods = new Methods(profiles);
    const spare = this.methods.placeholders.length;
    /** The first stack of each side. A side begins with a root for each placeholder. */
    this.starts = [0, spare + profiles[0].stacks.size];
    /** Where each side's own rows begin. */
    this.offsets = this.starts.map((start) => start + spare);
    this.size = profiles.reduce((sum, { stacks }) => sum + spare + stacks.size, 0);
    /** Of each stack's innermost frame. */
    this.method = new Int32Array(this.size);
    this.kind = new Uint8Array(this.size);
    this.line = new Int32Array(this.size).fill(-1);
    this.caller = new Int32Array(this.size).fill(-1);
    profiles.forEach((profile, side) => this.add(profile, side));
  }

  /**
   * @private
   * @param {Profile} profile
   * @param {number} side
   */
  add({ frames, stacks }, side) {
    const { methods, method, kind, line, caller } = this;
    methods.placeholders.forEach((frame, at) => {
      method[this.starts[side] + at] = methods.rank(frame.name);
      kind[this.starts[side] + at] = frame.kind;
    });
    const offset = this.offsets[side];
    const methodOf = Int32Array.from(frames, ({ name }) => methods.rank(name));
    const kindOf = Uint8Array.from(frames, (frame) => frame.kind);
    const lineOf = Int32Array.from(frames, (frame) => frame.line);
    for (let row = 0; row < stacks.size; row++) {
      const frame = stacks.frame[row];
      method[offset + row] = methodOf[frame];
      kind[offset + row] = kindOf[frame];
      line[offset + row] = lineOf[frame];
      caller[offset + row] = stacks.caller[row] < 0 ? -1 : offset + stacks.caller[row];
    }
  }

  /** @param {number} stack */
  side(stack) {
    return stack < this.starts[1] ? 0 : 1;
  }

  /**
   * For each stack, whether one of some methods is in it.
   * @param {boolean[]} methods
   * @param {Int32Array} caller of each stack, if not as sampled
   */
  holding(methods, caller = this.caller) {
    const { size, method } = this;
    const holds = new Uint8Array(size);
    for (let stack = 0; stack < size; stack++) {
      if (methods[method[stack]] || (caller[stack] >= 0 && holds[caller[stack]] === 1)) {
        holds[stack] = 1;
      }
    }
    return holds;
  }
}
