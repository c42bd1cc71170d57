// Groups the buckets of one name's durations into the bars of its histogram.
import { bucketOf, lowestOf } from "./durations.js";

/** @import { DurationRange, Durations } from "./durations.js" */
/** @import { Range } from "./times.js" */

const MIN_BARS = 16;
const MAX_BARS = 100;

/** A span that stands for several has its duration to within so many buckets, so no bar is narrower. */
const FOLDED_BUCKETS = 4;

export class Bars {
  /** @param {Durations} durations */
  constructor(durations) {
    this.durations = durations;
    const open = durations.open.map(({ duration }) => Math.floor(bucketOf(duration)));
    const used = [...durations.buckets.map(([bucket]) => bucket), ...open];
    const low = used.reduce((a, b) => Math.min(a, b), used[0] ?? 0);
    const high = used.reduce((a, b) => Math.max(a, b), low);
    /** The number of buckets in a bar. */
    this.step = Math.max(FOLDED_BUCKETS, 2 ** Math.ceil(Math.log2((high + 1 - low) / MAX_BARS)));
    const filled = Math.floor(high / this.step) + 1 - Math.floor(low / this.step);
    const margin = Math.max(1, Math.ceil((MIN_BARS - filled) / 2));
    this.first = Math.max(0, Math.floor(low / this.step) - margin);
    this.size = filled + 2 * margin;
    /** The number of spans in each bar. */
    this.closed = new Float64Array(this.size);
    this.open = new Float64Array(this.size);
    const barOf = (/** @type {number} */ bucket) => Math.floor(bucket / this.step) - this.first;
    durations.buckets.forEach(([bucket, count]) => (this.closed[barOf(bucket)] += count));
    open.forEach((bucket) => this.open[barOf(bucket)]++);
  }

  /**
   * The duration at a bar's left edge.
   * @param {number} edge
   */
  at(edge) {
    return lowestOf((this.first + edge) * this.step);
  }

  /**
   * Where a duration lies, from 0 to `size`.
   * @param {number} nanos
   */
  place(nanos) {
    return nanos === Infinity ? this.size : Math.max(0, Math.min(bucketOf(nanos) / this.step - this.first, this.size));
  }

  /**
   * The outer bars have no end, so that an address also fits the next profile's slowest.
   * @param {Range} bars
   * @returns {DurationRange}
   */
  durationsOf({ from, to }) {
    return { from: from === 0 ? 0 : this.at(from), to: to === this.size ? Infinity : this.at(to) };
  }

  /**
   * The bars that a range touches, and at least one.
   * @param {DurationRange} range
   * @returns {Range}
   */
  covering(range) {
    const from = Math.min(Math.floor(this.place(range.from)), this.size - 1);
    return { from, to: Math.max(from + 1, Math.ceil(this.place(range.to))) };
  }
}
