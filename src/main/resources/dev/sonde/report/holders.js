// Gives each wait for a lock a second stack, that of the lock's holder, as model/Holders.java does.
import { makeFrame } from "./profile.js";

/** @import { Origin } from "./origins.js" */
/** @import { Frame, Profile } from "./profile.js" */
/** @import { Rows } from "./rows.js" */

/**
 * The holders' stacks follow the waiters', and end in the lock's class as those do.
 * @param {Profile} profile
 * @param {Rows} rows
 */
function addHolderStacks({ frames: sampled, stacks, events, ownNames }, { holderOf }) {
  const frames = [...sampled];
  const caller = [...stacks.caller];
  const frame = [...stacks.frame];
  /** @type {Map<string, number>} */
  const known = new Map();
  /** @type {(above: number, callee: Frame) => number} */
  const call = (above, callee) => {
    const key = `${above} ${callee.kind} ${callee.line} ${callee.name}`;
    const stack = known.get(key) ?? caller.length;
    if (stack === caller.length) {
      known.set(key, stack);
      caller.push(above);
      frame.push(frames.push(callee) - 1);
    }
    return stack;
  };
  const unknown = [makeFrame("", "[owner unknown]", -1, "STUB", ownNames)];
  /** @type {Map<Frame[], number>} */
  const innermost = new Map();
  const holderStack = events.stack.map((waiter, event) => {
    const path = holderOf[events.link[event]]?.frames ?? unknown;
    const stack = innermost.get(path) ?? path.reduce(call, -1);
    innermost.set(path, stack);
    const lock = sampled[stacks.frame[waiter]];
    return lock.isType ? call(stack, lock) : stack;
  });
  const all = { size: caller.length, caller: Int32Array.from(caller), frame: Int32Array.from(frame) };
  return { frames, stacks: all, holderStack };
}

/**
 * Splits the origins by the holder's thread, so that it gets a filter.
 * @param {Profile} profile
 * @param {Rows} rows
 */
function addHolderThreads({ origins: waiters, events }, { holderOf }) {
  /** @type {Origin[]} */
  const origins = [];
  /** @type {Map<string, number>} */
  const known = new Map();
  const origin = events.origin.map((waiter, event) => {
    const holder = holderOf[events.link[event]]?.thread;
    const key = `${waiter} ${holder ?? ""}`;
    const at = known.get(key) ?? origins.push({ ...waiters[waiter], holder }) - 1;
    known.set(key, at);
    return at;
  });
  const originWeights = new Float64Array(origins.length);
  origin.forEach((at, event) => (originWeights[at] += events.weight[event]));
  return { origins, events: { ...events, origin, originWeights } };
}

/**
 * The same profile, unless it is of locks and knows a holder.
 * @param {Profile} profile
 * @param {Rows} rows
 * @returns {Profile}
 */
export function withHolders(profile, rows) {
  return profile.metric === "LOCK" && rows.holderOf.some(Boolean)
    ? { ...profile, ...addHolderStacks(profile, rows), ...addHolderThreads(profile, rows) }
    : profile;
}
