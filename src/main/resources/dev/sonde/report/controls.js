// Ties the buttons, the mouse and the frames' menu to the page.
import { frameActions } from "./actions.js";
import { supplyName } from "./clipboard.js";
import { byId } from "./dom.js";
import { Menu } from "./menu.js";
import { EVERYTHING } from "./view.js";

/** @import { Page } from "./page.js" */
/** @typedef {{ method: number, clientX: number, clientY: number }} Target a frame, and where it is in the window */

const SHIFTING = "main, #chips, #matched, #menu, #slowest, #one-span";

/**
 * @param {EventTarget | null} node
 * @returns {Target | undefined}
 */
function targetInTable(node) {
  const cell = node instanceof Element ? node.closest("[data-method]") : null;
  if (!(cell instanceof HTMLElement)) {
    return undefined;
  }
  const { left, bottom } = cell.getBoundingClientRect();
  return { method: Number(cell.dataset.method), clientX: left + 24, clientY: bottom };
}

/**
 * The frame that a key acts on: the one that the reader is at, or else the one that the view is about.
 * @param {Page} page
 * @returns {Target | undefined}
 */
export function currentFrame({ inGraph, graph, pointer, panel, detail }) {
  if (inGraph) {
    const place = graph.placeOf(pointer.box ?? graph.zoomed);
    return place?.box.parent ? { method: place.box.method, ...pointer.corner(place) } : undefined;
  }
  return targetInTable(document.activeElement)
    ?? (panel === detail.scroller ? targetInTable(byId("subject", HTMLElement)) : undefined);
}

/**
 * @param {Page} page
 * @returns {(target: Target) => void} opens the menu
 */
function connectMenu(page) {
  const menu = new Menu();
  const open = (/** @type {Target} */ target) =>
    menu.open(page.methods.list[target.method].name, frameActions(page, target.method), target);
  const main = byId("main", HTMLElement);
  main.addEventListener("contextmenu", (event) => {
    const { target, clientX, clientY } = event;
    const method = target === page.graph.canvas ? page.graph.placeAt(event)?.box.method : targetInTable(target)?.method;
    // The keyboard's menu key sends this to the viewport.
    const frame = target === page.graph.viewport ? currentFrame(page) : { method: method ?? -1, clientX, clientY };
    if (frame && frame.method >= 0) {
      event.preventDefault();
      open(frame);
    }
  });
  main.addEventListener("click", ({ target }) => {
    const frame = target instanceof Element && target.matches(".more") && targetInTable(target);
    if (frame) {
      open(frame);
    }
  });
  return open;
}

/**
 * The first click of a double click changes what is under the mouse, so the second would hit something else.
 * @param {MouseEvent} event
 */
function dropSecondClick(event) {
  const { detail, target } = event;
  const moves = target instanceof Element && target.closest(SHIFTING) && !target.closest("th");
  if (detail > 1 && moves) {
    event.stopPropagation();
  }
}

/**
 * @param {Page} page
 * @returns {(target: Target) => void} opens a frame's menu
 */
export function connect(page) {
  /** @type {(id: string, action: () => void) => void} */
  const onClick = (id, action) => byId(id, HTMLElement).addEventListener("click", action);
  const keys = byId("keys", HTMLDialogElement);
  ["graph", "reversed", "methods"].forEach((view) => onClick(`view-${view}`, () => page.take({ view })));
  onClick("view-calls", () => {
    const frame = currentFrame(page);
    page.showCalls(frame ? page.methods.list[frame.method].name : page.trail.now.method);
  });
  onClick("back", () => history.back());
  onClick("forward", () => history.forward());
  onClick("reset", () => page.take(EVERYTHING));
  onClick("fold", () => page.reshape({ fold: !page.trail.now.fold }));
  onClick("show-lanes", () => page.take({ lanes: !page.trail.now.lanes }));
  onClick("waiters", () => page.chargeTo(false));
  onClick("holders", () => page.chargeTo(true));
  onClick("help", () => keys.showModal());
  onClick("keys", () => keys.close());
  addEventListener("click", dropSecondClick, true);
  document.addEventListener("copy", (event) => {
    const frame = currentFrame(page);
    if (frame && document.activeElement !== page.finder.field && getSelection()?.toString() === "") {
      supplyName(event, page.methods.list[frame.method].name);
    }
  });
  return connectMenu(page);
}
