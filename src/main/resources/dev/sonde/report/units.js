// Writes quantities as Sonde's tables do.

/** @typedef {"time" | "size" | "count"} Measure */

/**
 * @param {string} metric
 * @returns {Measure}
 */
export function measureOf(metric) {
  if (["CPU", "WALL", "LOCK"].includes(metric)) {
    return "time";
  }
  return ["ALLOC", "LIVE", "NATIVEMEM", "NATIVELIVE"].includes(metric) ? "size" : "count";
}

/**
 * @param {number} weight
 * @param {Measure} measure
 */
export function amount(weight, measure) {
  if (measure === "count") {
    return grouped(Math.round(weight));
  }
  const units = measure === "size" ? ["B", "kB", "MB", "GB", "TB"] : ["ns", "us", "ms", "s"];
  const step = measure === "size" ? 1024 : 1000;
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

/** @param {number} share from -1 to 1 */
export function points(share) {
  const value = 100 * Math.abs(share);
  return value.toFixed(value > 0 && value < 0.095 ? 2 : 1);
}

/** @param {number} share */
export function signedPoints(share) {
  return (share > 0 ? "+" : share < 0 ? "\u2212" : "") + points(share);
}

/** @param {number} count */
export function grouped(count) {
  // The first use of toLocaleString would load the locale, in the middle of answering a filter.
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * A place on the timeline, which needs more digits than an amount.
 * @param {number} nanos
 */
export function moment(nanos) {
  if (nanos < 1e9) {
    return nanos === 0 ? "0 s" : amount(nanos, "time");
  }
  const millis = Math.round(nanos / 1e6);
  const parts = { h: Math.floor(millis / 3.6e6), min: Math.floor(millis / 6e4) % 60, s: (millis % 6e4) / 1000 };
  return Object.entries(parts).filter(([, value]) => value > 0).map(([unit, value]) => `${value} ${unit}`).join(" ");
}

/** @param {string} name */
export function clipped(name, longest = 400) {
  return name.length > longest ? `${name.slice(0, longest)}\u2026` : name;
}
