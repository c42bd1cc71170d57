// A list to choose from for the thread, its state and each label, where the samples differ in them.
import { byId, element } from "./dom.js";
import { clipped, percent } from "./units.js";

/** @import { Origin, Profile } from "./profile.js" */
/** @typedef {string | undefined} Value undefined for samples that have none */
/** @typedef {{ text: string, values: Set<Value>, share: number }} Choice */

const MOST_CHOICES = 1000;

/**
 * Threads whose names differ only in their last number, such as those of a pool.
 * @param {Map<Value, number>} shares
 */
function pools(shares) {
  /** @type {Map<string, Choice>} */
  const found = new Map();
  for (const [name, share] of shares) {
    const text = name?.replace(/(?<!\d)\d+$/, "*");
    if (text && text !== name) {
      const pool = found.get(text) ?? { text, values: new Set(), share: 0 };
      pool.values.add(name);
      pool.share += share;
      found.set(text, pool);
    }
  }
  return [...found.values()].filter(({ values }) => values.size > 1 && values.size < shares.size);
}

export class Filters {
  /**
   * @param {Profile[]} profiles
   * @param {(chosen: number[]) => void} choose gets a place in each list, of which 0 is "all"
   */
  constructor(profiles, choose) {
    /** Each origin, with its share of all profiles. */
    this.origins = profiles.flatMap(({ origins, events }) => {
      const weights = new Float64Array(origins.length);
      events.origin.forEach((origin, event) => (weights[origin] += events.weight[event]));
      const whole = weights.reduce((sum, weight) => sum + weight, 0) * profiles.length;
      return origins.map((origin, at) => ({ origin, share: weights[at] / whole }));
    });
    /** @type {{ select: HTMLSelectElement, read: (origin: Origin) => Value, choices: Choice[] }[]} */
    this.lists = [];
    this.add("Thread", ({ thread }) => thread, pools);
    this.add("State", ({ state }) => state.toLowerCase().replace("_", " "));
    for (const key of [...new Set(this.origins.flatMap(({ origin }) => [...origin.labels.keys()]))].sort()) {
      this.add(key, ({ labels }) => labels.get(key));
    }
    byId("filters", HTMLElement)
      .addEventListener("change", () => choose(this.lists.map(({ select }) => select.selectedIndex)));
  }

  /**
   * @private
   * @param {string} title
   * @param {(origin: Origin) => Value} read
   * @param {(shares: Map<Value, number>) => Choice[]} groups
   */
  add(title, read, groups = () => []) {
    /** @type {Map<Value, number>} */
    const shares = new Map();
    this.origins.forEach(({ origin, share }) => shares.set(read(origin), (shares.get(read(origin)) ?? 0) + share));
    if (shares.size < 2) {
      return;
    }
    const singles = [...shares].map(([value, share]) => ({ text: value ?? "(none)", values: new Set([value]), share }));
    const all = [...groups(shares), ...singles]
      .sort((a, b) => Math.fround(b.share) - Math.fround(a.share) || (a.text < b.text ? -1 : 1));
    const choices = all.slice(0, MOST_CHOICES);
    if (all.length > MOST_CHOICES) {
      const rest = all.slice(MOST_CHOICES).filter(({ values }) => values.size === 1);
      const values = new Set(rest.flatMap((choice) => [...choice.values]));
      choices.push({ text: `(${rest.length} more)`, values, share: rest.reduce((sum, { share }) => sum + share, 0) });
    }
    const options = choices.map(({ text, share }) => element("option", `${clipped(text, 80)} (${percent(share, 1)})`));
    const select = element("select", element("option", "all"), ...options);
    byId("filters", HTMLElement).append(element("label", element("span", clipped(title, 40)), select));
    this.lists.push({ select, read, choices });
  }

  /**
   * Shows a choice, and gives its test.
   * @param {number[]} chosen
   * @returns {(origin: Origin) => boolean}
   */
  apply(chosen) {
    this.lists.forEach(({ select }, at) => {
      select.selectedIndex = chosen[at] ?? 0;
      select.classList.toggle("active", select.selectedIndex > 0);
    });
    return (origin) =>
      this.lists.every(({ read, choices }, at) => !chosen[at] || choices[chosen[at] - 1].values.has(read(origin)));
  }
}
