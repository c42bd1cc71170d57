// Draws a tree from the top down. Browsers leave a very tall canvas blank, so the canvas is only as tall as the
// viewport, and sticks to it while a sheet of the graph's full height scrolls by.
import { blank, byId } from "./dom.js";
import { paint, paintCrowd, ROW } from "./paint.js";

/** @import { Box, Tree } from "./tree.js" */
/** @import { Place } from "./paint.js" */

const NARROWEST_BOX = 0.5;

export class Graph {
  /** @param {Tree} tree */
  constructor(tree) {
    this.viewport = byId("viewport", HTMLElement);
    this.sheet = byId("sheet", HTMLElement);
    this.canvas = byId("graph", HTMLCanvasElement);
    this.tree = tree;
    /** The box that fills the width. */
    this.zoomed = tree.root;
    /** For each method, whether the search found it. @type {boolean[] | null} */
    this.matches = null;
    /** The boxes that are wide enough to see, by depth and from the left. @type {Place[][]} */
    this.rows = [];
    /** Runs of narrower ones. Left blank, they would pass for their parent's own weight. @type {Place[][]} */
    this.crowds = [];
    this.width = 0;
    new ResizeObserver(() => !this.viewport.hidden && this.layOut()).observe(this.viewport);
  }

  /** Places the boxes anew, as is needed after a zoom or a change of size. */
  layOut() {
    const width = (this.width = this.sheet.clientWidth);
    this.rows = [];
    for (let /** @type {Box | null} */ box = this.zoomed; box; box = box.parent) {
      this.rows.push([{ box, x: 0, width }]);
    }
    this.rows.reverse();
    this.crowds = this.rows.map(() => []);
    for (let row = this.rows[this.zoomed.depth]; row.length > 0; ) {
      row = this.placeBelow(row, width / this.zoomed.width);
    }
    this.sheet.style.height = `${this.rows.length * ROW}px`;
    this.draw();
  }

  /**
   * @private
   * @param {Place[]} parents
   * @param {number} scale
   */
  placeBelow(parents, scale) {
    /** @type {Place[]} */
    const row = [];
    /** @type {Place[]} */
    const crowds = [];
    for (const parent of parents) {
      let { x } = parent;
      let crowded = false;
      for (const box of this.tree.children(parent.box)) {
        const width = box.width * scale;
        if (width < NARROWEST_BOX && crowded) {
          crowds[crowds.length - 1].width += width;
        } else {
          (width < NARROWEST_BOX ? crowds : row).push({ box, x, width });
        }
        crowded = width < NARROWEST_BOX;
        x += width;
      }
    }
    if (row.length + crowds.length > 0) {
      this.rows.push(row);
      this.crowds.push(crowds);
    }
    return row;
  }

  draw() {
    const height = Math.min(this.viewport.clientHeight, this.rows.length * ROW);
    const top = this.viewport.scrollTop;
    const brush = blank(this.canvas, this.width, height);
    brush.context.translate(0, -top);
    for (let depth = Math.floor(top / ROW); depth < Math.min((top + height) / ROW, this.rows.length); depth++) {
      this.crowds[depth].forEach((crowd) => paintCrowd(brush, crowd, this.matches !== null));
      for (const place of this.rows[depth]) {
        const matched = this.matches?.[place.box.method] ?? false;
        paint(brush, this.tree, place, matched, !matched && (this.matches !== null || depth < this.zoomed.depth));
      }
    }
  }

  /**
   * The box under a point of the window.
   * @param {{ clientX: number, clientY: number }} point
   */
  placeAt({ clientX, clientY }) {
    const { left, top } = this.sheet.getBoundingClientRect();
    const across = clientX - left;
    /** @type {Place[] | undefined} */
    const row = this.rows[Math.floor((clientY - top) / ROW)];
    return row?.find(({ x, width }) => across >= x && across < x + width);
  }

  /** @param {Box | null | undefined} box */
  placeOf(box) {
    return box ? this.rows.at(box.depth)?.find((place) => place.box === box) : undefined;
  }

  /**
   * Scrolls until a box is in view, with room for some rows below it.
   * @param {Box} box
   */
  reveal({ depth }, below = 1) {
    const { viewport } = this;
    const lowest = (depth + 1 + below) * ROW - viewport.clientHeight;
    viewport.scrollTop = Math.min(Math.max(viewport.scrollTop, lowest), Math.max(0, depth - 1) * ROW);
    this.draw();
  }
}
