// A lane for each thread under the timeline, coloured by the thread's states.
import { LANE_STATES } from "./activity.js";
import { blank, button, byId, element, swatch } from "./dom.js";
import { hideTooltip, showFacts } from "./tooltip.js";
import { amount, clipped } from "./units.js";

/** @import { Lane } from "./activity.js" */
/** @import { Filters } from "./filters.js" */
/** @import { Profile } from "./profile.js" */
/** @import { Timeline } from "./timeline.js" */
/** @import { View } from "./view.js" */

const LANE = 16;

/** @param {string} state */
export function stateColour(state) {
  return state.toLowerCase().replaceAll(" ", "-");
}

/**
 * The weight of each state in a bin.
 * @param {Lane} lane
 * @param {number} bin
 */
function cellOf({ cells }, bin) {
  return cells.subarray(bin * LANE_STATES.length, (bin + 1) * LANE_STATES.length);
}

export class Lanes {
  /**
   * @param {Profile} profile
   * @param {Lane[]} lanes
   * @param {Timeline} timeline
   * @param {Filters} filters
   * @param {(id: string) => void} toggle a choice of the filters
   */
  constructor(profile, lanes, timeline, filters, toggle) {
    this.profile = profile;
    this.lanes = lanes;
    this.timeline = timeline;
    this.filters = filters;
    this.scroller = byId("threads", HTMLElement);
    this.canvas = byId("lanes", HTMLCanvasElement);
    this.sums = lanes.map((lane) =>
      Array.from({ length: timeline.times.bins }, (_, bin) => cellOf(lane, bin).reduce((a, b) => a + b)));
    /** The weight that fills a bin of a lane. */
    this.full = profile.measure !== "time" ? Math.max(...this.sums.map((sums) => Math.max(...sums))) : timeline.times.step;
    /** For each lane, whether the filters leave any of it. */
    this.admitted = lanes.map(() => true);
    /** The spans' test that was last shown, and for each lane and bin whether a sample passes it.
     * @type {{ test: Uint8Array, bins: Uint8Array[] } | null} */
    this.inSpans = null;
    this.names = lanes.map(({ title }) => {
      const name = button(clipped(title, 80), () => toggle(`thread:${title}`));
      name.title = clipped(title);
      name.disabled = !filters.choices.has(`thread:${title}`);
      // The list of threads does the same by keys.
      name.tabIndex = -1;
      return name;
    });
    byId("lane-names", HTMLElement).append(...this.names);
    byId("show-lanes", HTMLElement).hidden = false;
    const present = LANE_STATES.filter((_, state) =>
      lanes.some(({ cells }) => cells.some((weight, at) => weight > 0 && at % LANE_STATES.length === state)));
    byId("states", HTMLElement)
      .replaceChildren(...present.map((state) => element("li", swatch(stateColour(state)), state)));
    timeline.alsoDragOn(this.canvas, () => this.draw());
    this.canvas.addEventListener("mousemove", (event) => this.explain(event));
    this.canvas.addEventListener("mouseleave", hideTooltip);
  }

  /**
   * @param {View} view
   * @param {Uint8Array | null} inSpans for each of the profile's links, whether it passes
   */
  show({ lanes: shown, filters: chosen }, inSpans) {
    if (inSpans !== this.inSpans?.test) {
      this.inSpans = inSpans && { test: inSpans, bins: this.binsInSpans(inSpans) };
    }
    const admits = this.filters.test(chosen);
    this.admitted = this.lanes.map(({ origins }) => origins.some((at) => admits(this.profile.origins[at])));
    this.names.forEach((name, at) =>
      name.setAttribute("aria-pressed", String(chosen.includes(`thread:${this.lanes[at].title}`))));
    this.scroller.hidden = !shown;
    byId("show-lanes", HTMLElement).setAttribute("aria-pressed", String(shown));
  }

  /**
   * @private
   * @param {Uint8Array} inSpans
   */
  binsInSpans(inSpans) {
    const { origins, events: { size, link, origin } } = this.profile;
    const { bins, binOf } = this.timeline.times;
    const laneOf = new Int32Array(origins.length);
    this.lanes.forEach((lane, at) => lane.origins.forEach((each) => (laneOf[each] = at)));
    const found = this.lanes.map(() => new Uint8Array(bins));
    for (let event = 0; event < size; event++) {
      if (inSpans[link[event]] === 1 && binOf[event] >= 0) {
        found[laneOf[origin[event]]][binOf[event]] = 1;
      }
    }
    return found;
  }

  /**
   * @private
   * @param {MouseEvent} event
   */
  explain(event) {
    const lane = this.lanes[Math.floor((event.clientY - this.canvas.getBoundingClientRect().top) / LANE)];
    if (lane) {
      const bin = this.timeline.picker.binAt(event);
      const cell = cellOf(lane, bin);
      const facts = LANE_STATES.flatMap((state, at) => (cell[at] > 0
        ? [[element("span", swatch(stateColour(state)), state), amount(cell[at], this.profile.measure)]]
        : []));
      showFacts(`${clipped(lane.title)}, ${this.timeline.times.describe({ from: bin, to: bin + 1 })}`, facts, event);
    }
  }

  /** @private */
  draw() {
    if (this.scroller.hidden) {
      return;
    }
    const { range, times: { bins } } = this.timeline;
    const width = this.canvas.clientWidth;
    const { context, dip } = blank(this.canvas, width, this.lanes.length * LANE);
    const colours = LANE_STATES.map(stateColour);
    this.lanes.forEach((lane, at) => {
      const bottom = (at + 1) * LANE - 2;
      for (let bin = 0; bin < bins; bin++) {
        const left = Math.round((bin * width) / bins);
        const across = Math.round(((bin + 1) * width) / bins) - left;
        const sum = this.sums[at][bin];
        const scale = Math.max(1 / sum, (LANE - 3) / Math.max(sum, this.full));
        const isSelected = this.admitted[at] && this.inSpans?.bins[at][bin] !== 0
          && (!range || (bin >= range.from && bin < range.to));
        for (let state = 0, y = bottom; state < colours.length; state++) {
          const height = lane.cells[bin * colours.length + state] * scale;
          if (height > 0) {
            dip(colours[state], isSelected ? 1 : 0.3);
            context.fillRect(left, (y -= height), across, height);
          }
        }
      }
    });
  }
}
