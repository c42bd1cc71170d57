// The histogram of one name's durations, and the range that the reader picks from it. Both scales are logarithmic.
import { Bars } from "./bars.js";
import { blank, byId } from "./dom.js";
import { describeDurations } from "./durations.js";
import { Picker } from "./picker.js";
import { hideTooltip, showFacts } from "./tooltip.js";
import { amount, counted, grouped } from "./units.js";

/** @import { Brush } from "./dom.js" */
/** @import { DurationRange, Durations } from "./durations.js" */

const HISTOGRAM_TOP = 15;
const HISTOGRAM_BASE = 72;
const HISTOGRAM_HEIGHT = 90;
const DURATION_TICK_GAP = 52;

/**
 * Such as "200 ms or more: about 740 of 74,000 spans".
 * @param {Durations} durations
 * @param {DurationRange | null} range
 */
function histogramCaption(durations, range) {
  const all = counted(durations.count, "span");
  const open = durations.open.length > 0 ? `, and ${durations.open.length} still open` : "";
  if (!range) {
    return `${all}${open}. Drag to pick durations`;
  }
  const { count, isExact } = durations.closedIn(range);
  return `${describeDurations(range)}: ${isExact ? "" : "about "}${grouped(count)} of ${all}`;
}

export class Histogram {
  /**
   * @param {Durations} durations
   * @param {(range: DurationRange | null, run: string) => void} pick
   */
  constructor(durations, pick) {
    this.bars = new Bars(durations);
    /** @type {DurationRange | null} */
    this.range = null;
    const canvas = (this.canvas = byId("histogram", HTMLCanvasElement));
    this.picker = new Picker(canvas, {
      bins: () => this.bars.size,
      range: () => this.range && this.bars.covering(this.range),
      preview: (range) => this.show(this.bars.durations, this.bars.durationsOf(range)),
      pick: (range, run) => pick(range && this.bars.durationsOf(range), run),
    });
    canvas.addEventListener("mousemove", (event) => this.explain(event));
    canvas.addEventListener("mouseleave", hideTooltip);
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  /**
   * @param {Durations} durations
   * @param {DurationRange | null} range
   */
  show(durations, range) {
    if (durations !== this.bars.durations) {
      this.bars = new Bars(durations);
    }
    this.range = range;
    byId("durations", HTMLElement).textContent = histogramCaption(durations, range);
    this.draw();
  }

  /**
   * @private
   * @param {MouseEvent} event
   */
  explain(event) {
    const { bars } = this;
    const bar = this.picker.binAt(event);
    const open = bars.open[bar] > 0 ? [["Still open", grouped(bars.open[bar])]] : [];
    const title = describeDurations({ from: bars.at(bar), to: bars.at(bar + 1) });
    showFacts(title, [["Spans", grouped(bars.closed[bar])], ...open], event);
  }

  draw() {
    const { bars, range } = this;
    const width = this.canvas.clientWidth;
    const brush = blank(this.canvas, width, HISTOGRAM_HEIGHT);
    const { context, dip } = brush;
    const each = width / bars.size;
    const picked = range && bars.covering(range);
    const counts = bars.closed.map((closed, bar) => closed + bars.open[bar]);
    const scale = (HISTOGRAM_BASE - HISTOGRAM_TOP) / Math.log1p(Math.max(1, ...counts));
    for (let bar = 0; bar < bars.size; bar++) {
      const left = Math.round(bar * each);
      const across = Math.round((bar + 1) * each) - left - (each >= 4 ? 1 : 0);
      const strength = !picked || (bar >= picked.from && bar < picked.to) ? 0.8 : 0.25;
      const closed = Math.log1p(bars.closed[bar]) * scale;
      dip("accent", strength);
      context.fillRect(left, HISTOGRAM_BASE - closed, across, closed);
      if (bars.open[bar] > 0) {
        const open = Math.max(3, Math.log1p(counts[bar]) * scale - closed);
        dip("warning-edge", strength);
        context.fillRect(left, HISTOGRAM_BASE - closed - open, across, open);
      }
    }
    if (range) {
      const [from, to] = [range.from, range.to].map((nanos) => Math.round(bars.place(nanos) * each));
      dip("accent", 0.12);
      context.fillRect(from, HISTOGRAM_TOP, to - from, HISTOGRAM_BASE - HISTOGRAM_TOP);
      dip("accent");
      [from, to].forEach((x) => context.fillRect(x - 1, HISTOGRAM_TOP, 2, HISTOGRAM_BASE - HISTOGRAM_TOP));
    }
    this.drawAxis(brush, width);
    this.drawQuantiles(brush, width);
  }

  /**
   * @private
   * @param {Brush} brush
   * @param {number} width
   */
  drawAxis({ context, dip }, width) {
    const { bars } = this;
    const [low, high] = [Math.max(1, bars.at(0)), bars.at(bars.size)];
    const decade = width / Math.log10(high / low);
    const factors = decade * Math.log10(2) >= DURATION_TICK_GAP ? [1, 2, 5] : [1];
    dip("rule");
    context.fillRect(0, HISTOGRAM_BASE, width, 1);
    dip("quiet");
    let free = 0;
    for (let power = 1; power < high; power *= 10) {
      for (const nanos of factors.map((factor) => factor * power)) {
        const x = Math.round((bars.place(nanos) / bars.size) * width);
        const text = amount(nanos, "time");
        const end = x + 4 + context.measureText(text).width;
        if (nanos >= low && x >= free && end <= width) {
          context.fillRect(x, HISTOGRAM_BASE, 1, 5);
          context.fillText(text, x + 4, HISTOGRAM_BASE + 11);
          free = end + 6;
        }
      }
    }
  }

  /**
   * The median's words stand to the left of its line and the others to the right, as far as there is room.
   * @private
   * @param {Brush} brush
   * @param {number} width
   */
  drawQuantiles({ context, dip }, width) {
    const { bars } = this;
    if (bars.durations.count === 0) {
      this.canvas.setAttribute("aria-description", "");
      return;
    }
    const [median, tail] = Object.entries({ median: 0.5, p99: 0.01 }).map(([title, fraction]) => {
      const nanos = bars.durations.leastOfSlowest(fraction);
      const text = `${title} ${amount(nanos, "time")}`;
      const x = Math.round((bars.place(nanos) / bars.size) * width);
      return { text, x, room: context.measureText(text).width + 4 };
    });
    const tailLeft = Math.min(Math.max(tail.x, median.room), width - tail.room);
    dip("ink");
    context.fillText(median.text, Math.max(0, Math.min(median.x, tailLeft) - median.room), 6);
    context.fillText(tail.text, tailLeft + 4, 6);
    dip("ink", 0.6);
    [median, tail].forEach(({ x }) => context.fillRect(x, HISTOGRAM_TOP - 3, 1, HISTOGRAM_BASE - HISTOGRAM_TOP + 3));
    this.canvas.setAttribute("aria-description", `${median.text}, ${tail.text}`);
  }
}
