// A frame's menu. It is a modal dialog, so a click beside it only closes it, and the focus returns by itself.
import { button, byId, element } from "./dom.js";
import { placeBeside } from "./tooltip.js";
import { clipped } from "./units.js";

/** @import { Action } from "./actions.js" */

export class Menu {
  constructor() {
    const dialog = (this.dialog = byId("menu", HTMLDialogElement));
    /** @type {Action[]} */
    this.actions = [];
    dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
    dialog.addEventListener("contextmenu", (event) => {
      if (event.target === dialog) {
        event.preventDefault();
        dialog.close();
      }
    });
    dialog.addEventListener("keydown", (event) => this.press(event));
    addEventListener("popstate", () => dialog.close());
  }

  /**
   * @param {string} name
   * @param {Action[]} actions
   * @param {{ clientX: number, clientY: number }} point
   */
  open(name, actions, point) {
    this.actions = actions;
    const items = actions.map((action) => {
      const item = button(action.title, () => this.choose(action));
      item.append(element("kbd", action.key));
      item.setAttribute("role", "menuitem");
      return item;
    });
    byId("menu-name", HTMLElement).textContent = clipped(name);
    byId("menu-items", HTMLElement).replaceChildren(...items);
    this.dialog.showModal();
    placeBeside(this.dialog, point, 2);
  }

  /**
   * @private
   * @param {Action} action
   */
  choose({ act }) {
    this.dialog.close();
    act();
  }

  /**
   * @private
   * @param {KeyboardEvent} event
   */
  press(event) {
    // The page's own keys rest, even if this one closes the menu.
    event.stopPropagation();
    const action = this.actions.find(({ key }) => key === event.key && !event.ctrlKey && !event.metaKey);
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (action) {
      this.choose(action);
    } else if (step) {
      const items = [...this.dialog.querySelectorAll("button")];
      items.at((items.findIndex((item) => item === document.activeElement) + step) % items.length)?.focus();
    } else {
      return;
    }
    event.preventDefault();
  }
}
