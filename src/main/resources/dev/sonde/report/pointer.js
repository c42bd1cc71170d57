// The box that the reader is at, by mouse or by keys.
import { byId } from "./dom.js";
import { ROW } from "./paint.js";
import { hideTooltip, showTooltip } from "./tooltip.js";

/** @import { Box } from "./tree.js" */
/** @import { Graph } from "./graph.js" */
/** @import { Place } from "./paint.js" */

export class Pointer {
  /**
   * @param {Graph} graph
   * @param {(box: Box) => void} zoom
   */
  constructor(graph, zoom) {
    this.graph = graph;
    this.zoom = zoom;
    this.outline = byId("outline", HTMLElement);
    /** @type {Box | null} */
    this.box = null;
    this.byKeys = false;
    const { canvas, viewport } = graph;
    canvas.addEventListener("mousemove", (event) => this.point(graph.placeAt(event), event));
    canvas.addEventListener("mouseleave", () => this.clear());
    canvas.addEventListener("click", (event) => zoom(graph.placeAt(event)?.box ?? graph.zoomed));
    viewport.addEventListener("blur", () => this.clear());
    viewport.addEventListener("scroll", () => {
      graph.draw();
      this.point(this.byKeys ? graph.placeOf(this.box) : undefined);
    });
  }

  clear() {
    this.box = null;
    this.graph.canvas.style.cursor = "";
    this.outline.hidden = true;
    hideTooltip();
  }

  /**
   * @private
   * @param {Place | undefined} place
   * @param {MouseEvent} [mouse]
   */
  point(place, mouse) {
    if (!place) {
      this.clear();
      return;
    }
    const { box, x, width } = place;
    const { left, top } = this.graph.sheet.getBoundingClientRect();
    const y = box.depth * ROW;
    this.box = box;
    this.byKeys = !mouse;
    this.graph.canvas.style.cursor = "pointer";
    this.outline.style.cssText = `left: ${x}px; top: ${y}px; width: ${Math.max(1, width - 1)}px; height: ${ROW - 1}px`;
    this.outline.hidden = false;
    const corner = { clientX: left + x + Math.min(width / 2, 240), clientY: top + y + ROW / 2 };
    showTooltip(this.graph.tree, box, mouse ?? corner);
  }

  /**
   * @private
   * @param {Place | undefined} place
   */
  moveTo(place) {
    if (place) {
      this.graph.reveal(place.box);
      this.point(place);
    }
  }

  /**
   * Goes through the matches that are wide enough to see, widest first.
   * @param {number} step 1 or -1
   * @returns {boolean} whether there are any
   */
  nextMatch(step) {
    const { rows, matches } = this.graph;
    const found = rows.flat().filter(({ box }) => matches?.[box.method]).sort((a, b) => b.width - a.width);
    const at = found.findIndex(({ box }) => box === this.box);
    this.moveTo(found.at(at < 0 ? Math.min(0, step) : (at + step) % found.length));
    return found.length > 0;
  }

  /**
   * @param {string} key
   * @returns {boolean} whether the key means something here
   */
  press(key) {
    const { graph } = this;
    const box = this.box ?? graph.zoomed;
    const row = graph.rows[box.depth];
    const at = row.findIndex((place) => place.box === box);
    if (key === "ArrowUp") {
      this.moveTo(graph.placeOf(box.parent ?? box));
    } else if (key === "ArrowDown") {
      const children = graph.rows.at(box.depth + 1)?.filter((place) => place.box.parent === box);
      this.moveTo(children?.sort((a, b) => b.width - a.width)[0]);
    } else if (key === "ArrowLeft" || key === "ArrowRight") {
      this.moveTo(row[at + (key === "ArrowLeft" ? -1 : 1)] ?? row[at]);
    } else if (key === "Enter") {
      this.zoom(box);
      this.moveTo(graph.placeOf(box));
    } else {
      return false;
    }
    return true;
  }
}
