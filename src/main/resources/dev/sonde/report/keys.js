// Ties the keys to the page. page.html lists them for the reader.
import { frameActions } from "./actions.js";
import { currentFrame } from "./controls.js";
import { byId } from "./dom.js";
import { moveAmongNames } from "./names.js";

/** @import { Target } from "./controls.js" */
/** @import { Page } from "./page.js" */

const BUTTON_OF_KEY = new Map(Object.entries({
  1: "view-graph", 2: "view-reversed", 3: "view-methods", 4: "view-calls", "[": "back", "]": "forward", 0: "reset",
  o: "fold", l: "show-lanes", d: "theme", "?": "help",
}));

/**
 * Undoes one thing: the search, then the zoom, then the one span, then the rest.
 * @param {Page} page
 */
function retreat(page) {
  if (page.trail.now.search !== "") {
    page.pointer.clear();
    page.take({ search: "" });
  } else if (page.graph.zoomed.parent) {
    page.zoom(page.graph.tree.root);
  } else if (page.trail.now.spanId !== "") {
    page.take({ spanId: "" });
  } else {
    byId("reset", HTMLElement).click();
  }
}

/**
 * @param {Page} page
 * @param {KeyboardEvent} event
 */
function pressInSearch(page, { key, shiftKey }) {
  if (key === "Enter") {
    page.goToMatch(shiftKey ? -1 : 1);
  } else if (key === "ArrowDown" || key === "Escape") {
    if (key === "Escape" && page.trail.now.search !== "") {
      retreat(page);
    }
    page.finder.field.blur();
    page.panel?.focus();
  } else {
    return false;
  }
  return true;
}

/**
 * Arrows and Enter, unless they belong to the control that has the focus.
 * @param {Page} page
 * @param {KeyboardEvent} event
 */
function navigate(page, { key, target }) {
  const takers = key === "Enter" ? "select, canvas, button, summary" : "select, canvas";
  if ((target instanceof Element && target.matches(takers)) || !page.panel) {
    return false;
  }
  if (!page.inGraph) {
    return moveAmongNames(page.panel, key);
  }
  const used = page.pointer.press(key);
  if (used) {
    page.graph.viewport.focus();
  }
  return used;
}

/**
 * @param {Page} page
 * @param {(target: Target) => void} openMenu
 * @param {KeyboardEvent} event
 * @returns {boolean} whether the key was used, and so is not the browser's
 */
function press(page, openMenu, event) {
  const { key, target, altKey, ctrlKey, metaKey } = event;
  const { field } = page.finder;
  if (target === field) {
    return !event.isComposing && pressInSearch(page, event);
  }
  if (ctrlKey || metaKey ? key === "f" : key === "/") {
    field.focus();
    field.select();
    return true;
  }
  // Alt with Ctrl is how some keyboards type brackets.
  if (altKey !== ctrlKey || metaKey) {
    return false;
  }
  const id = BUTTON_OF_KEY.get(key);
  const frame = currentFrame(page);
  const action = frame && frameActions(page, frame.method).find((each) => each.key === key);
  if (id) {
    const control = byId(id, HTMLElement);
    if (!control.hidden) {
      control.click();
    }
  } else if (action) {
    action.act();
  } else if (key === "m" && frame) {
    openMenu(frame);
  } else if (key === "Escape" && target instanceof HTMLSelectElement) {
    target.blur();
  } else if (key === "Escape") {
    retreat(page);
  } else if ((key === "n" || key === "N") && page.inGraph) {
    page.graph.viewport.focus();
    page.goToMatch(key === "n" ? 1 : -1);
  } else if ((key === "n" || key === "N") && page.panel) {
    moveAmongNames(page.panel, key === "n" ? "ArrowDown" : "ArrowUp");
  } else if (key === "t") {
    page.timeline?.canvas.focus();
  } else if (key === "s" && page.spanPanel) {
    page.spanPanel.histogram.canvas.focus();
  } else if (key === "S" && page.spanPanel) {
    byId("slowest-spans", HTMLElement).click();
  } else if (key === "w" && !byId("whose", HTMLElement).hidden) {
    page.chargeTo(!page.trail.now.holders);
  } else if (key === "f") {
    page.filters.lists.at(0)?.select.focus();
  } else {
    return navigate(page, event);
  }
  return true;
}

/**
 * @param {Page} page
 * @param {(target: Target) => void} openMenu
 */
export function listenToKeys(page, openMenu) {
  document.addEventListener("keydown", (event) => {
    if (!document.querySelector("dialog[open]") && press(page, openMenu, event)) {
      event.preventDefault();
    }
  });
}
