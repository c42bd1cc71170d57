// All that is known of one box or one bin of a lane, beside the pointer or the keyboard's cursor.
import { byId, element, swatch } from "./dom.js";
import { compare, reach } from "./estimate.js";
import { amount, clipped, percent, points, signedPoints } from "./units.js";

/** @import { Box, Tree } from "./tree.js" */

const TOOLTIP_GAP = 14;

/**
 * @param {Tree} tree
 * @param {Box} box
 * @returns {(Node | string)[][]} each a term and its value
 */
function facts(tree, box) {
  const { selection } = tree;
  const rows = [];
  const self = tree.reversed || !box.parent ? [] : [["Self", selection.shares(tree.self(box))]];
  if (tree.stacks.isDiff) {
    const { difference, margin, trend, fate } = compare(box.total, selection);
    const verdict = [fate, trend === "noise" ? "within noise" : fate ? "" : trend].filter(Boolean).join(", ");
    const change = `${signedPoints(difference)} \u00b1 ${points(margin)} points: ${verdict}`;
    return [["Total", selection.shares(box.total)], ...self, ["Change", element("span", swatch(trend), change)]];
  }
  const [total] = box.total;
  rows.push(["Total", selection.share(total)], ...self);
  if (selection.ages) {
    rows.push(["Mean age", amount(tree.sum(box, selection.ages)[0] / total, "time")]);
  }
  if (box.parent) {
    const { margin } = reach(total / selection.whole[0], selection.effective[0]);
    const kinds = tree.kinds(box)
      .map(({ kind, weight }) => element("span", swatch(kind), `${kind} ${percent(weight, total)}`));
    rows.push(["Margin", `\u00b1 ${points(margin)} points`], ["Kind", element("div", ...kinds)]);
  }
  return rows;
}

/**
 * @param {Tree} tree
 * @param {Box} box
 * @param {{ clientX: number, clientY: number }} point
 */
export function showTooltip(tree, box, point) {
  showFacts(clipped(tree.names(box).name), facts(tree, box), point);
}

/**
 * @param {string} title
 * @param {(Node | string)[][]} rows each a term and its value
 * @param {{ clientX: number, clientY: number }} point
 */
export function showFacts(title, rows, point) {
  const tooltip = byId("tooltip", HTMLElement);
  const list = rows.flatMap(([term, value]) => [element("dt", term), element("dd", value)]);
  tooltip.replaceChildren(element("b", title), element("dl", ...list));
  tooltip.hidden = false;
  placeBeside(tooltip, point, TOOLTIP_GAP);
}

/**
 * Keeps it within the window.
 * @param {HTMLElement} popup
 * @param {{ clientX: number, clientY: number }} point
 * @param {number} gap
 */
export function placeBeside({ style, offsetWidth, offsetHeight }, { clientX, clientY }, gap) {
  const below = clientY + gap;
  const above = clientY - gap - offsetHeight;
  style.left = `${Math.max(0, Math.min(clientX + gap, innerWidth - offsetWidth - TOOLTIP_GAP))}px`;
  style.top = `${below + offsetHeight <= innerHeight ? below : Math.max(0, above)}px`;
}

export function hideTooltip() {
  byId("tooltip", HTMLElement).hidden = true;
}
