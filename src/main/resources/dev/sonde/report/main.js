// Starts the page, or says why it cannot.
import { Calls } from "./calls.js";
import { connect } from "./controls.js";
import { byId, element } from "./dom.js";
import { withHolders } from "./holders.js";
import { listenToKeys } from "./keys.js";
import { Page } from "./page.js";
import { readProfile } from "./profile.js";
import { readRows } from "./rows.js";
import { Spans } from "./spans.js";
import { followTheme } from "./theme.js";

/** @import { Profile } from "./profile.js" */

/**
 * A diff shows neither spans nor holders.
 * @param {Profile[]} profiles
 */
function openPage(profiles) {
  const [profile] = profiles;
  if (profiles.length > 1 || profile.rows.length === 0) {
    return new Page(new Calls(profiles), null);
  }
  const rows = readRows(profile);
  if (!rows) {
    const warning = "The file is damaged: its spans and the holders of its locks cannot be read, and are left out.";
    byId("warnings", HTMLElement).append(element("li", warning));
    return new Page(new Calls(profiles), null);
  }
  return new Page(new Calls([withHolders(profile, rows)]), Spans.of(rows));
}

function main() {
  /** @type {Page | undefined} */
  let page;
  followTheme(() => page?.redraw());
  const message = byId("message", HTMLElement);
  try {
    const profiles = ["sonde-profile", "sonde-before"]
      .filter((id, side) => side === 0 || document.getElementById(id))
      .map((id) => readProfile(byId(id, HTMLScriptElement).text));
    message.textContent = "No samples were taken.";
    if (profiles[0].events.weight.some((weight) => weight > 0)) {
      page = openPage(profiles);
      document.body.classList.add("ready");
      listenToKeys(page, connect(page));
      page.show();
    }
  } catch (error) {
    message.hidden = false;
    message.textContent = `Cannot draw this profile: ${error instanceof Error ? error.message : String(error)}.`;
  }
}

main();
