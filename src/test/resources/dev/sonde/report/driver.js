// Uses the page as a reader would. FlameGraphPageTest puts each page in a frame that is named for one of the visits
// below, and finds what was seen on that frame.
const ROW = 20;
const COLOURS = ["match", "compiled", "inlined", "native", "grew", "shrank", "noise"];
const seen = [];
const byId = (id) => document.getElementById(id);
const canvas = byId("graph");

function words(node) {
  const walker = document.createTreeWalker(typeof node === "string" ? byId(node) : node, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) {
    texts.push(walker.currentNode.data.trim());
  }
  return texts.filter(Boolean).join(" ");
}

function see(...ids) {
  ids.forEach((id) => seen.push(`${id}: ${byId(id).checkVisibility() ? words(id) : "hidden"}`.trim()));
}

function seeAll(selector) {
  seen.push([...document.querySelectorAll(selector)].map(words).join(" | "));
}

/** A point of the window, near the top of a row and so clear of its label. */
function at(across, row) {
  const sheet = byId("sheet").getBoundingClientRect();
  return { clientX: sheet.left + across * sheet.width, clientY: sheet.top + row * ROW + 2 };
}

/** Shades differ only in opacity, which blurs the other channels by a step or two. */
function colour({ clientX, clientY }) {
  const { left, top } = canvas.getBoundingClientRect();
  const pixel = canvas.getContext("2d").getImageData(clientX - left, clientY - top, 1, 1).data;
  const name = COLOURS.find((candidate) => getComputedStyle(canvas).getPropertyValue(`--${candidate}`).match(/\w\w/g)
    .every((hex, channel) => Math.abs(parseInt(hex, 16) - pixel[channel]) < 5));
  return pixel[3] < 110 && name ? "faded" : (name ?? "other");
}

function colours(row, ...places) {
  seen.push(`colours: ${places.map((across) => colour(at(across, row))).join(" ")}`);
}

function hover(across, row) {
  canvas.dispatchEvent(new MouseEvent("mousemove", at(across, row)));
  see("tooltip");
}

function search(text) {
  byId("search").value = text;
  byId("search").dispatchEvent(new Event("input"));
  see("matched");
}

function press(...keys) {
  for (const key of keys) {
    const event = { key: key.replace("Shift+", ""), shiftKey: key.startsWith("Shift+"), bubbles: true };
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", event));
  }
}

function choose(title, start) {
  const select = [...document.querySelectorAll("label")]
    .find((label) => label.firstChild.textContent === title).control;
  select.selectedIndex = [...select.options].findIndex(({ text }) => text.startsWith(start));
  select.dispatchEvent(new Event("change", { bubbles: true }));
}

function drag(from, to) {
  const { left, width } = byId("timeline").getBoundingClientRect();
  for (const [type, across] of [["mousedown", from], ["mousemove", to], ["mouseup", to]]) {
    byId("timeline").dispatchEvent(new MouseEvent(type, { clientX: left + across * width, bubbles: true }));
  }
}

function sortBy(title) {
  [...document.querySelectorAll("th button")].find((button) => button.textContent === title).click();
}

const visits = {
  mouse() {
    see("legend", "warnings", "time", "filters");
    colours(2, 0.3, 0.05, 0.7);
    hover(0.3, 2);
    search("WALK");
    colours(2, 0.3, 0.05, 0.7);
    canvas.dispatchEvent(new MouseEvent("click", at(0.3, 1)));
    see("status", "matched");
    ["absent", "/^App\\.(main|walk)$/", "/(/", '"App.wal"', ""].forEach(search);
    colours(2, 0.3, 0.05, 0.7);
    byId("back").click();
    colours(2, 0.3, 0.05, 0.7);
    byId("forward").click();
    see("status");
  },

  keys() {
    press("ArrowDown", "ArrowDown", "ArrowLeft");
    see("tooltip");
    press("ArrowRight", "Enter");
    see("status");
    press("ArrowUp", "Enter", "[");
    see("status");
    press("]");
    see("status");
    press("Escape", "/");
    search("walk");
    press("Enter", "n");
    see("tooltip");
    press("Escape");
    see("matched");
    press("ArrowDown", "Enter");
    search("work");
    press("n");
    see("status");
    press("?");
    seen.push(`keys shown: ${byId("keys").open}`);
  },

  reversed() {
    press("2");
    hover(0.7, 1);
    hover(0.55, 2);
    hover(0.85, 2);
    search("main");
  },

  table() {
    press("3");
    seeAll("tr");
    sortBy("Total");
    seeAll("td button");
    sortBy("Total");
    seeAll("td button");
    search("app.");
    sortBy("Method");
    seeAll("td button");
    press("ArrowDown", "ArrowDown");
    document.activeElement.click();
    see("methods", "matched");
  },

  theme() {
    const look = () => `${getComputedStyle(document.body).backgroundColor} ${colour(at(0.7, 1))}`;
    seen.push(look());
    press("d");
    seen.push(look());
    press("d");
    seen.push(look());
  },

  filters() {
    seeAll("label");
    choose("Thread", "pool-*");
    see("selected");
    choose("route", "/b");
    see("selected");
    hover(0.5, 1);
    choose("Thread", "main");
    see("message", "viewport");
    press("[", "[");
    see("selected");
    press("0");
    see("selected");
  },

  timeline() {
    drag(0.752, 0.252);
    see("range", "selected");
    press("t", "Escape", "ArrowRight", "Shift+ArrowRight", "ArrowRight");
    see("range", "selected");
  },

  live() {
    see("axis");
    hover(0.5, 0);
    drag(0, 0.498);
    see("range", "selected");
    press("3");
    seeAll("tr");
  },

  diff() {
    see("legend", "time");
    colours(1, 0.07, 0.17, 0.35, 0.75);
    [0.07, 0.17, 0.35, 0.75].forEach((across) => hover(across, 1));
    search("parse");
    press("Escape", "3");
    seeAll("td button");
  },

  markup() {
    hover(0.9, 1);
    seeAll("label");
    press("3");
    seeAll("td button");
    seen.push(`elements made from names: ${document.querySelectorAll("#markup").length}`);
  },

  deep() {
    for (const view of ["1", "2"]) {
      press(view);
      byId("viewport").scrollTop = byId("viewport").scrollHeight;
      byId("viewport").dispatchEvent(new Event("scroll"));
      colours(65536, 0.5);
      canvas.dispatchEvent(new MouseEvent("click", at(0.5, 65536)));
      see("status");
    }
    seen.push(`the canvas fits the window: ${canvas.height <= innerHeight}`);
  },

  empty: () => see("message", "search"),
  damaged: () => see("message", "search"),
};

try {
  visits[frameElement.name]();
} catch (error) {
  seen.push(String(error.stack));
}
frameElement.dataset.seen = encodeURIComponent(seen.join("\n"));
