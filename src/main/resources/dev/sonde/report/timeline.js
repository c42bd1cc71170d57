// The samples and the collector's pauses over time, and the range that the reader picks from it.
import { blank, byId, element, swatch } from "./dom.js";
import { Picker } from "./picker.js";
import { roundStep } from "./times.js";
import { moment } from "./units.js";

/** @import { Brush } from "./dom.js" */
/** @import { Range, Times } from "./times.js" */

const BARS = 36;
const AXIS = 18;
const PAUSE_MARK = 4;
const TICK_GAP = 90;

export class Timeline {
  /**
   * @param {Times} times
   * @param {Float64Array} all the weight in each bin, without filters
   * @param {number[]} pauses for each bin, the part of it that was a pause
   * @param {(range: Range | null, run: string) => void} pick
   */
  constructor(times, all, pauses, pick) {
    this.times = times;
    this.all = all;
    this.filtered = all;
    this.pauses = pauses;
    /** Draws what shares the axis. */
    this.drawOthers = () => {};
    /** @type {Range | null} */
    this.range = null;
    const canvas = (this.canvas = byId("timeline", HTMLCanvasElement));
    byId("time", HTMLElement).hidden = false;
    byId("axis", HTMLElement).textContent = times.live ? "Age" : "Time";
    if (pauses.some(Boolean)) {
      byId("states", HTMLElement).append(element("li", swatch("gc-pause"), "GC pause"));
    }
    this.picker = new Picker(canvas, {
      bins: () => times.bins,
      range: () => this.range,
      preview: (range) => this.show(this.filtered, range),
      pick,
    });
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  /**
   * @param {HTMLCanvasElement} canvas one that is as wide as the timeline, and below it
   * @param {() => void} draw
   */
  alsoDragOn(canvas, draw) {
    canvas.addEventListener("mousedown", (event) => this.picker.startDrag(event));
    this.drawOthers = draw;
  }

  /**
   * @param {Float64Array} filtered
   * @param {Range | null} range
   */
  show(filtered, range) {
    this.filtered = filtered;
    this.range = range;
    this.draw();
  }

  draw() {
    const { times, range } = this;
    byId("range", HTMLElement).textContent = range ? times.describe(range) : "Drag to pick a range";
    const width = this.canvas.clientWidth;
    const brush = blank(this.canvas, width, BARS + AXIS);
    const { context, dip } = brush;
    const each = width / times.bins;
    const scale = (BARS - PAUSE_MARK - 2) / Math.max(...this.all);
    /** @type {(bin: number, weight: number) => void} */
    const bar = (bin, weight) => {
      const height = weight > 0 ? Math.max(1, weight * scale) : 0;
      const left = Math.round(bin * each);
      context.fillRect(left, BARS - height, Math.round((bin + 1) * each) - left - (each >= 4 ? 1 : 0), height);
    };
    for (let bin = 0; bin < times.bins; bin++) {
      dip("rule");
      bar(bin, this.all[bin]);
      dip("accent", !range || (bin >= range.from && bin < range.to) ? 0.8 : 0.25);
      bar(bin, this.filtered[bin]);
      if (this.pauses[bin] > 0) {
        dip("gc-pause", 0.4 + 0.6 * this.pauses[bin]);
        context.fillRect(Math.round(bin * each), 0, Math.round((bin + 1) * each) - Math.round(bin * each), PAUSE_MARK);
      }
    }
    if (range) {
      dip("accent", 0.12);
      context.fillRect(range.from * each, 0, (range.to - range.from) * each, BARS);
      dip("accent");
      [range.from, range.to].forEach((edge) => context.fillRect(Math.round(edge * each) - 1, 0, 2, BARS));
    }
    this.drawAxis(brush, width);
    this.drawOthers();
  }

  /**
   * @private
   * @param {Brush} brush
   * @param {number} width
   */
  drawAxis({ context, dip }, width) {
    const { bins, step, live } = this.times;
    const span = bins * step;
    const tick = roundStep((span * TICK_GAP) / Math.max(width, TICK_GAP));
    dip("rule");
    context.fillRect(0, BARS, width, 1);
    dip("quiet");
    context.textAlign = live ? "right" : "left";
    for (let time = 0; (time / span) * width < width - TICK_GAP / 2; time += tick) {
      const x = Math.round(live ? width - 1 - (time / span) * width : (time / span) * width);
      context.fillRect(x, BARS, 1, 5);
      context.fillText(moment(time), x + (live ? -3 : 4), BARS + AXIS / 2 + 2);
    }
  }
}
