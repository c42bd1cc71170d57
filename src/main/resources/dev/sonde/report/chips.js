// Shows what is focused or hidden, each as a button that takes it back.
import { button, byId, element } from "./dom.js";
import { clipped } from "./units.js";

/** @import { Methods } from "./methods.js" */
/** @import { View } from "./view.js" */

/**
 * @param {Methods} methods
 * @param {View} view
 * @param {(change: Partial<View>) => void} take
 */
export function showChips(methods, view, take) {
  const chips = /** @type {const} */ ([["focus", "Focus"], ["hide", "Hidden"]]).flatMap(([part, title]) =>
    view[part].map((name) => {
      const text = `${title}: ${clipped(methods.list[methods.rank(name)].shortName, 60)}`;
      const chip = button(text, () => take({ [part]: view[part].filter((other) => other !== name) }));
      chip.title = `Take back: ${clipped(name)}`;
      return element("li", chip);
    }));
  byId("chips", HTMLElement).replaceChildren(...chips);
}
