// The sortable table of methods. It makes its rows a batch at a time, as the reader nears the last.
import { changeRank, columnId, figureColumns, methodRows } from "./columns.js";
import { button, byId, element } from "./dom.js";
import { nameCell } from "./names.js";
import { counted } from "./units.js";

/** @import { Column, Row } from "./columns.js" */
/** @import { Selection } from "./selection.js" */

const BATCH = 200;

export class Table {
  /**
   * @param {Selection} all
   * @param {(name: string) => void} open shows a method in the graph
   * @param {(sort: string) => void} sortBy
   */
  constructor(all, open, sortBy) {
    const { methods, isDiff } = all.stacks;
    this.scroller = byId("methods", HTMLElement);
    this.body = byId("rows", HTMLElement);
    /** @type {Column} */
    this.names = {
      title: methods.hasTypes ? "Method or type" : "Method",
      rank: ({ key }) => -key,
      cell: ({ key }) => nameCell(methods, key, open),
    };
    this.selection = all;
    this.columns = [...figureColumns(all), this.names];
    this.ids = this.columns.map(columnId);
    /** The order until one is chosen. That of a diff, the largest changes first, is no column's. */
    this.firstSort = isDiff ? "" : this.ids[0];
    this.sort = this.firstSort;
    /** @type {boolean[] | null} */
    this.matches = null;
    /** @type {Row[] | null} */
    this.rows = null;
    /** Those that the search leaves, in order. @type {Row[]} */
    this.listed = [];
    this.headings = this.ids.map((id, at) =>
      element("th", button(this.columns[at].title, () => sortBy(this.sort === id ? `-${id}` : id))));
    byId("columns", HTMLElement).append(...this.headings);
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
   * @param {string} sort
   */
  show(selection, matches, sort) {
    if (!this.rows || selection !== this.selection) {
      this.selection = selection;
      this.rows = methodRows(selection);
      this.columns = [...figureColumns(selection), this.names];
    } else if (matches === this.matches && (sort || this.firstSort) === this.sort) {
      return;
    }
    this.matches = matches;
    this.sort = sort || this.firstSort;
    this.list(this.rows.filter(({ key }) => !matches || matches[key]));
  }

  get caption() {
    const { list, hasTypes } = this.selection.stacks.methods;
    const types = this.listed.filter(({ key }) => list[key].isType).length;
    const count = counted(this.listed.length - types, "method") + (hasTypes ? ` and ${counted(types, "type")}` : "");
    return `${count}${this.sort ? "" : ", the largest changes first"}. Click a heading to sort, or a name to see it.`;
  }

  /**
   * @private
   * @param {Row[]} rows
   */
  list(rows) {
    const sortedBy = this.ids.indexOf(this.sort.replace(/^-/, ""));
    const direction = this.sort.startsWith("-") ? -1 : 1;
    const rank = sortedBy < 0 ? changeRank(this.selection) : this.columns[sortedBy].rank;
    this.listed = rows.map((row) => ({ row, place: rank(row) * direction, size: this.selection.size(row.total) }))
      .sort((a, b) => b.place - a.place || b.size - a.size || a.row.key - b.row.key)
      .map(({ row }) => row);
    const descending = (this.columns[sortedBy] === this.names) === (direction < 0);
    this.headings.forEach((heading, at) =>
      heading.setAttribute("aria-sort", at !== sortedBy ? "none" : descending ? "descending" : "ascending"));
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
}
