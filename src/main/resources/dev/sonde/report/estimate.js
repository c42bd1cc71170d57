// The 95% intervals of store/Estimate.java. Filters change the samples, so the page has to work them out itself.

const Z = 1.96;

/**
 * How far Wilson's interval reaches on each side of a share.
 * @param {number} share
 * @param {number} samples the effective number
 */
export function reach(share, samples) {
  const centre = (samples * share + (Z * Z) / 2) / (samples + Z * Z);
  const margin = (Z * Math.sqrt(Math.max(0, samples * share * (1 - share)) + (Z * Z) / 4)) / (samples + Z * Z);
  return { down: share - (centre - margin), up: centre + margin - share, margin };
}

/**
 * The change of a share, with Newcombe's interval.
 * @param {number[]} weights after, then before
 * @param {{ whole: number[], effective: number[] }} selection
 */
export function compare(weights, { whole, effective }) {
  const [after, before] = weights.map((weight, side) => (weight > 0 ? weight / whole[side] : 0));
  // A filter may leave one side without samples. All that the other side has is then new, or gone.
  const [now, was] = [after, before]
    .map((share, side) => (whole[side] > 0 ? reach(share, effective[side]) : { down: 0, up: 0 }));
  const difference = after - before;
  const low = difference - Math.hypot(now.down, was.up);
  const high = difference + Math.hypot(now.up, was.down);
  const trend = low > 0 ? "grew" : high < 0 ? "shrank" : "noise";
  const fate = before === 0 && after > 0 ? "new" : after === 0 && before > 0 ? "gone" : "";
  return { before, after, difference, margin: (high - low) / 2, trend, fate };
}
