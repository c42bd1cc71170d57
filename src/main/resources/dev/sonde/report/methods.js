// The names in the page's profiles: methods, native functions and types. Everywhere else a method is its rank here.
import { KINDS } from "./profile.js";

/** @import { Frame, Profile } from "./profile.js" */

export const ALL_HIDDEN = "[hidden]";
export const NO_OWN_CODE = "[no own code]";
export const ID_LENGTH = 5;

/**
 * @param {string} name
 * @returns {Frame}
 */
function placeholder(name) {
  return { name, shortName: name, lastName: name, kind: KINDS.indexOf("stub"), line: -1, own: false, isType: false };
}

export class Methods {
  /** @param {Profile[]} profiles */
  constructor(profiles) {
    const frames = profiles.flatMap((profile) => profile.frames);
    /** They stand for the stacks of which hiding or folding leaves nothing. */
    this.placeholders = [ALL_HIDDEN, NO_OWN_CODE].map(placeholder);
    /** One frame for each name, sorted. */
    this.list = [...new Map([...this.placeholders, ...frames].map((frame) => [frame.name, frame])).values()]
      .sort((a, b) => (a.name < b.name ? -1 : 1));
    this.ranks = new Map(this.list.map(({ name }, rank) => [name, rank]));
    const ownNames = new Set(frames.filter(({ own }) => own).map(({ name }) => name));
    this.own = this.list.map(({ name }) => ownNames.has(name));
    this.hasOwn = ownNames.size > 0;
    this.hasTypes = frames.some(({ isType }) => isType);
    /** @type {string[] | undefined} */
    this.knownIds = undefined;
  }

  /**
   * -1 if there is none.
   * @param {string} name
   */
  rank(name) {
    return this.ranks.get(name) ?? -1;
  }

  /**
   * Whether a profile has it, and so it can be hidden or focused.
   * @param {number} method
   */
  isSampled(method) {
    return method >= 0 && !this.placeholders.includes(this.list[method]);
  }

  /**
   * For each method, whether it has one of some names.
   * @param {string[]} names
   */
  named(names) {
    const wanted = new Set(names);
    return this.list.map(({ name }) => wanted.has(name));
  }

  /** A short id for each. It is a hash of the name, so it also fits the next profile of the same program. */
  get ids() {
    const taken = new Set();
    return (this.knownIds ??= this.list.map(({ name }) => {
      const limit = 36 ** ID_LENGTH;
      let hash = 0;
      for (let at = 0; at < name.length; at++) {
        hash = (hash * 131 + name.charCodeAt(at)) % limit;
      }
      while (taken.has(hash)) {
        hash = (hash + 1) % limit;
      }
      taken.add(hash);
      return hash.toString(36).padStart(ID_LENGTH, "0");
    }));
  }
}
