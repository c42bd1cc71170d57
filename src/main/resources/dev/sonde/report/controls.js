// Ties the buttons and the keys to the page. page.html lists the keys for the reader.
import { byId } from "./dom.js";
import { VIEWS } from "./page.js";
import { EVERYTHING } from "./trail.js";

/** @import { Page } from "./page.js" */

/** @type {Record<string, string>} */
const BUTTON_OF_KEY = {
  1: "view-graph", 2: "view-reversed", 3: "view-methods", "[": "back", "]": "forward", 0: "reset", d: "theme",
  "?": "help",
};

/**
 * Undoes one thing: the search, then the zoom, then the range and the filters.
 * @param {Page} page
 */
function retreat(page) {
  if (page.field.value !== "") {
    page.field.value = "";
    page.pointer.clear();
    page.find();
    page.redraw();
  } else if (page.graph.zoomed.parent) {
    page.zoom(page.graph.tree.root);
  } else {
    byId("reset", HTMLElement).click();
  }
  page.field.blur();
}

/**
 * @param {Page} page
 * @param {KeyboardEvent} event
 * @returns {boolean} whether the key was used, and so is not the browser's
 */
function press(page, { key, target, altKey, ctrlKey, metaKey, shiftKey }) {
  const typing = target === page.field;
  if (key === "Escape" && target instanceof HTMLSelectElement) {
    target.blur();
  } else if (key === "Escape") {
    retreat(page);
  } else if (typing) {
    if (key !== "Enter") {
      return false;
    }
    page.goToMatch(shiftKey ? -1 : 1);
  } else if (altKey && (key === "ArrowLeft" || key === "ArrowRight")) {
    return page.go(key === "ArrowLeft" ? -1 : 1);
  } else if (ctrlKey || metaKey ? key === "f" : key === "/") {
    page.field.focus();
    page.field.select();
  } else if (altKey !== ctrlKey || metaKey || target instanceof HTMLSelectElement) {
    // Alt with Ctrl is how some keyboards type brackets.
    return false;
  } else if (key in BUTTON_OF_KEY) {
    byId(BUTTON_OF_KEY[key], HTMLElement).click();
  } else if (key === "n" || key === "N") {
    page.goToMatch(key === "n" ? 1 : -1);
  } else if (key === "t") {
    page.timeline?.canvas.focus();
  } else if (key === "f") {
    page.filters.lists.at(0)?.select.focus();
  } else if (!page.inGraph) {
    return page.table.press(key);
  } else if ((key === "Enter" && target instanceof Element && target.matches("button, summary"))
    || !page.pointer.press(key)) {
    return false;
  } else {
    page.graph.viewport.focus();
  }
  return true;
}

/** @param {Page} page */
export function connect(page) {
  /** @type {(id: string, action: () => void) => void} */
  const onClick = (id, action) => byId(id, HTMLElement).addEventListener("click", action);
  const keys = byId("keys", HTMLDialogElement);
  VIEWS.forEach((view) => onClick(`view-${view}`, () => page.take({ view })));
  onClick("back", () => page.go(-1));
  onClick("forward", () => page.go(1));
  onClick("reset", () => page.take(EVERYTHING));
  onClick("help", () => keys.showModal());
  onClick("keys", () => keys.close());
  page.field.addEventListener("input", () => {
    page.find();
    page.redraw();
  });
  document.addEventListener("keydown", (event) => !keys.open && press(page, event) && event.preventDefault());
  // The side buttons of a mouse.
  addEventListener("mouseup", (event) => {
    if ((event.button === 3 || event.button === 4) && page.go(event.button === 3 ? -1 : 1)) {
      event.preventDefault();
    }
  });
}
