// Takes frames out of the stacks: those that are hidden, and those that folding leaves out. No weight is lost.

/** @import { Calls } from "./calls.js" */

/**
 * @typedef {object} Shape
 * @property {Int32Array} caller for each stack that stays, the nearest caller that stays, or -1
 * @property {Int32Array} shownAs for each stack, the one that gets its weight: itself, if it stays
 */

/**
 * Folding keeps own code, each call from it into other code, and the type that ends a stack of `alloc` or `lock`.
 * @param {Calls} calls
 * @param {string[]} hide
 * @param {boolean} folds
 * @returns {Shape}
 */
export function reshape(calls, hide, folds) {
  const { size, method, methods } = calls;
  const hidden = methods.named(hide);
  const caller = new Int32Array(size).fill(-1);
  const shownAs = new Int32Array(size);
  calls.profiles.forEach(({ stacks }, side) => {
    const allHidden = calls.starts[side];
    const noOwnCode = allHidden + 1;
    shownAs.set([allHidden, noOwnCode], allHidden);
    const end = calls.offsets[side] + stacks.size;
    for (let stack = calls.offsets[side]; stack < end; stack++) {
      const above = calls.caller[stack] < 0 ? allHidden : shownAs[calls.caller[stack]];
      if (hidden[method[stack]]) {
        shownAs[stack] = above;
      } else if (!folds || methods.own[method[stack]] || methods.own[method[above]]) {
        shownAs[stack] = stack;
        caller[stack] = above > noOwnCode ? above : -1;
      } else if (methods.list[method[stack]].isType) {
        shownAs[stack] = stack;
        caller[stack] = Math.max(above, noOwnCode);
      } else {
        shownAs[stack] = Math.max(above, noOwnCode);
      }
    }
  });
  return { caller, shownAs };
}
