// What each thread did for one span from its start to its end, and which spans were nested in it.
import { LANE_STATES, statesOfStacks } from "./activity.js";

/** @import { Calls } from "./calls.js" */
/** @import { Span } from "./rows.js" */
/** @import { Spans } from "./spans.js" */

/**
 * @typedef {object} Stretch steps in a row in which a thread mostly did one thing
 * @property {number} from a step
 * @property {number} to the step after its last
 * @property {number} state an index into LANE_STATES
 * @property {number} method
 * @property {number} weight
 *
 * @typedef {{ title: string, events: number[] }} Worker
 */

export const SPAN_STEPS = 400;

const MAX_WORKERS = 30;

/**
 * For each stack, its innermost own method, or without one its innermost frame that is no type.
 * @param {Calls} calls
 */
function innermostOwn({ size, method, caller, methods }) {
  const found = new Int32Array(size);
  for (let stack = 0; stack < size; stack++) {
    const own = method[stack];
    const above = caller[stack] < 0 ? own : found[caller[stack]];
    found[stack] = !methods.own[own] && (methods.own[above] || methods.list[own].isType) ? above : own;
  }
  return found;
}

export class SpanWork {
  /**
   * @param {Calls} calls
   * @param {Spans} spans
   */
  constructor(calls, spans) {
    this.profile = calls.profiles[0];
    this.spans = spans;
    this.methodOf = innermostOwn(calls).subarray(calls.offsets[0]);
    this.stateOf = statesOfStacks(calls).subarray(calls.offsets[0]);
  }

  /**
   * The threads in the order of their first samples.
   * @param {Span} span
   */
  lanes(span) {
    const { origins, events: { size, link, origin, time } } = this.profile;
    const inside = this.spans.inside((other) => other === span);
    const events = [];
    for (let event = 0; event < size; event++) {
      if (inside[link[event]] === 1) {
        events.push(event);
      }
    }
    /** @type {Map<string, Worker>} */
    const found = new Map();
    for (const event of events.sort((a, b) => time[a] - time[b])) {
      const { threadId, thread = "(none)", isUnnamed } = origins[origin[event]];
      const key = `${threadId} ${thread}`;
      const worker = found.get(key) ?? { title: isUnnamed ? `virtual thread #${threadId}` : thread, events: [] };
      worker.events.push(event);
      found.set(key, worker);
    }
    const workers = [...found.values()];
    const rest = workers.splice(MAX_WORKERS);
    if (rest.length > 0) {
      workers.push({ title: `(${rest.length} more)`, events: rest.flatMap((worker) => worker.events) });
    }
    return workers.map((worker) => ({ thread: worker.title, stretches: this.stretches(span, worker.events) }));
  }

  /**
   * For each step, the weight of each pair of a method and a state. A sample of time stands for the time before it.
   * @private
   * @param {Span} span
   * @param {number[]} events
   */
  steps({ start, duration }, events) {
    const { measure, origins, events: { stack, origin, time, weight, count } } = this.profile;
    /** @type {Map<number, number>[]} */
    const steps = Array.from({ length: SPAN_STEPS }, () => new Map());
    const stepAt = (/** @type {number} */ nanos) => Math.round(((nanos - start) / Math.max(1, duration)) * SPAN_STEPS);
    for (const event of events) {
      const lasted = measure === "time" ? weight[event] : 0;
      // Merged samples have the time of their first.
      const begin = time[event] - lasted / Math.max(1, count[event]);
      const from = Math.max(0, Math.min(stepAt(begin), SPAN_STEPS - 1));
      const to = Math.max(from + 1, Math.min(stepAt(begin + lasted), SPAN_STEPS));
      const state = this.stateOf[stack[event]] || Math.max(0, LANE_STATES.indexOf(origins[origin[event]].state));
      const key = this.methodOf[stack[event]] * LANE_STATES.length + state;
      for (let step = from; step < to; step++) {
        steps[step].set(key, (steps[step].get(key) ?? 0) + weight[event] / (to - from));
      }
    }
    return steps;
  }

  /**
   * @private
   * @param {Span} span
   * @param {number[]} events
   */
  stretches(span, events) {
    /** @type {Stretch[]} */
    const stretches = [];
    this.steps(span, events).forEach((weights, step) => {
      if (weights.size > 0) {
        const [key, weight] = [...weights].reduce((a, b) => (b[1] > a[1] ? b : a));
        const [method, state] = [Math.floor(key / LANE_STATES.length), key % LANE_STATES.length];
        const last = stretches.at(-1);
        if (last?.to === step && last.method === method && last.state === state) {
          last.to++;
          last.weight += weight;
        } else {
          stretches.push({ from: step, to: step + 1, state, method, weight });
        }
      }
    });
    return stretches;
  }

  /**
   * The spans that share a sample with it and began within it, the slowest first.
   * @param {Span} span
   */
  nested(span) {
    /** @type {Set<Span>} */
    const found = new Set();
    for (const together of this.spans.spansOf) {
      const place = together.indexOf(span);
      if (place >= 0) {
        together.filter(({ id, start }, at) => id && (start === span.start ? at > place : start > span.start))
          .forEach((other) => found.add(other));
      }
    }
    return [...found].sort((a, b) => b.duration - a.duration);
  }
}
