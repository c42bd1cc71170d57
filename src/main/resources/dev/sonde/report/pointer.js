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
    canvas.addEventListener("mouseleave", () => this.byKeys || this.clear());
    canvas.addEventListener("click", (event) => zoom(graph.placeAt(event)?.box ?? graph.zoomed));
    viewport.addEventListener("blur", hideTooltip);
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
    const y = box.depth * ROW;
    this.box = box;
    this.byKeys = !mouse;
    this.graph.canvas.style.cursor = "pointer";
    this.outline.style.cssText = `left: ${x}px; top: ${y}px; width: ${Math.max(1, width - 1)}px; height: ${ROW - 1}px`;
    this.outline.hidden = false;
    showTooltip(this.graph.tree, box, mouse ?? this.corner(place));
  }

  /**
   * The point of the window at which to speak of a box.
   * @param {Place} place
   */
  corner({ box, x, width }) {
    const { left, top } = this.graph.sheet.getBoundingClientRect();
    return { clientX: left + x + Math.min(width / 2, 240), clientY: top + (box.depth + 0.5) * ROW };
  }

  /** @param {Place | undefined} place */
  moveTo(place) {
    if (place) {
      this.graph.reveal(place.box);
      this.point(place);
    }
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
