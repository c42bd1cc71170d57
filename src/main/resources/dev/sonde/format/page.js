// Ties the graph to the page: zoom, search, the tooltip and the legend. Names reach the page only as text nodes.
import { Graph } from "./graph.js";
import { KINDS, readProfile } from "./profile.js";
import { ROOT, Tree } from "./tree.js";
import { amount, percent } from "./units.js";

const TOOLTIP_GAP = 14;
const LONGEST_NAME = 400;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new Error(`it has no '${id}'`);
  }
  return found;
}

/**
 * @param {string} tag
 * @param {(Node | string)[]} children
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** @param {string} kind */
function swatch(kind) {
  const made = element("i");
  made.className = "swatch";
  made.style.background = `var(--${kind})`;
  return made;
}

class Page {
  /** @param {Tree} tree */
  constructor(tree) {
    this.tree = tree;
    this.viewport = byId("viewport", HTMLElement);
    this.canvas = byId("graph", HTMLCanvasElement);
    this.search = byId("search", HTMLInputElement);
    this.reset = byId("reset", HTMLButtonElement);
    this.tooltip = byId("tooltip", HTMLElement);
    this.outline = byId("outline", HTMLElement);
    this.graph = new Graph(tree, this.viewport, byId("sheet", HTMLElement), this.canvas);
  }

  show() {
    const { canvas, graph } = this;
    byId("legend", HTMLElement).append(...KINDS.map((kind) => element("li", swatch(kind), kind)));
    canvas.addEventListener("mousemove", (event) => this.point(event));
    canvas.addEventListener("mouseleave", () => this.unpoint());
    canvas.addEventListener("click", (event) => this.zoom(graph.placeAt(event)?.box ?? graph.zoomed));
    this.viewport.addEventListener("scroll", () => {
      this.unpoint();
      graph.draw();
    });
    this.reset.addEventListener("click", () => this.zoom(ROOT));
    this.search.addEventListener("input", () => this.find());
    document.addEventListener("keydown", (event) => this.press(event));
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => graph.draw());
    new ResizeObserver(() => graph.layOut()).observe(this.viewport);
    this.zoom(ROOT);
  }

  /** @param {number} box */
  zoom(box) {
    const { tree } = this;
    this.unpoint();
    this.reset.hidden = box === ROOT;
    byId("status", HTMLElement).textContent = box === ROOT
      ? "Callers stand above their callees. Click a box to zoom."
      : `${this.amount(tree.total[box])} in ${tree.names(box).name}`;
    this.graph.zoomed = box;
    this.graph.layOut();
    this.countMatches();
  }

  find() {
    const text = this.search.value.trim();
    this.graph.matches = text === "" ? null : this.tree.search(text);
    this.graph.draw();
    this.countMatches();
  }

  countMatches() {
    const { tree } = this;
    const { matches, zoomed } = this.graph;
    let text = matches ? "No match" : "";
    if (matches?.includes(true)) {
      text = `Matched ${this.amount(tree.matchedWeight(matches, ROOT))}`;
      if (zoomed !== ROOT) {
        text += `, ${percent(tree.matchedWeight(matches, zoomed), tree.total[zoomed])} of the zoom`;
      }
    }
    byId("matched", HTMLElement).textContent = text;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const asksForSearch = event.key === "/" || (event.key === "f" && (event.ctrlKey || event.metaKey));
    if (asksForSearch && event.target !== this.search) {
      event.preventDefault();
      this.search.focus();
      this.search.select();
    } else if (event.key === "Escape" && this.search.value !== "") {
      this.search.value = "";
      this.find();
    } else if (event.key === "Escape") {
      this.zoom(ROOT);
    }
  }

  /** @param {MouseEvent} event */
  point(event) {
    const { tooltip, outline } = this;
    const place = this.graph.placeAt(event);
    if (!place) {
      this.unpoint();
      return;
    }
    this.canvas.style.cursor = "pointer";
    const { x, y, width, height } = place;
    outline.style.cssText = `left: ${x}px; top: ${y}px; width: ${Math.max(1, width - 1)}px; height: ${height}px`;
    outline.hidden = tooltip.hidden = false;
    tooltip.replaceChildren(...this.describe(place.box));
    const below = event.clientY + TOOLTIP_GAP;
    const above = event.clientY - TOOLTIP_GAP - tooltip.offsetHeight;
    const rightmost = innerWidth - tooltip.offsetWidth - TOOLTIP_GAP;
    tooltip.style.left = `${Math.max(0, Math.min(event.clientX + TOOLTIP_GAP, rightmost))}px`;
    tooltip.style.top = `${below + tooltip.offsetHeight <= innerHeight ? below : Math.max(0, above)}px`;
  }

  unpoint() {
    this.canvas.style.cursor = "";
    this.outline.hidden = this.tooltip.hidden = true;
  }

  /** @param {number} box */
  describe(box) {
    const { tree } = this;
    const { name } = tree.names(box);
    const kinds = tree.kinds(box)
      .map(({ kind, weight }) => element("span", swatch(kind), `${kind} ${percent(weight, tree.total[box])}`));
    return [
      element("div", name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME)}\u2026` : name),
      element(
        "div",
        element("span", `Total ${this.amount(tree.total[box])}`),
        element("span", `Self ${this.amount(tree.self[box])}`),
      ),
      element("div", ...kinds),
    ];
  }

  /** @param {number} weight */
  amount(weight) {
    return `${percent(weight, this.tree.total[ROOT])} (${amount(weight, this.tree.inBytes)})`;
  }
}

const message = byId("message", HTMLElement);
try {
  const tree = new Tree(readProfile(byId("sonde-profile", HTMLScriptElement).text));
  message.textContent = "No samples were taken.";
  if (tree.total[ROOT] > 0) {
    message.hidden = true;
    new Page(tree).show();
  }
} catch (error) {
  message.hidden = false;
  message.textContent = `Cannot draw this profile: ${error instanceof Error ? error.message : String(error)}.`;
}
