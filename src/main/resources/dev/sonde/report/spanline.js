// One span's own timeline: the spans nested in it, and a lane for each thread that worked for it.
import { LANE_STATES } from "./activity.js";
import { button, byId, element, swatch } from "./dom.js";
import { stateColour } from "./lanes.js";
import { spanLabels } from "./rows.js";
import { spanFacts } from "./slowest.js";
import { SPAN_STEPS, SpanWork } from "./spanwork.js";
import { roundStep } from "./times.js";
import { hideTooltip, showFacts } from "./tooltip.js";
import { amount, clipped, moment } from "./units.js";

/** @import { Calls } from "./calls.js" */
/** @import { Span } from "./rows.js" */
/** @import { Spans } from "./spans.js" */
/** @import { Stretch } from "./spanwork.js" */

const MAX_NESTED = 200;
const MAX_SPAN_TICKS = 5;

/**
 * @param {HTMLElement} block
 * @param {number} from 0 at the span's start, and 1 at its end
 * @param {number} to
 */
function placed(block, from, to) {
  const left = Math.min(from, 1 - 1 / SPAN_STEPS);
  block.style.left = `${100 * left}%`;
  block.style.width = `${100 * (Math.min(to, 1) - left)}%`;
  return block;
}

/**
 * @param {string} title
 * @param {HTMLElement[]} blocks
 */
function track(title, blocks) {
  const name = element("span", clipped(title, 80));
  name.title = clipped(title);
  return element("li", name, element("div", ...blocks));
}

/**
 * Puts spans in rows, within each of which none overlap.
 * @param {Span[]} spans
 */
function packed(spans) {
  /** @type {Span[][]} */
  const rows = [];
  for (const span of [...spans].sort((a, b) => a.start - b.start || b.duration - a.duration)) {
    const row = rows.find((others) => others.every(({ start, duration }) => start + duration <= span.start));
    if (row) {
      row.push(span);
    } else {
      rows.push([span]);
    }
  }
  return rows;
}

/** @param {Span} span */
function spanTicks({ duration }) {
  const tick = roundStep(Math.max(1, duration / MAX_SPAN_TICKS));
  const ticks = [];
  for (let nanos = 0; nanos < 0.9 * duration; nanos += tick) {
    ticks.push(placed(element("small", moment(nanos)), nanos / duration, (nanos + tick) / duration));
  }
  return ticks;
}

export class SpanLine {
  /**
   * @param {Calls} calls
   * @param {Spans} spans
   * @param {number} zero the time at which the profile's timeline starts
   * @param {(id: string) => void} choose
   */
  constructor(calls, spans, zero, choose) {
    this.calls = calls;
    this.spans = spans;
    this.zero = zero;
    this.choose = choose;
    /** Made on first use, since it takes a pass over all stacks. @type {SpanWork | undefined} */
    this.work = undefined;
    /** @type {Span | undefined} */
    this.span = undefined;
    byId("close-span", HTMLElement).addEventListener("click", () => choose(""));
  }

  /** @param {Span | undefined} span */
  show(span) {
    byId("one-span", HTMLElement).hidden = !span;
    if (span !== this.span) {
      this.span = span;
      hideTooltip();
      if (span) {
        this.fill(span);
      }
    }
  }

  /**
   * @private
   * @param {Span} span
   */
  fill(span) {
    const work = (this.work ??= new SpanWork(this.calls, this.spans));
    const lanes = work.lanes(span);
    const nested = work.nested(span);
    const title = nested.length > MAX_NESTED ? `${MAX_NESTED} of ${nested.length} spans` : "Nested spans";
    const states = LANE_STATES
      .filter((_, at) => lanes.some(({ stretches }) => stretches.some(({ state }) => state === at)));
    byId("span-facts", HTMLElement).replaceChildren(element("b", clipped(span.name)), ...spanFacts(span, this.zero));
    byId("span-states", HTMLElement)
      .replaceChildren(...states.map((state) => element("li", swatch(stateColour(state)), state)));
    byId("span-axis", HTMLElement).replaceChildren(track("", spanTicks(span)));
    byId("span-lanes", HTMLElement).replaceChildren(
      ...lanes.map(({ thread, stretches }) =>
        track(thread, stretches.map((each) => this.stretchBlock(span, thread, each)))),
      ...packed(nested.slice(0, MAX_NESTED))
        .map((row, at) => track(at === 0 ? title : "", row.map((inner) => this.nestedBlock(span, inner)))),
      ...(lanes.length === 0 ? [element("li", "No sample fell in this span.")] : []),
    );
  }

  /**
   * @private
   * @param {Span} span
   * @param {string} thread
   * @param {Stretch} stretch
   */
  stretchBlock({ duration }, thread, { from, to, state, method, weight }) {
    const { name, shortName } = this.calls.methods.list[method];
    const colour = stateColour(LANE_STATES[state]);
    const block = element("span", clipped(shortName, 80));
    block.style.setProperty("--state", `var(--${colour})`);
    const [begin, end] = [from, to].map((step) => moment((step / SPAN_STEPS) * duration));
    this.explain(block, clipped(name), () => [
      ["Thread", clipped(thread)],
      ["State", element("span", swatch(colour), LANE_STATES[state])],
      ["When", `${begin} to ${end}`],
      ["Sampled", amount(weight, this.calls.profiles[0].measure)],
    ]);
    return placed(block, from / SPAN_STEPS, to / SPAN_STEPS);
  }

  /**
   * @private
   * @param {Span} span
   * @param {Span} inner
   */
  nestedBlock(span, inner) {
    const took = `${amount(inner.duration, "time")}${inner.isOpen ? ", still open" : ""}`;
    const block = button(`${clipped(inner.name, 80)} ${took}`, () => this.choose(inner.id));
    const since = inner.start - span.start;
    this.explain(block, clipped(inner.name), () => [
      ["Duration", took],
      ["Start", moment(since)],
      ...spanLabels(inner).map(([key, value]) => [clipped(key, 80), clipped(value)]),
    ]);
    return placed(block, since / span.duration, (since + inner.duration) / span.duration);
  }

  /**
   * @private
   * @param {HTMLElement} block
   * @param {string} title
   * @param {() => (Node | string)[][]} rows
   */
  explain(block, title, rows) {
    block.addEventListener("mousemove", (event) => showFacts(title, rows(), event));
    block.addEventListener("mouseleave", hideTooltip);
  }
}
