// Light or dark: as the system has it, until the reader switches. Switching back follows the system again.
import { byId } from "./dom.js";

const THEME_KEY = "sonde-theme";

/**
 * Browsers may refuse storage to a file, and then the choice lasts only as long as the page.
 * @param {(storage: Storage) => void} use
 */
function withStorage(use) {
  try {
    use(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) {
      throw error;
    }
  }
}

/** @param {() => void} redraw */
export function followTheme(redraw) {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const system = () => (dark.matches ? "dark" : "light");
  const { dataset } = document.documentElement;
  let chosen = "";
  withStorage((storage) => (chosen = storage.getItem(THEME_KEY) ?? ""));
  dataset.theme = chosen || system();
  dark.addEventListener("change", () => {
    dataset.theme = chosen || system();
    redraw();
  });
  byId("theme", HTMLElement).addEventListener("click", () => {
    dataset.theme = dataset.theme === "dark" ? "light" : "dark";
    chosen = dataset.theme === system() ? "" : dataset.theme;
    withStorage((storage) => storage.setItem(THEME_KEY, chosen));
    redraw();
  });
}
