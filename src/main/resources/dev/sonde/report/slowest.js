// Lists the slowest spans in the picked range, for the reader to choose one.
import { button, byId, element } from "./dom.js";
import { ANY_DURATION, lasts } from "./durations.js";
import { spanLabels } from "./rows.js";
import { amount, clipped, moment } from "./units.js";

/** @import { DurationRange, Durations } from "./durations.js" */
/** @import { Span } from "./rows.js" */

const MAX_LISTED = 100;

/**
 * A span's duration, its start, and whether it is open with its labels.
 * @param {Span} span
 * @param {number} zero the time at which the timeline starts
 */
export function spanFacts(span, zero) {
  const { duration, start, isOpen } = span;
  // The difference is right to a microsecond.
  const since = Math.round((start - zero) / 1000) * 1000;
  const labels = spanLabels(span).map(([key, value]) => `${clipped(key, 80)}=${clipped(value, 200)}`);
  const rest = element("span", labels.join(" "));
  if (isOpen) {
    rest.prepend(element("em", "still open"), " ");
  }
  const when = since < 0 ? `${moment(-since)} before the start` : `at ${moment(since)}`;
  return [element("b", amount(duration, "time")), element("span", when), rest];
}

export class SlowestList {
  /**
   * @param {number} zero the time at which the timeline starts
   * @param {(id: string) => void} toggle
   */
  constructor(zero, toggle) {
    this.zero = zero;
    this.toggle = toggle;
    this.list = byId("slowest", HTMLElement);
    /** What it lists. While that stays, so do its rows, and with them the focus. */
    this.key = "";
    this.chosen = "";
    /** @type {{ id: string, row: HTMLButtonElement }[]} */
    this.rows = [];
    this.list.addEventListener("keydown", (event) => this.press(event));
  }

  /**
   * @param {Durations} durations
   * @param {DurationRange | null} range
   * @param {string} chosen a span's id
   */
  show(durations, range, chosen) {
    const key = JSON.stringify([durations.name, range]);
    if (key !== this.key) {
      this.key = key;
      this.fill(durations.known.filter((span) => lasts(span, range ?? ANY_DURATION)).slice(0, MAX_LISTED));
    }
    const stop = this.rows.find(({ id }) => id === chosen) ?? this.rows.at(0);
    for (const { id, row } of this.rows) {
      row.setAttribute("aria-pressed", String(id === chosen));
      row.tabIndex = row === stop?.row ? 0 : -1;
    }
    if (chosen !== this.chosen && stop?.id === chosen) {
      stop.row.scrollIntoView({ block: "nearest" });
    }
    this.chosen = chosen;
  }

  /**
   * @private
   * @param {Span[]} spans
   */
  fill(spans) {
    this.rows = spans.map((span) => {
      const row = button("", () => this.toggle(span.id));
      row.replaceChildren(...spanFacts(span, this.zero));
      return { id: span.id, row };
    });
    const none = element("p", "No span of such a duration was kept singly.");
    this.list.replaceChildren(...(spans.length > 0 ? this.rows.map(({ row }) => row) : [none]));
    this.list.scrollTop = 0;
  }

  /**
   * @private
   * @param {KeyboardEvent} event
   */
  press(event) {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step) {
      this.rows[this.rows.findIndex(({ row }) => row === event.target) + step]?.row.focus();
      event.preventDefault();
      event.stopPropagation();
    }
  }
}
