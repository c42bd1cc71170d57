// A frame's name in a table. controls.js gives its menu to whatever bears `data-method`.
import { button, element, swatch } from "./dom.js";
import { clipped } from "./units.js";

/** @import { Methods } from "./methods.js" */

/**
 * @param {Methods} methods
 * @param {number} method
 * @param {(name: string) => void} open
 */
export function nameCell(methods, method, open) {
  const { name, shortName, isType } = methods.list[method];
  const link = button(element("span", clipped(name.slice(0, name.length - shortName.length))), () => open(name));
  link.append(element("span", clipped(shortName)));
  link.className = "name";
  link.title = clipped(name);
  link.tabIndex = -1;
  const more = element("button");
  more.className = "more";
  more.tabIndex = -1;
  more.setAttribute("aria-label", "Menu");
  const mark = swatch(isType ? "type" : methods.own[method] ? "own" : "none");
  const cell = element("td", element("div", more, mark, link, ...(isType ? [element("small", "type")] : [])));
  cell.dataset.method = String(method);
  return cell;
}

/**
 * Moves the focus among the names in a part of the page.
 * @param {HTMLElement} part
 * @param {string} key
 * @returns {boolean} whether the key means something here
 */
export function moveAmongNames(part, key) {
  const step = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (step) {
    const names = [...part.querySelectorAll("button")].filter((each) => each.className === "name");
    names[Math.max(0, names.findIndex((name) => name === document.activeElement) + step)]?.focus();
  }
  return step !== undefined;
}
