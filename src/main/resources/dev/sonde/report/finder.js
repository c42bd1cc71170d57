// Applies the search: says what it found, offers names when it found nothing, and steps through the matches.
import { matchCaption } from "./captions.js";
import { button, byId } from "./dom.js";
import { matchingBoxes, MAX_MATCHES } from "./matches.js";
import { nearestNames } from "./nearest.js";
import { BadSearch, search } from "./search.js";
import { clipped } from "./units.js";
import { MAX_SEARCH } from "./view.js";

/** @import { Graph } from "./graph.js" */
/** @import { Methods } from "./methods.js" */
/** @import { Box, Tree } from "./tree.js" */

export class Finder {
  /**
   * @param {Methods} methods
   * @param {(text: string, run?: string) => void} ask
   */
  constructor(methods, ask) {
    this.methods = methods;
    this.ask = ask;
    this.field = byId("search", HTMLInputElement);
    this.field.maxLength = MAX_SEARCH;
    this.field.addEventListener("input", () => ask(this.field.value, "search"));
    this.text = "";
    /** For each method, whether the search found it. @type {boolean[] | null} */
    this.matches = null;
    /** What to say if the text finds nothing in the whole profile. @type {(Node | string)[]} */
    this.failure = [];
    /** The matches in a tree, and which the reader is at. @type {{ tree: Tree, boxes: Box[], at: number } | null} */
    this.tour = null;
  }

  /**
   * @param {string} text
   * @param {Graph} graph
   */
  show(text, { tree, zoomed }) {
    if (this.field.value !== text) {
      this.field.value = text;
    }
    if (text.trim() !== this.text) {
      this.find(text.trim());
    }
    if (this.tour?.tree !== tree) {
      this.tour = null;
    }
    const { matches, failure } = this;
    const words = matches && failure.length === 0
      ? [matchCaption(tree, zoomed, tree.stacks.holding(tree.selection.weights, matches))]
      : failure;
    byId("matched", HTMLElement).replaceChildren(...words);
    byId("tour", HTMLElement).textContent = "";
  }

  /**
   * @private
   * @param {string} text
   */
  find(text) {
    const { methods } = this;
    this.text = text;
    this.tour = null;
    this.matches = null;
    this.failure = [];
    try {
      this.matches = text === "" ? null : search(methods.list, text);
    } catch (error) {
      if (!(error instanceof BadSearch)) {
        throw error;
      }
      this.failure = [error.message];
    }
    if (this.matches?.every((found, method) => !found || (!methods.isSampled(method) && !text.includes("[")))) {
      const offers = nearestNames(methods, text).map((name) => {
        const offer = button(clipped(methods.list[methods.rank(name)].shortName, 60), () => {
          this.ask(`"${name}"`);
          this.field.focus();
        });
        offer.title = clipped(name);
        return offer;
      });
      this.failure = ["No match. Nearest:", ...offers];
    }
  }

  /**
   * The next match, or the previous. The first is the widest that is drawn.
   * @param {number} step 1 or -1
   * @param {Graph} graph
   * @returns {Box | undefined}
   */
  next(step, graph) {
    if (!this.matches) {
      return undefined;
    }
    const tour = (this.tour ??= { tree: graph.tree, boxes: matchingBoxes(graph.tree, this.matches), at: -1 });
    const { boxes, at } = tour;
    if (at >= 0) {
      tour.at = (at + step + boxes.length) % boxes.length;
    } else if (boxes.length > 0) {
      tour.at = step < 0 ? boxes.length - 1 : Math.max(0, boxes.findIndex((box) => graph.placeOf(box)));
    }
    return boxes[tour.at];
  }

  /** Says which match the reader is at. */
  count() {
    const { boxes = [], at = 0 } = this.tour ?? {};
    const all = boxes.length < MAX_MATCHES ? boxes.length : `the ${MAX_MATCHES} widest`;
    byId("tour", HTMLElement).textContent = `${at + 1} of ${all}`;
  }
}
