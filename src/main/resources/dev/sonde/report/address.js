// Turns a view into the fragment of an address, and back. Only what differs from the plain view is written.
import { BadAddress, PLAIN, refuse } from "./view.js";

/** @import { Field, Fields, View } from "./view.js" */

const VIEW_KEYS = /** @type {(keyof View)[]} */ (Object.keys(PLAIN));

/**
 * @param {Fields} fields
 * @param {View} view
 * @returns {string} without the number sign
 */
export function writeFragment(fields, view) {
  const pairs = VIEW_KEYS.filter((key) => JSON.stringify(view[key]) !== JSON.stringify(PLAIN[key]))
    .flatMap((key) => /** @type {Field<unknown>} */ (fields[key]).write(view[key]).map((text) => [key, text]));
  // A fragment may hold these as they are, and names are full of them.
  return new URLSearchParams(pairs).toString().replace(/%(24|2F|3A)/g, (escape) => decodeURIComponent(escape));
}

/**
 * Anyone may have written the fragment. If any part of it is wrong, none of it is used.
 * @param {Fields} fields
 * @param {string} fragment
 * @returns {{ view: View, fault: string }}
 */
export function readFragment(fields, fragment) {
  try {
    // URLSearchParams would take a broken escape as text.
    decodeURIComponent(fragment);
    const given = new URLSearchParams(fragment);
    const parts = [...new Set(given.keys())].map((text) => {
      const key = VIEW_KEYS.find((known) => known === text) ?? refuse(text);
      return [key, fields[key].read(given.getAll(key))];
    });
    return { view: { ...PLAIN, ...Object.fromEntries(parts) }, fault: "" };
  } catch (error) {
    if (error instanceof BadAddress || error instanceof URIError) {
      return { view: PLAIN, fault: error instanceof BadAddress ? error.message : "an escape is broken" };
    }
    throw error;
  }
}
