// Keeps the view in the address, and each step in the browser's history.
import { readFragment, writeFragment } from "./address.js";
import { PLAIN } from "./view.js";

/** @import { Fields, View } from "./view.js" */

/** Browsers allow only so many changes of the address in this many milliseconds, and a held key makes more. */
const THROTTLE_PERIOD = 10_000;

export class Trail {
  /**
   * @param {Fields} fields
   * @param {() => void} moved is told when the browser has gone to another step
   */
  constructor(fields, moved) {
    this.fields = fields;
    this.now = PLAIN;
    /** Why the address is not used, if it is not. */
    this.fault = "";
    /** The kind of the last change. */
    this.run = "";
    /** How many of the page's steps come before this one, and whether one follows. Each entry of the history has it. */
    this.place = { at: -1, hasNext: false };
    this.overdue = 0;
    this.arrive();
    addEventListener("popstate", () => {
      this.arrive();
      moved();
    });
  }

  /** @private */
  arrive() {
    clearTimeout(this.overdue);
    ({ view: this.now, fault: this.fault } = readFragment(this.fields, location.hash.slice(1)));
    this.run = "";
    this.record("replaceState", history.state ?? { at: this.place.at + 1, hasNext: false }, location.href);
  }

  /**
   * @param {Partial<View>} change
   * @param {string} run changes of one kind in a row, such as the letters of a search, make one step
   */
  take(change, run) {
    const view = { ...this.now, ...change };
    if (JSON.stringify(view) === JSON.stringify(this.now)) {
      return;
    }
    const fragment = writeFragment(this.fields, view);
    const address = location.href.split("#")[0] + (fragment && `#${fragment}`);
    const { at } = this.place;
    const amend = () => this.record("replaceState", this.place, address);
    if (run !== "" && run === this.run) {
      amend();
    } else {
      this.record("replaceState", { at, hasNext: true }, location.href);
      this.record("pushState", { at: at + 1, hasNext: false }, address);
    }
    clearTimeout(this.overdue);
    if (location.href !== address) {
      this.overdue = setTimeout(amend, THROTTLE_PERIOD);
    }
    this.now = view;
    this.fault = "";
    this.run = run;
  }

  /**
   * A browser may refuse, as in a sandboxed frame. The page then works without the history.
   * @private
   * @param {"pushState" | "replaceState"} how
   * @param {{ at: number, hasNext: boolean }} place
   * @param {string} address
   */
  record(how, place, address) {
    try {
      history[how](place, "", address);
    } catch (error) {
      if (!(error instanceof DOMException)) {
        throw error;
      }
    }
    this.place = history.state ?? this.place;
  }

  /** @param {number} direction -1 for back, 1 for forward */
  leads(direction) {
    return direction < 0 ? this.place.at > 0 : this.place.hasNext;
  }
}
