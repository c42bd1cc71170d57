// Uses the page as a reader would, and leaves what it saw on the body for FlameGraphPageTest.
const ROW = 20;
const seen = [];
const byId = (id) => document.getElementById(id);
const canvas = byId("graph");

function words(id) {
  const walker = document.createTreeWalker(byId(id), NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) {
    texts.push(walker.currentNode.data);
  }
  return texts.join(" ");
}

/** A point of the window, near the top of a row and so clear of its label. */
function at(across, row) {
  const sheet = byId("sheet").getBoundingClientRect();
  return { clientX: sheet.left + across * sheet.width, clientY: sheet.top + row * ROW + 2 };
}

function colour({ clientX, clientY }) {
  const { left, top } = canvas.getBoundingClientRect();
  const pixel = canvas.getContext("2d").getImageData(clientX - left, clientY - top, 1, 1).data;
  const hex = `#${[...pixel].map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
  const style = getComputedStyle(canvas);
  const names = ["match", ...words("legend").split(" ")];
  return names.find((name) => `${style.getPropertyValue(`--${name}`)}ff` === hex) ?? "other";
}

function colours() {
  seen.push(`colours: ${[0.3, 0.05, 0.7].map((across) => colour(at(across, 2))).join(" ")}`);
}

function tooltip(point) {
  canvas.dispatchEvent(new MouseEvent("mousemove", point));
  return byId("tooltip").hidden ? "hidden" : words("tooltip");
}

function search(text) {
  byId("search").value = text;
  byId("search").dispatchEvent(new Event("input"));
  seen.push(`search: ${words("matched")}`);
}

function escape() {
  document.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
}

try {
  seen.push(`legend: ${words("legend")}`, `warning: ${words("warnings")}`);
  tooltip(at(0.05, 2));
  seen.push(`elements made from names: ${document.querySelectorAll("#markup").length}`);
  colours();
  seen.push(`tooltip: ${tooltip(at(0.3, 2))}`, `tooltip: ${tooltip(at(0.05, 2))}`);

  search("WALK");
  colours();
  canvas.dispatchEvent(new MouseEvent("click", at(0.3, 1)));
  seen.push(`zoom: ${words("status")}`, `search: ${words("matched")}`);
  search("absent");
  escape();
  colours();
  byId("reset").click();
  colours();

  byId("viewport").scrollTop = byId("viewport").scrollHeight;
  byId("viewport").dispatchEvent(new Event("scroll"));
  seen.push(`deepest: ${colour(at(0.9, 65536))} ${tooltip(at(0.9, 65536))}`);
  seen.push(`the canvas fits the window: ${canvas.height <= innerHeight}`);
} catch (error) {
  seen.push(String(error));
}
document.body.dataset.seen = encodeURIComponent(seen.join("\n"));
