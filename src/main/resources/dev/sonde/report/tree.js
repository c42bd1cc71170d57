// Merges stacks into boxes, one for each path of names. Few of a large profile's boxes are ever wide enough to see,
// so a box's children are made when they are first asked for.
import { KINDS } from "./profile.js";

/** @import { Measure } from "./stacks.js" */
/** @import { Selection } from "./selection.js" */

export class Box {
  /**
   * @param {Box | null} parent
   * @param {number} method -1 for the root, which stands for all samples
   */
  constructor(parent, method) {
    this.parent = parent;
    this.method = method;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
    /** The stacks whose innermost frame this box shows. @type {number[]} */
    this.members = [];
    /** For each member, the stack that gives it its weight. @type {number[]} */
    this.sources = [];
    /** For each side. */
    this.total = [0, 0];
    /** The sum of its shares, so that in a diff both what is new and what is gone have room. */
    this.width = 0;
    /** @type {Box[] | null} */
    this.children = null;
  }
}

export class Tree {
  /**
   * @param {Selection} selection
   * @param {boolean} reversed whether it grows from the innermost frames to their callers
   */
  constructor(selection, reversed) {
    this.selection = selection;
    this.stacks = selection.stacks;
    this.reversed = reversed;
    this.root = new Box(null, -1);
    this.root.total = selection.whole;
    this.root.width = selection.size(selection.whole);
  }

  /**
   * Callees stand by name, so that two profiles of one program look alike. Reversed, the heaviest come first.
   * @param {Box} box
   */
  children(box) {
    if (!box.children) {
      const weights = this.pick(this.selection.weights);
      /** @type {Map<number, Box>} */
      const made = new Map();
      this.follow(box, (member, source) => {
        if (weights[source] > 0) {
          const method = this.stacks.method[member];
          const side = this.stacks.calls.side(source);
          let child = made.get(method);
          if (!child) {
            made.set(method, (child = new Box(box, method)));
          }
          child.members.push(member);
          child.sources.push(source);
          child.total[side] += weights[source];
          child.width += weights[source] / this.selection.whole[side];
        }
      });
      box.children = [...made.values()].sort((a, b) => (this.reversed && b.width - a.width) || a.method - b.method);
    }
    return box.children;
  }

  /**
   * Visits the stacks that are one step on from a box's.
   * @private
   * @param {Box} box
   * @param {(member: number, source: number) => void} visit
   */
  follow(box, visit) {
    const { size, caller, firstRoot, firstCallee, sibling } = this.stacks;
    if (!this.reversed) {
      for (const first of box.parent ? box.members.map((member) => firstCallee[member]) : [firstRoot]) {
        for (let callee = first; callee >= 0; callee = sibling[callee]) {
          visit(callee, callee);
        }
      }
    } else if (box.parent) {
      box.members.forEach((member, at) => caller[member] >= 0 && visit(caller[member], box.sources[at]));
    } else {
      for (let stack = 0; stack < size; stack++) {
        visit(stack, stack);
      }
    }
  }

  /**
   * @private
   * @param {Measure} measure
   */
  pick(measure) {
    return this.reversed ? measure.self : measure.total;
  }

  /**
   * A measure over a box's samples, for each side.
   * @param {Box} box
   * @param {Measure} measure
   */
  sum(box, measure) {
    const sums = [0, 0];
    const values = this.pick(measure);
    for (const { sources } of box.parent ? [box] : this.children(box)) {
      sources.forEach((source) => (sums[this.stacks.calls.side(source)] += values[source]));
    }
    return sums;
  }

  /**
   * The weight of the samples that end in a box, for each side. It is for a tree that is not reversed.
   * @param {Box} box
   */
  self(box) {
    const sums = [0, 0];
    box.members.forEach((member) => (sums[this.stacks.calls.side(member)] += this.selection.weights.self[member]));
    return sums;
  }

  /** @param {Box} box */
  names(box) {
    return box.parent ? this.stacks.methods.list[box.method] : { name: "all", shortName: "all", lastName: "all" };
  }

  /**
   * The kinds that a box ran as, heaviest first.
   * @param {Box} box
   */
  kinds(box) {
    const weights = this.pick(this.selection.weights);
    const kinds = KINDS.map((kind) => ({ kind, weight: 0 }));
    box.members.forEach((member, at) => (kinds[this.stacks.calls.kind[member]].weight += weights[box.sources[at]]));
    return kinds.filter(({ weight }) => weight > 0).sort((a, b) => b.weight - a.weight);
  }

  /**
   * The methods from the root to a box. Unlike the box, they outlast a change of filter.
   * @param {Box} box
   */
  path(box) {
    const path = [];
    for (let step = box; step.parent; step = step.parent) {
      path.push(step.method);
    }
    return path.reverse();
  }

  /**
   * The box at the end of a path, or of as much of it as has samples.
   * @param {number[]} path
   */
  find(path) {
    let box = this.root;
    for (const method of path) {
      const next = this.children(box).find((child) => child.method === method);
      if (!next) {
        break;
      }
      box = next;
    }
    return box;
  }
}
