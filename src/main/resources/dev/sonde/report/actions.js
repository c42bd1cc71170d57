// What can be done to one frame, from its menu or by a key.
import { copyName } from "./clipboard.js";
import { MAX_FOCUS } from "./view.js";

/** @import { Page } from "./page.js" */
/** @typedef {{ title: string, key: string, act: () => void }} Action */

/**
 * @param {Page} page
 * @param {number} method
 * @returns {Action[]}
 */
export function frameActions(page, method) {
  const { name, isType } = page.methods.list[method];
  const { focus, hide } = page.trail.now;
  const actions = [
    { title: "Copy name", key: "c", act: () => copyName(name) },
    { title: isType ? "Callers" : "Callers, callees and lines", key: "4", act: () => page.showCalls(name) },
    { title: "Find in the graph", key: "g", act: () => page.findInGraph(name) },
  ];
  if (page.methods.isSampled(method) && !focus.includes(name) && focus.length < MAX_FOCUS) {
    actions.push({ title: "Focus: keep its samples", key: "F", act: () => page.take({ focus: [...focus, name] }) });
  }
  if (page.methods.isSampled(method) && !hide.includes(name)) {
    const act = () => page.reshape({ hide: [...hide, name] });
    actions.push({ title: "Hide: merge into its callers", key: "h", act });
  }
  return actions;
}
