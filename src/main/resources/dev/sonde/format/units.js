// Writes quantities as Sonde's tables do.

/**
 * @param {number} weight
 * @param {boolean} inBytes
 */
export function amount(weight, inBytes) {
  const units = inBytes ? ["B", "kB", "MB", "GB", "TB"] : ["ns", "us", "ms", "s"];
  const step = inBytes ? 1024 : 1000;
  let value = weight;
  let unit = 0;
  for (; value >= step - 0.5 && unit < units.length - 1; unit++) {
    value /= step;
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
