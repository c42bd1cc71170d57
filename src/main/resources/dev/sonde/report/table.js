// The sortable table of methods. It makes its rows a batch at a time, as the reader nears the last.
import { figureColumns, methodRows } from "./columns.js";
import { byId, element } from "./dom.js";
import { clipped } from "./units.js";

/** @import { Column, Row } from "./columns.js" */
/** @import { Selection } from "./selection.js" */

const BATCH = 200;

export class Table {
  /** @param {(name: string) => void} open shows a method in the graph */
  constructor(open) {
    this.open = open;
    this.scroller = byId("methods", HTMLElement);
    this.head = byId("columns", HTMLElement);
    this.body = byId("rows", HTMLElement);
    /** @type {Selection | null} */
    this.selection = null;
    /** @type {Column[]} */
    this.columns = [];
    /** @type {Row[]} */
    this.all = [];
    /** Those that the search leaves, in order. @type {Row[]} */
    this.listed = [];
    this.sortedBy = 0;
    this.direction = 1;
    this.scroller.addEventListener("scroll", () => {
      const { scrollTop, clientHeight, scrollHeight } = this.scroller;
      if (scrollTop + 2 * clientHeight > scrollHeight) {
        this.extend();
      }
    });
  }

  /**
   * @param {Selection} selection
   * @param {boolean[] | null} matches
   */
  show(selection, matches) {
    if (selection !== this.selection) {
      this.selection = selection;
      this.all = methodRows(selection);
      this.columns = [...figureColumns(selection), this.nameColumn(selection)];
      this.head.replaceChildren(...this.columns.map(({ title }, at) => {
        const button = element("button", title);
        button.addEventListener("click", () => {
          this.direction = at === this.sortedBy ? -this.direction : 1;
          this.sortedBy = at;
          this.sort();
        });
        return element("th", button);
      }));
    }
    this.listed = this.all.filter(({ method }) => !matches || matches[method]);
    this.sort();
  }

  /**
   * @private
   * @param {Selection} selection
   * @returns {Column}
   */
  nameColumn({ stacks }) {
    const cell = (/** @type {Row} */ { method }) => {
      const { name, shortName } = stacks.methods[method];
      const prefix = name.slice(0, name.length - shortName.length);
      const button = element("button", element("span", clipped(prefix)), clipped(shortName));
      button.tabIndex = -1;
      button.addEventListener("click", () => this.open(name));
      return element("td", button);
    };
    return { title: "Method", rank: ({ method }) => -method, cell };
  }

  /** @private */
  sort() {
    const { rank } = this.columns[this.sortedBy];
    this.listed = this.listed.map((row) => ({ row, place: rank(row) * this.direction }))
      .sort((a, b) => b.place - a.place || b.row.total[0] - a.row.total[0] || a.row.method - b.row.method)
      .map(({ row }) => row);
    const descending = (this.sortedBy === this.columns.length - 1) === (this.direction < 0);
    [...this.head.children].forEach((heading, at) =>
      heading.setAttribute("aria-sort", at !== this.sortedBy ? "none" : descending ? "descending" : "ascending"));
    this.body.replaceChildren();
    this.scroller.scrollTop = 0;
    this.extend();
  }

  /** @private */
  extend() {
    const made = this.body.childElementCount;
    for (const row of this.listed.slice(made, made + BATCH)) {
      this.body.append(element("tr", ...this.columns.map(({ cell }) => cell(row))));
    }
  }

  /**
   * @param {string} key
   * @returns {boolean} whether the key means something here
   */
  press(key) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[key];
    if (step) {
      const names = [...this.body.querySelectorAll("button")];
      names[Math.max(0, names.findIndex((name) => name === document.activeElement) + step)]?.focus();
    }
    return step !== undefined;
  }
}
