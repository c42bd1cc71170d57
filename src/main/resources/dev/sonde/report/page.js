// Shows the step that the reader is at: its view, zoom, filters and range, and the search over them.
import { legend, matchCaption, selectionCaption, zoomCaption } from "./captions.js";
import { byId } from "./dom.js";
import { Filters } from "./filters.js";
import { Graph } from "./graph.js";
import { Pointer } from "./pointer.js";
import { search } from "./search.js";
import { Selection } from "./selection.js";
import { Table } from "./table.js";
import { Timeline } from "./timeline.js";
import { Times } from "./times.js";
import { Trail } from "./trail.js";
import { Tree } from "./tree.js";
import { counted } from "./units.js";

/** @import { Box } from "./tree.js" */
/** @import { Stacks } from "./stacks.js" */
/** @import { Step } from "./trail.js" */

export const VIEWS = ["graph", "reversed", "methods"];

const ROWS_BELOW_ZOOM = 15;

export class Page {
  /** @param {Stacks} stacks */
  constructor(stacks) {
    this.stacks = stacks;
    this.field = byId("search", HTMLInputElement);
    this.trail = new Trail();
    // Two profiles have no time in common.
    this.times = stacks.isDiff ? null : Times.of(stacks.profiles[0]);
    this.all = new Selection(stacks, () => true, this.times, null);
    this.selection = this.all;
    /** The step that the selection was made for. */
    this.selected = this.trail.now;
    this.filters = new Filters(stacks.profiles, (chosen) => this.take({ chosen }));
    this.timeline = this.times
      && new Timeline(this.times, this.all.bins, (range, amends) => this.take({ range }, amends));
    this.graph = new Graph(new Tree(this.all, false));
    this.pointer = new Pointer(this.graph, (box) => this.zoom(box));
    this.table = new Table((name) => {
      this.field.value = `"${name}"`;
      this.take({ view: "graph", zooms: {} });
      this.goToMatch(1);
    });
    byId("legend", HTMLElement).append(...legend(stacks));
    new ResizeObserver(() => this.inGraph && this.graph.layOut()).observe(this.graph.viewport);
  }

  get inGraph() {
    return !this.graph.viewport.hidden;
  }

  /**
   * @param {Partial<Step>} change
   * @param {boolean} amends whether it only adjusts the present step
   */
  take(change, amends = false) {
    this.trail.take(change, amends);
    this.show();
  }

  /** @param {number} direction -1 for back, 1 for forward */
  go(direction) {
    const leads = this.trail.leads(direction);
    if (leads) {
      this.trail.at += direction;
      this.show();
    }
    return leads;
  }

  /** @param {Box} box */
  zoom(box) {
    const { view, zooms } = this.trail.now;
    if (box !== this.graph.zoomed) {
      this.take({ zooms: { ...zooms, [view]: this.graph.tree.path(box) } });
    }
  }

  show() {
    const { graph, trail } = this;
    const { view, zooms, chosen, range } = trail.now;
    const filtered = range !== null || chosen.some(Boolean);
    if (chosen !== this.selected.chosen || range !== this.selected.range) {
      const admits = this.filters.apply(chosen);
      this.selection = filtered ? new Selection(this.stacks, admits, this.times, range) : this.all;
      this.selected = trail.now;
    }
    const { selection } = this;
    if (graph.tree.selection !== selection || graph.tree.reversed !== (view === "reversed")) {
      graph.tree = new Tree(selection, view === "reversed");
    }
    graph.zoomed = graph.tree.find(zooms[view] ?? []);

    VIEWS.forEach((name) => byId(`view-${name}`, HTMLElement).setAttribute("aria-pressed", String(name === view)));
    byId("back", HTMLButtonElement).disabled = !trail.leads(-1);
    byId("forward", HTMLButtonElement).disabled = !trail.leads(1);
    byId("reset", HTMLButtonElement).disabled = !filtered && !graph.zoomed.parent;
    byId("selected", HTMLElement).textContent = filtered ? selectionCaption(selection, this.all) : "";
    const message = byId("message", HTMLElement);
    message.textContent = `${this.stacks.isDiff ? "One of the profiles has no" : "No"} samples in this selection.`;
    message.hidden = !selection.isEmpty;
    graph.viewport.hidden = selection.isEmpty || view === "methods";
    this.table.scroller.hidden = selection.isEmpty || view !== "methods";
    byId("legend", HTMLElement).hidden = !this.inGraph && !this.stacks.isDiff;
    this.timeline?.show(selection.bins, range);
    this.pointer.clear();
    this.find();
    if (this.inGraph) {
      graph.layOut();
      graph.reveal(graph.zoomed, graph.zoomed.parent ? ROWS_BELOW_ZOOM : 0);
    }
  }

  /** Applies the search. The graph is yet to be drawn. */
  find() {
    const { graph, stacks, selection } = this;
    const text = this.field.value.trim();
    let found = "";
    graph.matches = null;
    try {
      if (text !== "") {
        graph.matches = search(stacks.methods, text);
        found = matchCaption(graph.tree, graph.zoomed, stacks.holding(selection.weights, graph.matches));
      }
    } catch (error) {
      if (!(error instanceof SyntaxError)) {
        throw error;
      }
      found = "Not a regular expression";
    }
    byId("matched", HTMLElement).textContent = found;
    let status = this.inGraph ? zoomCaption(graph.tree, graph.zoomed) : "";
    if (!this.table.scroller.hidden) {
      this.table.show(selection, graph.matches);
      status = `${counted(this.table.listed.length, "method")}. Click a heading to sort, or a name to see it.`;
    }
    byId("status", HTMLElement).textContent = status;
  }

  /**
   * If every match is too narrow to see or outside the zoom, it zooms to one.
   * @param {number} step 1 or -1
   */
  goToMatch(step) {
    const { graph, pointer } = this;
    if (!this.inGraph) {
      this.table.press(step > 0 ? "ArrowDown" : "ArrowUp");
      return;
    }
    graph.viewport.focus();
    const hidden = !pointer.nextMatch(step) && graph.matches && graph.tree.seek(graph.matches);
    if (hidden) {
      this.zoom(hidden);
      pointer.nextMatch(step);
    }
  }

  redraw() {
    this.timeline?.draw();
    if (this.inGraph) {
      this.graph.draw();
    }
  }
}
