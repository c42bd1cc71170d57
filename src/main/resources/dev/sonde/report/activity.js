// What each thread did in each bin of the timeline, and when the collector paused the program.

/** @import { Calls } from "./calls.js" */
/** @import { Times } from "./times.js" */

/**
 * @typedef {object} Lane
 * @property {string} title
 * @property {number[]} origins
 * @property {Float64Array} cells the weight for each bin, and within it for each of LANE_STATES
 */

/** The last three are told by a stack, and the others by the thread's state. */
export const LANE_STATES = [
  "runnable", "blocked", "waiting", "timed waiting", "GC pause", "safepoint", "waiting for CPU",
];

const GC_PAUSE = LANE_STATES.indexOf("GC pause");
const MAX_LANES = 200;

/** HotSpot's operations that stop the program to collect, and the threads that do their work. */
const PAUSE_OPERATION =
  /^VM_(G1|GC_|Gen|Parallel|Serial|CollectFor|Z(Mark|Relocate)|Shenandoah(Init|Final|Full|Degen))/;
const PAUSE_THREAD = /^GC Thread#\d+$/;

/**
 * For each stack, the state that it tells of, or 0.
 * @param {Calls} calls
 */
export function statesOfStacks({ methods, size, method, caller }) {
  const told = Uint8Array.from(methods.list, ({ name }) => (PAUSE_OPERATION.test(name)
    ? GC_PAUSE
    : Math.max(0, LANE_STATES.findIndex((state, at) => at >= GC_PAUSE && name === `[${state}]`))));
  const states = new Uint8Array(size);
  if (told.some(Boolean)) {
    for (let stack = 0; stack < size; stack++) {
      states[stack] = told[method[stack]] || (caller[stack] < 0 ? 0 : states[caller[stack]]);
    }
  }
  return states;
}

/**
 * For each origin, whether it ran own code.
 * @param {Calls} calls
 */
function runsOwnCode(calls) {
  const { origins, events: { size, stack, origin } } = calls.profiles[0];
  const holds = calls.holding(calls.methods.own).subarray(calls.offsets[0]);
  const runs = new Uint8Array(origins.length);
  for (let event = 0; event < size; event++) {
    runs[origin[event]] |= holds[stack[event]];
  }
  return runs;
}

/**
 * The origins of each thread: first the threads that ran own code, and among equals the busiest.
 * @param {Calls} calls
 */
function threadsInOrder(calls) {
  const { origins, events: { originWeights } } = calls.profiles[0];
  const runs = runsOwnCode(calls);
  /** @type {Map<string, { title: string, origins: number[], own: number, busy: number }>} */
  const found = new Map();
  origins.forEach(({ thread: title = "(none)", state }, at) => {
    const thread = found.get(title) ?? { title, origins: [], own: 0, busy: 0 };
    thread.origins.push(at);
    thread.own |= runs[at];
    thread.busy += state === "runnable" ? originWeights[at] : 0;
    found.set(title, thread);
  });
  const all = [...found.values()].sort((a, b) => b.own - a.own || b.busy - a.busy || (a.title < b.title ? -1 : 1));
  const rest = all.splice(MAX_LANES);
  const more = { title: `(${rest.length} more)`, origins: rest.flatMap((thread) => thread.origins) };
  return rest.length > 0 ? [...all, more] : all;
}

/**
 * @param {Calls} calls
 * @param {Times} times
 * @param {Lane[]} lanes
 */
function fillLanes(calls, { binOf }, lanes) {
  const { metric, origins, events: { size, stack, origin, weight } } = calls.profiles[0];
  const ofStack = statesOfStacks(calls).subarray(calls.offsets[0]);
  // In a wall profile the collector's threads are there between pauses too.
  const ofOrigin = Uint8Array.from(origins, ({ thread, state }) =>
    (metric === "CPU" && PAUSE_THREAD.test(thread ?? "") ? GC_PAUSE : Math.max(0, LANE_STATES.indexOf(state))));
  /** @type {Float64Array[]} */
  const cellsOf = new Array(origins.length);
  lanes.forEach((lane) => lane.origins.forEach((at) => (cellsOf[at] = lane.cells)));
  for (let event = 0; event < size; event++) {
    if (binOf[event] >= 0) {
      const state = ofStack[stack[event]] || ofOrigin[origin[event]];
      cellsOf[origin[event]][binOf[event] * LANE_STATES.length + state] += weight[event];
    }
  }
}

/**
 * Of the whole profile, whatever is selected.
 * @param {Calls} calls
 * @param {Times} times
 */
export function readActivity(calls, times) {
  const width = LANE_STATES.length;
  /** @type {Lane[]} */
  const lanes = threadsInOrder(calls)
    .map(({ title, origins }) => ({ title, origins, cells: new Float64Array(times.bins * width) }));
  fillLanes(calls, times, lanes);
  /** For each bin, the part of it that was a pause. A pause stops all threads at once, so their times do not add up. */
  const pauses = Array.from({ length: times.bins }, (_, bin) =>
    Math.min(1, Math.max(...lanes.map(({ cells }) => cells[bin * width + GC_PAUSE])) / times.step));
  return { lanes, pauses };
}
