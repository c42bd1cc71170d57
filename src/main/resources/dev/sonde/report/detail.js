// The view of one method: who calls it, what it calls, and its weight by line.
import { figureColumns, methodRows, partColumns } from "./columns.js";
import { byId, element } from "./dom.js";
import { nameCell } from "./names.js";
import { neighbours } from "./neighbours.js";
import { clipped } from "./units.js";

/** @import { Column, Row } from "./columns.js" */
/** @import { Selection } from "./selection.js" */

const MAX_DETAIL_ROWS = 500;

/**
 * @param {string} id of the table
 * @param {Selection} selection
 * @param {Row[]} rows
 * @param {Omit<Column, "rank">[]} columns
 */
function fillTable(id, selection, rows, columns) {
  const listed = rows.sort((a, b) => selection.size(b.total) - selection.size(a.total) || a.key - b.key)
    .slice(0, MAX_DETAIL_ROWS)
    .map((row) => element("tr", ...columns.map(({ cell }) => cell(row))));
  if (listed.length === 0 || listed.length < rows.length) {
    const note = element("td", rows.length === 0 ? "None" : `And ${rows.length - listed.length} more`);
    note.colSpan = columns.length;
    listed.push(element("tr", note));
  }
  const head = element("thead", element("tr", ...columns.map(({ title }) => element("th", title))));
  byId(id, HTMLElement).replaceChildren(head, element("tbody", ...listed));
}

export class Detail {
  /** @param {(name: string) => void} open shows another method here */
  constructor(open) {
    this.open = open;
    this.scroller = byId("calls", HTMLElement);
    /** @type {Selection | null} */
    this.selection = null;
    this.method = -1;
  }

  /**
   * @param {Selection} selection
   * @param {string} name without one, it shows the method with the most weight of its own
   */
  show(selection, name) {
    const { methods } = selection.stacks;
    const method = name
      ? methods.rank(name)
      : methodRows(selection).reduce((a, b) => (selection.size(b.self) > selection.size(a.self) ? b : a)).key;
    if (selection !== this.selection || method !== this.method) {
      this.selection = selection;
      this.method = method;
      this.fill(selection, method);
      this.scroller.scrollTop = 0;
    }
  }

  /**
   * @private
   * @param {Selection} selection
   * @param {number} method
   */
  fill(selection, method) {
    const { methods } = selection.stacks;
    const { name, isType } = methods.list[method];
    const { itself, callers, callees, lines } = neighbours(selection, method);
    byId("subject", HTMLElement).dataset.method = String(method);
    byId("subject-name", HTMLElement).textContent = clipped(name);
    byId("subject-weight", HTMLElement).textContent = itself
      ? `Total ${selection.shares(itself.total)}${isType ? "" : `, self ${selection.shares(itself.self)}`}`
      : "No samples of it in this view";
    const totals = partColumns(selection, "total");
    const cell = (/** @type {Row} */ { key }) => nameCell(methods, key, this.open);
    fillTable("callers", selection, callers, [...totals, { title: "Caller", cell }]);
    const callee = { title: methods.hasTypes ? "Callee or type" : "Callee", cell };
    fillTable("callees", selection, callees, [...totals, callee]);
    const line = (/** @type {Row} */ { key }) => element("td", key > 0 ? String(key) : "unknown");
    fillTable("lines", selection, lines, [...figureColumns(selection, false), { title: "Line", cell: line }]);
    byId("callees", HTMLElement).hidden = isType;
    byId("lines", HTMLElement).hidden = !lines.some(({ key }) => key > 0);
  }
}
