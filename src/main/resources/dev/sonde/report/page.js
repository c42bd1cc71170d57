// Shows the view that the reader is at, and takes the steps to the next.
import { readActivity } from "./activity.js";
import { explainOwnCode, legend, nameTheTypes, selectionCaption, zoomCaption } from "./captions.js";
import { showChips } from "./chips.js";
import { Detail } from "./detail.js";
import { byId } from "./dom.js";
import { Filters } from "./filters.js";
import { Finder } from "./finder.js";
import { Graph } from "./graph.js";
import { Lanes } from "./lanes.js";
import { Pointer } from "./pointer.js";
import { isNarrowed, isReshaped, Selector } from "./selector.js";
import { SpanPanel } from "./spanpanel.js";
import { Table } from "./table.js";
import { Timeline } from "./timeline.js";
import { Times } from "./times.js";
import { Trail } from "./trail.js";
import { Tree } from "./tree.js";
import { addressFields, VIEWS } from "./view.js";

/** @import { Calls } from "./calls.js" */
/** @import { Selection } from "./selection.js" */
/** @import { Spans } from "./spans.js" */
/** @import { Box } from "./tree.js" */
/** @import { View } from "./view.js" */

const ROWS_BELOW_ZOOM = 15;
const NARROWEST_MATCH = 4;

export class Page {
  /**
   * @param {Calls} calls
   * @param {Spans | null} spans
   */
  constructor(calls, spans) {
    const { profiles, methods } = calls;
    this.methods = methods;
    // Two profiles have no time in common.
    const times = profiles.length > 1 ? null : Times.of(profiles[0]);
    this.filters = new Filters(profiles, (filters) => this.take({ filters }));
    this.selector = new Selector(calls, times, this.filters, spans);
    const { all } = this.selector;
    /** @type {Timeline | undefined} */
    this.timeline = undefined;
    /** @type {Lanes | undefined} */
    this.lanes = undefined;
    if (times) {
      const { lanes, pauses } = readActivity(calls, times);
      this.timeline = new Timeline(times, all.bins, pauses, (range, run) => this.take({ range }, run));
      if (profiles[0].origins.some(({ thread }) => thread)) {
        this.lanes = new Lanes(profiles[0], lanes, this.timeline, this.filters,
          (id) => this.take({ filters: this.filters.toggled(this.trail.now.filters, id) }));
      }
    }
    const zero = times?.begin ?? profiles[0].start;
    this.spanPanel = spans && new SpanPanel(calls, spans, zero, (change, run) => this.take(change, run));
    const hasHolders = profiles[0].holderStack !== null;
    ["whose", "holder-keys"].forEach((id) => (byId(id, HTMLElement).hidden = !hasHolders));
    this.graph = new Graph(new Tree(all, false));
    this.pointer = new Pointer(this.graph, (box) => this.zoom(box));
    this.finder = new Finder(methods, (text, run) => this.take({ search: text }, run));
    this.table = new Table(all, (name) => this.findInGraph(name), (sort) => this.take({ sort }));
    this.detail = new Detail((name) => this.showCalls(name));
    const isChoice = (/** @type {string} */ id) => this.filters.choices.has(id);
    const fields = addressFields({ methods, times, spans, hasHolders, isChoice, columns: this.table.ids });
    this.trail = new Trail(fields, () => this.show());
    byId("legend", HTMLElement).append(...legend(all.stacks));
    explainOwnCode(calls);
    nameTheTypes(methods);
  }

  get inGraph() {
    return !this.graph.viewport.hidden;
  }

  /** The part of the page that shows the samples, if there are any. */
  get panel() {
    return [this.graph.viewport, this.table.scroller, this.detail.scroller].find(({ hidden }) => !hidden);
  }

  /**
   * @param {Partial<View>} change
   * @param {string} run changes of one kind in a row make one step
   */
  take(change, run = "") {
    this.trail.take(change, run);
    this.show();
  }

  /**
   * Takes a step that may hide or fold frames, or bring them back. The zoom stays with its box, whose path changes.
   * @param {Partial<View>} change
   */
  reshape(change) {
    const { selector, trail: { now } } = this;
    const next = { ...now, ...change };
    const stacks = selector.stacks(next);
    const { selection } = this.graph.tree;
    if (stacks === selection.stacks) {
      this.take(change);
      return;
    }
    const { members } = new Tree(selection, false).find(now.zoom);
    const { total } = selection.weights;
    const zoom = members.length > 0 ? stacks.path(members.reduce((a, b) => (total[b] > total[a] ? b : a))) : [];
    const hidden = this.methods.named(next.hide);
    const reversedZoom = next.fold === now.fold ? now.reversedZoom.filter((method) => !hidden[method]) : [];
    this.take({ ...change, zoom: this.methods.isSampled(zoom[0] ?? -1) ? zoom : [], reversedZoom });
  }

  /** @param {Box} box */
  zoom(box, run = "") {
    const { tree, zoomed } = this.graph;
    if (box !== zoomed) {
      this.take({ [tree.reversed ? "reversedZoom" : "zoom"]: tree.path(box) }, run);
    }
  }

  /**
   * The zoom is a path through the other stacks, so it goes.
   * @param {boolean} holders
   */
  chargeTo(holders) {
    if (holders !== this.trail.now.holders) {
      this.take({ holders, zoom: [], reversedZoom: [] });
    }
  }

  /** @param {string} name */
  showCalls(name) {
    this.take({ view: "calls", method: name });
  }

  /** @param {string} name */
  findInGraph(name) {
    this.trail.run = "";
    this.finder.tour = null;
    this.take({ view: "graph", zoom: [], search: `"${name}"` }, "match");
    this.goToMatch(1);
  }

  /**
   * It zooms to a match that is too narrow to see, or outside the zoom.
   * @param {number} step 1 or -1
   */
  goToMatch(step) {
    const { graph, finder } = this;
    const box = this.inGraph ? finder.next(step, graph) : undefined;
    if (box) {
      if ((graph.placeOf(box)?.width ?? 0) < NARROWEST_MATCH) {
        this.zoom(box, "match");
      }
      this.pointer.moveTo(graph.placeOf(box));
      finder.count();
    }
  }

  show() {
    const { graph, finder, trail: { now: view } } = this;
    const focused = document.activeElement;
    const selection = this.selector.selection(view);
    const reversed = view.view === "reversed";
    const before = this.inGraph ? graph.zoomed : null;
    if (graph.tree.selection !== selection || graph.tree.reversed !== reversed) {
      graph.tree = new Tree(selection, reversed);
    }
    graph.zoomed = graph.tree.find(reversed ? view.reversedZoom : view.zoom);
    this.showControls(view, selection);
    finder.show(view.search, graph);
    graph.matches = finder.matches;
    this.lanes?.show(view, selection.inSpans);
    this.timeline?.show(selection.bins, view.range);
    this.spanPanel?.show(view);

    let status = "";
    if (!this.inGraph || graph.zoomed !== before) {
      this.pointer.clear();
    }
    if (this.inGraph) {
      status = zoomCaption(graph.tree, graph.zoomed);
    } else if (!this.table.scroller.hidden) {
      this.table.show(selection, finder.matches, view.sort);
      status = this.table.caption;
    } else if (!this.detail.scroller.hidden) {
      this.detail.show(selection, view.method);
      status = "Click a caller or a callee to go to it.";
    }
    byId("status", HTMLElement).textContent = status;
    if (this.inGraph) {
      graph.layOut();
      if (graph.zoomed !== before) {
        graph.reveal(graph.zoomed, graph.zoomed.parent ? ROWS_BELOW_ZOOM : 0);
      }
    }
    // A control that is gone or disabled would take the keys with it.
    if (focused && (focused.getClientRects().length === 0 || focused.matches(":disabled"))) {
      this.panel?.focus();
    }
  }

  /**
   * @private
   * @param {View} view
   * @param {Selection} selection
   */
  showControls(view, selection) {
    const { graph, trail } = this;
    const shown = selection.isEmpty ? "" : view.view;
    graph.viewport.hidden = shown !== "graph" && shown !== "reversed";
    this.table.scroller.hidden = shown !== "methods";
    this.detail.scroller.hidden = shown !== "calls";
    byId("message", HTMLElement).textContent = "No samples in this selection.";
    byId("message", HTMLElement).hidden = !selection.isEmpty;
    VIEWS.forEach((name) => byId(`view-${name}`, HTMLElement).setAttribute("aria-pressed", String(name === view.view)));
    byId("fold", HTMLElement).setAttribute("aria-pressed", String(view.fold));
    byId("waiters", HTMLElement).setAttribute("aria-pressed", String(!view.holders));
    byId("holders", HTMLElement).setAttribute("aria-pressed", String(view.holders));
    byId("back", HTMLButtonElement).disabled = !trail.leads(-1);
    byId("forward", HTMLButtonElement).disabled = !trail.leads(1);
    byId("reset", HTMLButtonElement).disabled = !isNarrowed(view) && !isReshaped(view) && !graph.zoomed.parent;
    byId("selected", HTMLElement).textContent = isNarrowed(view) ? selectionCaption(selection, this.selector.all) : "";
    byId("legend", HTMLElement).hidden = !this.inGraph && !selection.stacks.isDiff;
    byId("notice", HTMLElement).textContent = trail.fault
      && `This is the plain view, since in the address ${trail.fault}.`;
    this.filters.show(view.filters);
    showChips(this.methods, view, (change) => this.reshape(change));
  }

  redraw() {
    this.timeline?.draw();
    this.spanPanel?.histogram.draw();
    if (this.inGraph) {
      this.graph.draw();
    }
  }
}
