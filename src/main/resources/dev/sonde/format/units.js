// Writes quantities as Sonde's tables do.

/** @param {number} nanos */
export function time(nanos) {
  const units = ["ns", "us", "ms", "s"];
  let value = Number(nanos.toPrecision(3));
  let unit = 0;
  for (; value >= 1000 && unit < units.length - 1; unit++) {
    value /= 1000;
  }
  return `${Number(value.toPrecision(3))} ${units[unit]}`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  const value = whole === 0 ? 0 : (100 * part) / whole;
  return value > 0 && value < 0.05 ? "<0.1%" : `${value.toFixed(1)}%`;
}
