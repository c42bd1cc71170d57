// Weighs the samples that pass the filters and the focus, and lie in the chosen range and spans.
import { amount, percent } from "./units.js";

/** @import { Origin } from "./origins.js" */
/** @import { Profile } from "./profile.js" */
/** @import { Range, Times } from "./times.js" */
/** @import { Stacks } from "./stacks.js" */

/**
 * @typedef {object} Tests
 * @property {(origin: Origin) => boolean} admits
 * @property {Uint8Array | null} focused for each stack, whether it passes
 * @property {Range | null} range
 * @property {Uint8Array | null} inSpans for each of the profile's links, whether it passes
 * @property {boolean} holders whether a wait is charged to the stack of its lock's holder
 */

/**
 * The events that pass. Those that only the range keeps out still add to the bins.
 * @param {Profile} profile
 * @param {Times | null} times
 * @param {Tests} tests with the stacks numbered as in the profile
 * @param {Float64Array} bins
 */
function select({ origins, events: { size, stack, link, origin, weight } }, times, tests, bins) {
  const { admits, focused, range, inSpans } = tests;
  const admitted = new Uint8Array(origins.length);
  origins.forEach((each, at) => (admitted[at] = Number(admits(each))));
  const binOf = times?.binOf ?? new Int16Array(size).fill(-1);
  const { from, to } = range ?? { from: -1, to: bins.length };
  const passing = new Int32Array(size);
  let found = 0;
  for (let event = 0; event < size; event++) {
    const bin = binOf[event];
    const isInSpans = inSpans === null || inSpans[link[event]] === 1;
    if (isInSpans && admitted[origin[event]] === 1 && (focused === null || focused[stack[event]] === 1)) {
      if (bin >= 0) {
        bins[bin] += weight[event];
      }
      if (bin >= from && bin < to) {
        passing[found++] = event;
      }
    }
  }
  return passing.subarray(0, found);
}

/**
 * Adds events to the weights of their stacks.
 * @param {Profile} profile
 * @param {Int32Array} passing
 * @param {Float64Array} weights
 * @returns {number[]} their weight, their number and their effective number, as store/Estimate.java has it
 */
function weigh({ measure, interval, events: { stack, weight, count } }, passing, weights) {
  // A large object was sure to be sampled, so at most two intervals of its weight are chance.
  const chance = measure === "size" && interval > 1 ? 2 * interval : Infinity;
  const sums = new Float64Array(3);
  for (let at = 0; at < passing.length; at++) {
    const event = passing[at];
    weights[stack[event]] += weight[event];
    sums[0] += weight[event];
    sums[1] += count[event];
    sums[2] += weight[event] * Math.min(weight[event] / count[event], chance);
  }
  return [sums[0], sums[1], sums[2] === 0 ? 0 : sums[0] ** 2 / sums[2]];
}

export class Selection {
  /**
   * @param {Stacks} stacks
   * @param {Times | null} times
   * @param {Tests} tests
   */
  constructor(stacks, times, tests) {
    this.stacks = stacks;
    this.inSpans = tests.inSpans;
    /** For each side: the weight, the number of samples, and how many of equal weight would tell as much. */
    this.whole = [0, 0];
    this.samples = [0, 0];
    this.effective = [0, 0];
    /** The weight in each of the timeline's bins, whatever the range. */
    this.bins = new Float64Array(times?.bins ?? 0);
    const weights = new Float64Array(stacks.size);
    const ages = times?.live && times.complete ? new Float64Array(stacks.size) : null;
    stacks.profiles.forEach((sampled, side) => {
      const charged = tests.holders ? sampled.holderStack : null;
      const profile = charged ? { ...sampled, events: { ...sampled.events, stack: charged } } : sampled;
      const offset = stacks.calls.offsets[side];
      const passing = select(profile, times, { ...tests, focused: tests.focused?.subarray(offset) ?? null }, this.bins);
      const sums = weigh(profile, passing, weights.subarray(offset));
      [this.whole[side], this.samples[side], this.effective[side]] = sums;
      if (ages && times) {
        const { stack, weight, time } = profile.events;
        passing.forEach((event) => (ages[offset + stack[event]] += weight[event] * (times.end - time[event])));
      }
    });
    this.weights = stacks.measure(weights);
    /** Of live objects: weight times age. */
    this.ages = ages && stacks.measure(ages);
    this.isEmpty = this.whole.every((weight) => weight === 0);
  }

  /**
   * From 0 to 1.
   * @param {number[]} weights for each side
   * @param {number} side
   */
  fraction(weights, side) {
    return weights[side] > 0 ? weights[side] / this.whole[side] : 0;
  }

  /**
   * The sum of the sides' shares, by which things are ordered.
   * @param {number[]} weights
   */
  size(weights) {
    return this.fraction(weights, 0) + this.fraction(weights, 1);
  }

  /**
   * Such as "40.0% (40 ms)".
   * @param {number} weight
   */
  share(weight, side = 0) {
    return `${percent(weight, this.whole[side])} (${amount(weight, this.stacks.quantity)})`;
  }

  /** @param {number[]} weights for each side */
  shares([after, before]) {
    return this.stacks.isDiff ? `${this.share(before, 1)} \u2192 ${this.share(after)}` : this.share(after);
  }
}
