// Starts the page, or says why it cannot.
import { Calls } from "./calls.js";
import { connect } from "./controls.js";
import { byId } from "./dom.js";
import { listenToKeys } from "./keys.js";
import { Page } from "./page.js";
import { readProfile } from "./profile.js";
import { followTheme } from "./theme.js";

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
      page = new Page(new Calls(profiles));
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
