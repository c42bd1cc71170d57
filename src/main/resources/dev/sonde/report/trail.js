// The steps that back and forward go through. The browser's own history is left to the pages before this one.

/** @import { Range } from "./times.js" */

/**
 * @typedef {object} Step
 * @property {string} view "graph", "reversed" or "methods"
 * @property {Record<string, number[]>} zooms for each view, the path to its zoomed box
 * @property {number[]} chosen for each filter
 * @property {Range | null} range
 */

/** @type {Omit<Step, "view">} */
export const EVERYTHING = { zooms: {}, chosen: [], range: null };

export class Trail {
  constructor() {
    /** @type {Step[]} */
    this.steps = [{ view: "graph", ...EVERYTHING }];
    this.at = 0;
  }

  get now() {
    return this.steps[this.at];
  }

  /**
   * @param {Partial<Step>} change
   * @param {boolean} amends whether it only adjusts the present step
   */
  take(change, amends) {
    const step = { ...this.now, ...change };
    if (JSON.stringify(step) !== JSON.stringify(this.now)) {
      this.at += amends ? 0 : 1;
      this.steps.splice(this.at, Infinity, step);
    }
  }

  /** @param {number} direction -1 for back, 1 for forward */
  leads(direction) {
    return this.at + direction in this.steps;
  }
}
