// The part of the page that is about spans: the choice of a name, its histogram, its slowest, and one span's timeline.
import { byId, element } from "./dom.js";
import { ANY_DURATION } from "./durations.js";
import { Histogram } from "./histogram.js";
import { SlowestList } from "./slowest.js";
import { SpanLine } from "./spanline.js";
import { clipped, grouped } from "./units.js";
import { PLAIN } from "./view.js";

/** @import { Calls } from "./calls.js" */
/** @import { DurationRange } from "./durations.js" */
/** @import { Spans } from "./spans.js" */
/** @import { View } from "./view.js" */

export class SpanPanel {
  /**
   * @param {Calls} calls
   * @param {Spans} spans
   * @param {number} zero the time at which the timeline starts
   * @param {(change: Partial<View>, run?: string) => void} take
   */
  constructor(calls, spans, zero, take) {
    this.spans = spans;
    this.take = take;
    this.view = PLAIN;
    byId("spans", HTMLElement).hidden = false;
    byId("span-keys", HTMLElement).hidden = false;
    this.names = byId("span-name", HTMLSelectElement);
    this.names.append(...spans.all.map(({ name, count, open }) =>
      element("option", `${clipped(name, 80)} (${grouped(count + open.length)})`)));
    this.names.addEventListener("change", () =>
      take({ span: spans.all[this.names.selectedIndex].name, durations: null, spanId: "" }));
    this.histogram = new Histogram(spans.all[0], (range, run) => this.pick(range, run));
    this.slowest = new SlowestList(zero, (id) => take({ spanId: id === this.view.spanId ? "" : id }));
    this.line = new SpanLine(calls, spans, zero, (spanId) => take({ spanId }));
    this.shortcuts = [
      { control: byId("all-spans", HTMLButtonElement), range: () => ANY_DURATION },
      { control: byId("slowest-spans", HTMLButtonElement), range: () => this.slowestPercent() },
    ];
    for (const { control, range } of this.shortcuts) {
      control.addEventListener("click", () =>
        this.pick(this.isPicked(range()) && !this.view.spanId ? null : range(), ""));
    }
  }

  /** @private */
  slowestPercent() {
    return { from: this.spans.named(this.view).leastOfSlowest(0.01), to: Infinity };
  }

  /**
   * @private
   * @param {DurationRange} range
   */
  isPicked({ from, to }) {
    return this.view.durations?.from === from && this.view.durations.to === to;
  }

  /**
   * It writes the name too, since another profile may start on another.
   * @private
   * @param {DurationRange | null} durations
   * @param {string} run
   */
  pick(durations, run) {
    this.take({ span: this.spans.named(this.view).name, durations, spanId: "" }, run);
  }

  /** @param {View} view */
  show(view) {
    this.view = view;
    const named = this.spans.named(view);
    this.names.selectedIndex = this.spans.all.indexOf(named);
    this.names.classList.toggle("active", view.durations !== null);
    byId("slowest-spans", HTMLButtonElement).disabled = named.count === 0;
    for (const { control, range } of this.shortcuts) {
      control.setAttribute("aria-pressed", String(!control.disabled && this.isPicked(range())));
    }
    this.histogram.show(named, view.durations);
    this.slowest.show(named, view.durations, view.spanId);
    this.line.show(this.spans.byId.get(view.spanId));
  }
}
