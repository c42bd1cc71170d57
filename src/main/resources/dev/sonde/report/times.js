// Sorts a profile's samples into the bins of its timeline.
import { moment } from "./units.js";

/** @import { Profile } from "./profile.js" */
/** @typedef {{ from: number, to: number }} Range of bins, without the last */

const MOST_BINS = 300;

/** A sample without a time has 0, which adding up steps may have blurred. This is in January 1970. */
const EARLIEST = 1e15;

/**
 * The next of 1, 2, 5, 10, 20 and so on.
 * @param {number} least
 */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => power * factor >= least) ?? 10);
}

export class Times {
  /**
   * Null if the samples have no times, or all have the same.
   * @param {Profile} profile
   */
  static of(profile) {
    let first = Infinity;
    let last = -Infinity;
    const { size, time } = profile.events;
    for (let event = 0; event < size; event++) {
      if (time[event] > EARLIEST) {
        first = Math.min(first, time[event]);
        last = Math.max(last, time[event]);
      }
    }
    return first < last ? new Times(profile, first, last) : null;
  }

  /**
   * @param {Profile} profile
   * @param {number} first
   * @param {number} last
   */
  constructor({ start, duration, interval, measure, live, events }, first, last) {
    const dated = start > EARLIEST;
    const begin = dated ? Math.min(start, first) : first;
    this.begin = begin;
    this.end = dated ? Math.max(start + duration, last) : last;
    /** A live object's time is its birth, so the timeline counts back from the end. */
    this.live = live;
    const span = this.end - begin;
    // Bins narrower than the interval would show the timer's beat and not the program's.
    this.step = roundStep(Math.max(span / MOST_BINS, measure === "time" ? Math.min(interval, span / 10) : 0, 1000));
    this.bins = Math.max(1, Math.ceil(span / this.step - 0.01));
    const left = live ? this.end - this.bins * this.step : begin;
    /** For each event, or -1 if it has no time. */
    this.binOf = new Int16Array(events.size);
    this.complete = true;
    for (let event = 0; event < events.size; event++) {
      const timed = events.time[event] > EARLIEST;
      const bin = Math.floor((events.time[event] - left) / this.step);
      this.binOf[event] = timed ? Math.max(0, Math.min(bin, this.bins - 1)) : -1;
      this.complete &&= timed;
    }
  }

  /**
   * The time since the start, or the age, at a bin's left edge.
   * @param {number} edge
   */
  at(edge) {
    return (this.live ? this.bins - edge : edge) * this.step;
  }

  /**
   * Such as "0.5-1.25".
   * @param {Range} range
   */
  inSeconds({ from, to }) {
    return [this.at(from), this.at(to)].sort((a, b) => a - b).map((nanos) => nanos / 1e9).join("-");
  }

  /**
   * The bins nearest to what `inSeconds` wrote, if there are any.
   * @param {string} text
   * @returns {Range | undefined}
   */
  fromSeconds(text) {
    const edges = /^(\d+(?:\.\d+)?)-(\d+(?:\.\d+)?)$/.exec(text)?.slice(1) ?? [];
    const [low, high] = edges.map((seconds) => Math.min(Math.round((Number(seconds) * 1e9) / this.step), this.bins));
    if (!(low < high)) {
      return undefined;
    }
    return this.live ? { from: this.bins - high, to: this.bins - low } : { from: low, to: high };
  }

  /** @param {Range} range */
  describe({ from, to }) {
    const [low, high] = [this.at(from), this.at(to)].sort((a, b) => a - b);
    return `${this.live ? "Aged " : ""}${moment(low)} to ${moment(high)}`;
  }
}
