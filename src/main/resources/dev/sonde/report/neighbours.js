// One method's callers, callees and lines. Each counts a sample once, however often the method recurses.

/** @import { Selection } from "./selection.js" */

/**
 * A caller's or a callee's key is its method. A line's is its number, or 0 if that is unknown.
 * @param {Selection} selection
 * @param {number} wanted a method
 */
export function neighbours({ stacks, weights }, wanted) {
  const { size, method, caller, calls } = stacks;
  const [itself, callers, callees, lines] = [0, 0, 0, 0].map(() => new Int32Array(size).fill(-1));
  for (let stack = 0; stack < size; stack++) {
    const above = caller[stack] < 0 ? -1 : method[caller[stack]];
    if (method[stack] === wanted) {
      itself[stack] = 0;
      callers[stack] = above;
      lines[stack] = Math.max(0, calls.line[stack]);
    }
    if (above === wanted) {
      callees[stack] = method[stack];
    }
  }
  return {
    itself: stacks.sumBy(weights, itself).at(0),
    callers: stacks.sumBy(weights, callers),
    callees: stacks.sumBy(weights, callees),
    lines: stacks.sumBy(weights, lines),
  };
}
