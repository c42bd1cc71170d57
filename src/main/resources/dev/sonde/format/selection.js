// Weighs the samples that pass the filters and lie in the chosen range.
import { amount, percent } from "./units.js";

/** @import { Origin } from "./profile.js" */
/** @import { Range, Times } from "./times.js" */
/** @import { Stacks } from "./stacks.js" */

export class Selection {
  /**
   * @param {Stacks} stacks
   * @param {(origin: Origin) => boolean} admits
   * @param {Times | null} times
   * @param {Range | null} range
   */
  constructor(stacks, admits, times, range) {
    this.stacks = stacks;
    /** For each side: the weight, the number of samples, and how many of equal weight would tell as much. */
    this.whole = [0, 0];
    this.samples = [0, 0];
    this.effective = [0, 0];
    /** The weight in each of the timeline's bins, whatever the range. */
    this.bins = new Float64Array(times?.bins ?? 0);
    const weights = new Float64Array(stacks.size);
    const ages = times?.live ? new Float64Array(stacks.size) : null;
    const { from, to } = range ?? { from: -Infinity, to: Infinity };

    stacks.profiles.forEach(({ events, origins, inBytes, interval }, side) => {
      const admitted = origins.map(admits);
      // A large object was sure to be sampled, so at most two intervals of its weight are chance.
      const chance = inBytes && interval > 1 ? 2 * interval : Infinity;
      let squares = 0;
      for (let event = 0; event < events.size; event++) {
        if (!admitted[events.origin[event]]) {
          continue;
        }
        const weight = events.weight[event];
        const bin = times ? times.binOf[event] : -1;
        if (bin >= 0) {
          this.bins[bin] += weight;
        }
        if (bin >= from && bin < to) {
          const stack = stacks.offsets[side] + events.stack[event];
          weights[stack] += weight;
          this.whole[side] += weight;
          this.samples[side] += events.count[event];
          squares += weight * Math.min(weight / events.count[event], chance);
          if (ages && times && bin >= 0) {
            ages[stack] += weight * (times.end - events.time[event]);
          }
        }
      }
      this.effective[side] = squares === 0 ? 0 : this.whole[side] ** 2 / squares;
    });
    this.weights = stacks.measure(weights);
    /** Of live objects: weight times age. */
    this.ages = ages && times?.complete ? stacks.measure(ages) : null;
    this.isEmpty = stacks.profiles.some((_, side) => this.whole[side] === 0);
  }

  /**
   * Such as "40.0% (40 ms)".
   * @param {number} weight
   */
  share(weight, side = 0) {
    return `${percent(weight, this.whole[side])} (${amount(weight, this.stacks.inBytes)})`;
  }

  /** @param {number[]} weights for each side */
  shares([after, before]) {
    return this.stacks.isDiff ? `${this.share(before, 1)} \u2192 ${this.share(after)}` : this.share(after);
  }
}
