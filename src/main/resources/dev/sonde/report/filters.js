// A list to choose from for the thread, its state, its lock's holder and each label, where the samples differ in them.
import { byId, element } from "./dom.js";
import { labelKeys, labelOf } from "./origins.js";
import { clipped, percent } from "./units.js";

/** @import { Origin } from "./origins.js" */
/** @import { Profile } from "./profile.js" */
/** @typedef {string | undefined} Value undefined for samples that have none */
/** @typedef {{ text: string, values: Value[], shares: number[] }} Choice with its share of each side */
/** @typedef {{ select: HTMLSelectElement, read: (origin: Origin) => Value, ids: string[] }} List */

const MAX_CHOICES = 1000;

/**
 * @param {string} text
 * @param {Choice[]} choices
 * @returns {Choice}
 */
function joined(text, choices) {
  const shares = [0, 1].map((side) => choices.reduce((sum, choice) => sum + choice.shares[side], 0));
  return { text, values: choices.flatMap(({ values }) => values), shares };
}

/**
 * Threads whose names differ only in their last number, such as those of a pool.
 * @param {Choice[]} threads
 */
function pools(threads) {
  /** @type {Map<string, Choice[]>} */
  const found = new Map();
  for (const thread of threads) {
    const text = thread.text.replace(/(?<!\d)\d+$/, "*");
    if (text !== thread.text) {
      const pool = found.get(text) ?? [];
      pool.push(thread);
      found.set(text, pool);
    }
  }
  return [...found].filter(([, pool]) => pool.length > 1 && pool.length < threads.length)
    .map(([text, pool]) => joined(text, pool));
}

export class Filters {
  /**
   * @param {Profile[]} profiles
   * @param {(chosen: string[]) => void} choose gets the ids of the choices
   */
  constructor(profiles, choose) {
    this.isDiff = profiles.length > 1;
    this.origins = profiles.flatMap(({ origins, events: { originWeights } }, side) => {
      const whole = originWeights.reduce((sum, weight) => sum + weight, 0);
      return origins.map((origin, at) => ({ origin, side, share: originWeights[at] / whole }));
    });
    /** @type {List[]} */
    this.lists = [];
    /** By id, such as `thread:main`. @type {Map<string, { list: List, values: Set<Value> }>} */
    this.choices = new Map();
    this.add("thread", "Thread", ({ thread }) => thread, pools);
    this.add("state", "State", ({ state }) => state);
    this.add("holder", "Holder", ({ holder }) => holder, pools);
    for (const key of labelKeys(this.origins.map(({ origin }) => origin))) {
      this.add(`label.${key}`, key, (origin) => labelOf(origin, key));
    }
    byId("filters", HTMLElement).addEventListener("change", () =>
      choose(this.lists.flatMap(({ select, ids }) => ids[select.selectedIndex - 1] ?? [])));
  }

  /**
   * @private
   * @param {string} key
   * @param {string} title
   * @param {(origin: Origin) => Value} read
   * @param {(singles: Choice[]) => Choice[]} groups
   */
  add(key, title, read, groups = () => []) {
    /** @type {Map<Value, Choice>} */
    const singles = new Map();
    for (const { origin, side, share } of this.origins) {
      const value = read(origin);
      let choice = singles.get(value);
      if (!choice) {
        choice = { text: value ?? "(none)", values: [value], shares: [0, 0] };
        singles.set(value, choice);
      }
      choice.shares[side] += share;
    }
    if (singles.size < 2) {
      return;
    }
    const size = (/** @type {Choice} */ { shares }) => Math.fround(shares[0] + shares[1]);
    const all = [...singles.values(), ...groups([...singles.values()])]
      .sort((a, b) => size(b) - size(a) || (a.text < b.text ? -1 : 1));
    const choices = all.slice(0, MAX_CHOICES);
    if (all.length > MAX_CHOICES) {
      const rest = all.slice(MAX_CHOICES).filter(({ values }) => values.length === 1);
      choices.push(joined(`(${rest.length} more)`, rest));
    }
    /** @type {List} */
    const list = { select: element("select", element("option", "all")), read, ids: [] };
    for (const { text, values, shares: [after, before] } of choices) {
      let id = `${key}:${text}`;
      // A value may read like a pool, or like "(none)".
      while (this.choices.has(id)) {
        id += "'";
      }
      list.ids.push(id);
      this.choices.set(id, { list, values: new Set(values) });
      const share = `${this.isDiff ? `${percent(before, 1)} \u2192 ` : ""}${percent(after, 1)}`;
      list.select.append(element("option", `${clipped(text, 80)} (${share})`));
    }
    byId("filters", HTMLElement).append(element("label", element("span", clipped(title, 40)), list.select));
    this.lists.push(list);
  }

  /**
   * The choices with one more, in place of that of its list. If it is there already, they are without it.
   * @param {string[]} chosen
   * @param {string} id
   */
  toggled(chosen, id) {
    const others = chosen.filter((other) => this.choices.get(other)?.list !== this.choices.get(id)?.list);
    return chosen.includes(id) ? others : [...others, id];
  }

  /** @param {string[]} chosen */
  show(chosen) {
    for (const { select, ids } of this.lists) {
      select.selectedIndex = ids.findIndex((id) => chosen.includes(id)) + 1;
      select.classList.toggle("active", select.selectedIndex > 0);
    }
  }

  /**
   * @param {string[]} chosen
   * @returns {(origin: Origin) => boolean}
   */
  test(chosen) {
    const choices = chosen.flatMap((id) => this.choices.get(id) ?? []);
    return (origin) => choices.every(({ list, values }) => values.has(list.read(origin)));
  }
}
