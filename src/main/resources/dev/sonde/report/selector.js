// Gives the stacks and the samples that a view asks for. It keeps the last of each, since most steps change neither.
import { Selection } from "./selection.js";
import { reshape } from "./shape.js";
import { Stacks } from "./stacks.js";
import { PLAIN } from "./view.js";

/** @import { Calls } from "./calls.js" */
/** @import { Filters } from "./filters.js" */
/** @import { Spans } from "./spans.js" */
/** @import { Times } from "./times.js" */
/** @import { View } from "./view.js" */

/** @param {View} view */
export function isNarrowed({ filters, range, focus, durations, spanId }) {
  return range !== null || durations !== null || spanId !== "" || filters.length + focus.length > 0;
}

/** @param {View} view */
export function isReshaped({ hide, fold }) {
  return fold || hide.length > 0;
}

/** @param {View} view */
function shapeKey({ hide, fold }) {
  return JSON.stringify([hide, fold]);
}

/** @param {View} view */
function selectionKey({ hide, fold, filters, range, focus, span, durations, spanId, holders }) {
  return JSON.stringify([hide, fold, filters, range, focus, durations && span, durations, spanId, holders]);
}

export class Selector {
  /**
   * @param {Calls} calls
   * @param {Times | null} times
   * @param {Filters} filters
   * @param {Spans | null} spans
   */
  constructor(calls, times, filters, spans) {
    this.calls = calls;
    this.times = times;
    this.filters = filters;
    this.spans = spans;
    const tests = { admits: () => true, focused: null, range: null, inSpans: null, holders: false };
    this.all = new Selection(new Stacks(calls, null), times, tests);
    this.lastStacks = { key: shapeKey(PLAIN), stacks: this.all.stacks };
    this.lastSelection = { key: selectionKey(PLAIN), selection: this.all };
  }

  /** @param {View} view */
  stacks(view) {
    const key = shapeKey(view);
    if (isReshaped(view) && key !== this.lastStacks.key) {
      this.lastStacks = { key, stacks: new Stacks(this.calls, reshape(this.calls, view.hide, view.fold)) };
    }
    return isReshaped(view) ? this.lastStacks.stacks : this.all.stacks;
  }

  /** @param {View} view */
  selection(view) {
    if (!isNarrowed(view) && !isReshaped(view) && !view.holders) {
      return this.all;
    }
    const key = selectionKey(view);
    if (key !== this.lastSelection.key) {
      const tests = {
        admits: this.filters.test(view.filters),
        focused: this.focused(view.focus),
        range: view.range,
        inSpans: this.spans?.picked(view) ?? null,
        holders: view.holders,
      };
      this.lastSelection = { key, selection: new Selection(this.stacks(view), this.times, tests) };
    }
    return this.lastSelection.selection;
  }

  /**
   * For each stack, whether it holds all of some names. Hiding a name does not take it out of this test.
   * @private
   * @param {string[]} names
   */
  focused(names) {
    const { calls } = this;
    const each = names.map((name) => calls.holding(calls.methods.named([name])));
    return names.length === 0 ? null : each.reduce((all, one) => all.map((holds, stack) => holds & one[stack]));
  }
}
