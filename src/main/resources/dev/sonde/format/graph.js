// Draws a tree, callers above callees. Browsers leave a very tall canvas blank, so the canvas is only as tall as the
// viewport, and sticks to it while a sheet of the graph's full height scrolls by.
import { ROOT } from "./tree.js";

/** @import { Tree } from "./tree.js" */

const ROW = 20;
const PADDING = 4;
const NARROWEST_BOX = 0.25;
const NARROWEST_LABEL = 24;

/** @typedef {{ box: number, x: number, y: number, width: number, height: number }} Place on the sheet */

export class Graph {
  /**
   * @param {Tree} tree
   * @param {HTMLElement} viewport
   * @param {HTMLElement} sheet
   * @param {HTMLCanvasElement} canvas
   */
  constructor(tree, viewport, sheet, canvas) {
    const context = canvas.getContext("2d");
    if (!context) {
      throw new Error("this browser has no canvas");
    }
    this.tree = tree;
    this.viewport = viewport;
    this.sheet = sheet;
    this.canvas = canvas;
    this.context = context;
    /** The box that fills the width. */
    this.zoomed = ROOT;
    /** For each method, whether the search found it. @type {boolean[] | null} */
    this.matches = null;
    /** The boxes that are wide enough to see, by depth. @type {Place[][]} */
    this.rows = [];
    this.width = 0;
  }

  /** Places the boxes anew, as is needed after a zoom or a change of size. */
  layOut() {
    const { tree, zoomed } = this;
    this.width = this.sheet.clientWidth;
    this.rows = Array.from({ length: tree.depth[zoomed] + 1 }, () => []);
    for (let box = tree.caller[zoomed]; box >= 0; box = tree.caller[box]) {
      this.place(box, 0, this.width);
    }
    const scale = this.width / tree.total[zoomed];
    const pending = [zoomed];
    for (let box = pending.pop(); box !== undefined; box = pending.pop()) {
      if (tree.total[box] * scale >= NARROWEST_BOX) {
        this.place(box, (tree.start[box] - tree.start[zoomed]) * scale, tree.total[box] * scale);
        tree.callees(box).forEach((callee) => pending.push(callee));
      }
    }
    this.sheet.style.height = `${this.rows.length * ROW}px`;
    this.draw();
  }

  /**
   * @private
   * @param {number} box
   * @param {number} x
   * @param {number} width
   */
  place(box, x, width) {
    const depth = this.tree.depth[box];
    (this.rows[depth] ??= []).push({ box, x, y: depth * ROW, width, height: ROW - 1 });
  }

  draw() {
    const { canvas, context } = this;
    const height = Math.min(this.viewport.clientHeight, this.rows.length * ROW);
    canvas.style.width = `${this.width}px`;
    canvas.style.height = `${height}px`;
    canvas.width = Math.round(this.width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);

    const style = getComputedStyle(canvas);
    const top = this.viewport.scrollTop;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.translate(0, -top);
    context.font = `${style.fontSize} ${style.fontFamily}`;
    context.textBaseline = "middle";
    for (const place of this.rows.slice(Math.floor(top / ROW), Math.ceil((top + height) / ROW)).flat()) {
      this.paint(place, style);
    }
  }

  /**
   * @private
   * @param {Place} place
   * @param {CSSStyleDeclaration} style
   */
  paint({ box, x, y, width, height }, style) {
    const { context, tree } = this;
    const matched = this.matches?.[tree.method[box]] ?? false;
    const faded = !matched && (this.matches !== null || tree.depth[box] < tree.depth[this.zoomed]);
    const colour = matched ? "match" : (tree.kinds(box).at(0)?.kind ?? "all");
    context.fillStyle = style.getPropertyValue(`--${colour}`);
    context.globalAlpha = faded ? 0.4 : 1;
    context.beginPath();
    if (width >= 4) {
      context.roundRect(Math.round(x), y, Math.round(x + width) - Math.round(x) - 1, height, 2);
    } else {
      context.rect(x, y, matched ? Math.max(1, width) : width * 0.8, height);
    }
    context.fill();
    if (width >= NARROWEST_LABEL) {
      context.fillStyle = style.color;
      context.globalAlpha = faded ? 0.7 : 1;
      context.fillText(this.label(box, width - 2 * PADDING), x + PADDING, y + ROW / 2);
    }
  }

  /**
   * The full name if it fits, else as much as fits of the name without its package.
   * @private
   * @param {number} box
   * @param {number} room
   */
  label(box, room) {
    const { name, shortName } = this.tree.names(box);
    let text = this.context.measureText(name).width <= room ? name : shortName;
    let length = text.length;
    for (let { width } = this.context.measureText(text); width > room; { width } = this.context.measureText(text)) {
      length = Math.floor((length * room) / width);
      text = length > 0 ? `${shortName.slice(0, length)}\u2026` : "";
    }
    return text;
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
}
