// Lists the boxes that a search finds, whether or not they are drawn.

/** @import { Box, Tree } from "./tree.js" */

export const MAX_MATCHES = 1000;

/**
 * For each stack, whether the tree shows a match at it or further on.
 * @param {Tree} tree
 * @param {boolean[]} methods
 */
function leadsToMatch({ stacks, selection, reversed }, methods) {
  if (reversed) {
    return stacks.calls.holding(methods, stacks.caller);
  }
  const leads = new Uint8Array(stacks.size);
  for (let stack = stacks.size - 1; stack >= 0; stack--) {
    if (methods[stacks.method[stack]] && selection.weights.total[stack] > 0) {
      leads[stack] = 1;
    }
    if (leads[stack] === 1 && stacks.caller[stack] >= 0) {
      leads[stacks.caller[stack]] = 1;
    }
  }
  return leads;
}

/**
 * @param {Box[]} queue from the narrowest to the widest
 * @param {Box} box
 */
function enqueue(queue, box) {
  let low = 0;
  for (let high = queue.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (queue[middle].width < box.width) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  queue.splice(low, 0, box);
}

/**
 * The widest first. No box is wider than its parent, so opening the widest each time meets them in that order.
 * @param {Tree} tree
 * @param {boolean[]} methods
 */
export function matchingBoxes(tree, methods) {
  const leads = leadsToMatch(tree, methods);
  const found = [];
  const queue = [tree.root];
  for (let box = queue.pop(); box && found.length < MAX_MATCHES; box = queue.pop()) {
    if (methods[box.method]) {
      found.push(box);
    }
    tree.children(box).filter(({ members }) => members.some((member) => leads[member] === 1))
      .forEach((child) => enqueue(queue, child));
  }
  return found;
}
