// Lets the reader pick a range of a canvas's bins, by dragging or by keys.

/** @import { Range } from "./times.js" */

/**
 * @typedef {object} Pickable
 * @property {() => number} bins
 * @property {() => Range | null} range the one that is picked
 * @property {(range: Range) => void} preview is told of each move of a drag
 * @property {(range: Range | null, run: string) => void} pick
 */

export class Picker {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Pickable} owner
   */
  constructor(canvas, owner) {
    this.canvas = canvas;
    this.owner = owner;
    /** The bin where a drag began. @type {number | null} */
    this.anchor = null;
    canvas.addEventListener("mousedown", (event) => this.startDrag(event));
    addEventListener("mousemove", (event) => this.drag(event));
    addEventListener("mouseup", () => {
      if (this.anchor !== null) {
        this.anchor = null;
        owner.pick(owner.range(), "");
      }
    });
    canvas.addEventListener("keydown", (event) => this.press(event));
  }

  /** @param {MouseEvent} event */
  startDrag(event) {
    if (event.button === 0) {
      this.anchor = this.binAt(event);
      this.drag(event);
    }
  }

  /** @param {MouseEvent} event */
  binAt({ clientX }) {
    const { left, width } = this.canvas.getBoundingClientRect();
    const bins = this.owner.bins();
    return Math.max(0, Math.min(Math.floor(((clientX - left) / width) * bins), bins - 1));
  }

  /**
   * @private
   * @param {MouseEvent} event
   */
  drag(event) {
    if (this.anchor !== null) {
      const bin = this.binAt(event);
      this.owner.preview({ from: Math.min(bin, this.anchor), to: Math.max(bin, this.anchor) + 1 });
    }
  }

  /**
   * @private
   * @param {KeyboardEvent} event
   */
  press(event) {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const { pick } = this.owner;
    const bins = this.owner.bins();
    const range = this.owner.range();
    const step = Math.ceil(bins / 20);
    if (event.key === "Escape" && range) {
      pick(null, "");
    } else if (!direction || event.altKey || event.ctrlKey || event.metaKey) {
      return;
    } else if (!range) {
      pick(direction > 0 ? { from: 0, to: step } : { from: bins - step, to: bins }, "");
    } else if (event.shiftKey) {
      const { from, to } = range;
      pick({ from, to: Math.max(from + 1, Math.min(to + direction * step, bins)) }, this.canvas.id);
    } else {
      const { from, to } = range;
      const shift = Math.max(-from, Math.min(direction * step, bins - to));
      pick({ from: from + shift, to: to + shift }, this.canvas.id);
    }
    event.preventDefault();
    event.stopPropagation();
  }
}
