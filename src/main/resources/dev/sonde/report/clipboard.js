// Copies a name.
import { byId } from "./dom.js";
import { clipped } from "./units.js";

/**
 * Fills the clipboard in place of what is selected.
 * @param {ClipboardEvent} event
 * @param {string} name
 */
export function supplyName(event, name) {
  event.clipboardData?.setData("text/plain", name);
  event.preventDefault();
  byId("status", HTMLElement).textContent = `Copied ${clipped(name)}`;
}

/**
 * navigator.clipboard is missing from a page that is served by plain HTTP, as a build server's reports often are.
 * @param {string} name
 */
export function copyName(name) {
  const supply = (/** @type {ClipboardEvent} */ event) => {
    supplyName(event, name);
    event.stopPropagation();
  };
  addEventListener("copy", supply, true);
  if (!document.execCommand("copy")) {
    byId("status", HTMLElement).textContent = `The browser refused to copy ${clipped(name)}`;
  }
  removeEventListener("copy", supply, true);
}
