// The words around the graph.
import { byId, element, swatch } from "./dom.js";
import { KINDS } from "./profile.js";
import { amount, clipped, counted, percent } from "./units.js";

/** @import { Calls } from "./calls.js" */
/** @import { Methods } from "./methods.js" */
/** @import { Box, Tree } from "./tree.js" */
/** @import { Measure, Stacks } from "./stacks.js" */
/** @import { Selection } from "./selection.js" */

/** @param {Stacks} stacks */
export function legend({ isDiff, profiles, methods }) {
  const entries = isDiff
    ? [["grew", "grew"], ["shrank", "shrank"], ["noise", "within noise"]]
    : KINDS.filter((_, at) => profiles[0].frames.some(({ kind, own }) => kind === at && !own))
      .map((kind) => [kind, kind]);
  return [...(methods.hasOwn ? [["own", "own code"]] : []), ...entries]
    .map(([colour, text]) => element("li", swatch(colour), text));
}

/** @param {Calls} calls */
export function explainOwnCode({ profiles, methods }) {
  const bases = [...new Set(profiles.map(({ ownBasis }) => ownBasis))].join("; ");
  const basis = byId("own", HTMLElement);
  basis.textContent = `Own code: ${methods.hasOwn ? "" : "none found, "}${clipped(bases)}`;
  basis.title = "The setting app=PATTERN says which code is your own.";
  byId("fold", HTMLButtonElement).disabled = !methods.hasOwn;
}

/**
 * In a profile of allocations or locks, the names are of types as well.
 * @param {Methods} methods
 */
export function nameTheTypes({ hasTypes }) {
  if (hasTypes) {
    const field = byId("search", HTMLInputElement);
    field.placeholder = "Search methods and types  ( / )";
    field.setAttribute("aria-label", "Search methods and types");
    byId("view-methods", HTMLElement).textContent = "Methods and types";
  }
}

/**
 * @param {Tree} tree
 * @param {Box} zoomed
 */
export function zoomCaption(tree, zoomed) {
  if (zoomed.parent) {
    return `${tree.selection.shares(zoomed.total)} in ${clipped(tree.names(zoomed).name)}`;
  }
  const order = tree.reversed ? "Innermost frames stand above their callers." : "Callers stand above their callees.";
  const hint = tree.stacks.isDiff ? "Width is the mean of the two shares." : "Click to zoom, right-click for a menu.";
  return `${order} ${hint}`;
}

/**
 * What the filters and the range leave. Shares on the page are of this.
 * @param {Selection} selection
 * @param {Selection} all
 */
export function selectionCaption({ stacks, whole, samples }, all) {
  const [after, before] = [0, 1].map((side) => `${percent(whole[side], all.whole[side])} `
    + `(${amount(whole[side], stacks.quantity)}, ${counted(samples[side], "sample")})`);
  return `Selected ${stacks.isDiff ? `${before} \u2192 ` : ""}${after}`;
}

/**
 * @param {Tree} tree
 * @param {Box} zoomed
 * @param {Measure} matched
 */
export function matchCaption(tree, zoomed, matched) {
  const weights = tree.sum(tree.root, matched);
  if (weights[0] + weights[1] === 0) {
    return "No match in this view";
  }
  const text = `Matched ${tree.selection.shares(weights)}`;
  if (!zoomed.parent) {
    return text;
  }
  const [after, before] = tree.sum(zoomed, matched).map((weight, side) => percent(weight, zoomed.total[side]));
  return `${text}, ${tree.stacks.isDiff ? `${before} \u2192 ` : ""}${after} of the zoom`;
}
