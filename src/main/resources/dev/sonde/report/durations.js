// How long the spans of one name took. Buckets and quantiles are those of model/Durations.java and SpanLog.java.
import { amount } from "./units.js";

/** @import { Span } from "./rows.js" */
/** @typedef {{ from: number, to: number }} DurationRange in nanoseconds, without the last, which may be infinite */

const BUCKETS_PER_DOUBLING = 32;

export const BUCKETS = 51 * BUCKETS_PER_DOUBLING;

/** @type {DurationRange} */
export const ANY_DURATION = { from: 0, to: Infinity };

/**
 * A duration's bucket, with the part of the bucket that lies below it.
 * @param {number} nanos
 */
export function bucketOf(nanos) {
  const shift = Math.max(0, Math.floor(Math.log2(nanos / BUCKETS_PER_DOUBLING)));
  return shift * BUCKETS_PER_DOUBLING + nanos / 2 ** shift;
}

/** @param {number} bucket */
export function lowestOf(bucket) {
  const shift = Math.max(0, Math.floor(bucket / BUCKETS_PER_DOUBLING) - 1);
  return (bucket - shift * BUCKETS_PER_DOUBLING) * 2 ** shift;
}

/**
 * @param {Span} span
 * @param {DurationRange} range
 */
export function lasts({ duration }, { from, to }) {
  return duration >= from && duration < to;
}

/** @param {DurationRange} range */
export function describeDurations({ from, to }) {
  if (to === Infinity) {
    return from === 0 ? "Any duration" : `${amount(from, "time")} or more`;
  }
  return from === 0 ? `Under ${amount(to, "time")}` : `${amount(from, "time")} to ${amount(to, "time")}`;
}

/**
 * Such as "0.05-0.2", or "0.05-" without an upper end.
 * @param {DurationRange} range
 */
export function writeDurations({ from, to }) {
  return [from, to].map((nanos) => (nanos === Infinity ? "" : (nanos / 1e9).toFixed(9).replace(/\.?0+$/, "")))
    .join("-");
}

/**
 * @param {string} text
 * @returns {DurationRange | undefined}
 */
export function readDurations(text) {
  const [, low, high] = /^(\d{1,11}(?:\.\d+)?)-(\d{1,11}(?:\.\d+)?)?$/.exec(text) ?? [];
  const [from, to] = [low, high ?? Infinity].map((seconds) => Math.round(Number(seconds) * 1e9));
  return from < to ? { from, to } : undefined;
}

export class Durations {
  /**
   * @param {string} name
   * @param {number[][]} buckets of the closed spans, in order, each with its count
   * @param {Span[]} known those that the profile has one by one
   */
  constructor(name, buckets, known) {
    this.name = name;
    this.buckets = buckets;
    /** The slowest first. */
    this.known = known.sort((a, b) => b.duration - a.duration);
    this.open = known.filter(({ isOpen }) => isOpen);
    this.slowest = known.filter(({ isOpen, isSingle }) => isSingle && !isOpen);
    /** Of the closed ones. */
    this.count = buckets.reduce((sum, [, count]) => sum + count, 0);
    this.total = buckets.reduce((sum, [bucket, count]) => sum + lowestOf(bucket) * count, 0);
  }

  /**
   * The least duration among the slowest fraction of the closed spans.
   * @param {number} fraction
   */
  leastOfSlowest(fraction) {
    let left = Math.max(1, Math.round(this.count * fraction));
    if (left <= this.slowest.length) {
      return this.slowest[left - 1].duration;
    }
    for (const [bucket, count] of [...this.buckets].reverse()) {
      if (left < count) {
        const high = lowestOf(bucket + 1);
        return high - Math.ceil(((high - lowestOf(bucket)) * left) / count) + 1;
      }
      left -= count;
    }
    return 0;
  }

  /**
   * How many closed spans lie in a range. Within a bucket they are taken to be spread evenly.
   * @param {DurationRange} range
   */
  closedIn(range) {
    const { slowest } = this;
    if (slowest.length >= this.count || range.from >= (slowest.at(-1)?.duration ?? Infinity)) {
      return { count: slowest.filter((span) => lasts(span, range)).length, isExact: true };
    }
    let sum = 0;
    let isExact = true;
    for (const [bucket, count] of this.buckets) {
      const [low, high] = [lowestOf(bucket), lowestOf(bucket + 1)];
      const part = Math.max(0, Math.min(high, range.to) - Math.max(low, range.from)) / (high - low);
      sum += part * count;
      isExact &&= part === 0 || part === 1;
    }
    return { count: Math.round(sum), isExact };
  }
}
