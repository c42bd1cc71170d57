// A profile's spans by name and by id, and which samples lie inside those that a view picks.
import { Durations, lasts } from "./durations.js";

/** @import { Rows, Span } from "./rows.js" */
/** @import { View } from "./view.js" */

export class Spans {
  /**
   * Null if there are none.
   * @param {Rows} rows
   */
  static of(rows) {
    return rows.durations.size > 0 || rows.spans.some(({ id }) => id) ? new Spans(rows) : null;
  }

  /** @param {Rows} rows */
  constructor({ durations, spans, spansOf }) {
    this.spansOf = spansOf;
    /** @type {Map<string, Span>} */
    this.byId = new Map();
    /** @type {Map<string, Span[]>} */
    const known = new Map([...durations.keys()].map((name) => [name, []]));
    for (const span of spans.filter(({ id }) => id)) {
      // The spans of merged profiles may share an id.
      while (this.byId.has(span.id)) {
        span.id += "'";
      }
      this.byId.set(span.id, span);
      const own = known.get(span.name) ?? [];
      own.push(span);
      known.set(span.name, own);
    }
    /** The name whose closed spans took the most time comes first. */
    this.all = [...known].map(([name, own]) => new Durations(name, durations.get(name) ?? [], own))
      .sort((a, b) => b.total - a.total || (a.name < b.name ? -1 : 1));
    this.byName = new Map(this.all.map((each) => [each.name, each]));
  }

  /**
   * Those of the name that a view's histogram shows.
   * @param {View} view
   */
  named({ span }) {
    return (span === null ? undefined : this.byName.get(span)) ?? this.all[0];
  }

  /**
   * For each of the profile's links, whether its samples pass. Null if the view picks no spans.
   * @param {View} view
   */
  picked(view) {
    const { durations } = view;
    const chosen = this.byId.get(view.spanId);
    const { name } = this.named(view);
    if (chosen) {
      return this.inside((span) => span === chosen);
    }
    return durations && this.inside((span) => span.name === name && lasts(span, durations));
  }

  /**
   * For each of the profile's links, whether it names at least one such span.
   * @param {(span: Span) => boolean} isWanted
   */
  inside(isWanted) {
    const { spansOf } = this;
    const passes = new Uint8Array(spansOf.length);
    for (let link = 0; link < spansOf.length; link++) {
      passes[link] = spansOf[link].some(isWanted) ? 1 : 0;
    }
    return passes;
  }
}
