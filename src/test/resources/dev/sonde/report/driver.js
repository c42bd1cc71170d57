// Uses the page as a reader would. The tests add it to each page, and then call `visit`, or single functions of it.
/* exported visit, centre, cutOff, tracks, pointAt */
const ROW = 20;
const COLOURS = ["match", "own", "compiled", "inlined", "native", "grew", "shrank", "noise"];
const seen = [];
const byId = (id) => document.getElementById(id);
const canvas = byId("graph");

// No test may pass over an error of the page's.
const errors = [];
addEventListener("error", ({ message }) => errors.push(message));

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
function colour({ clientX, clientY }, on = canvas, candidates = COLOURS) {
  const { left, top } = on.getBoundingClientRect();
  const pixel = on.getContext("2d").getImageData(clientX - left, clientY - top, 1, 1).data;
  const name = candidates.find((candidate) => getComputedStyle(canvas).getPropertyValue(`--${candidate}`).match(/\w\w/g)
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

function drag(from, to, id = "timeline") {
  const { left, width } = byId(id).getBoundingClientRect();
  for (const [type, across] of [["mousedown", from], ["mousemove", to], ["mouseup", to]]) {
    byId(id).dispatchEvent(new MouseEvent(type, { clientX: left + across * width, bubbles: true }));
  }
}

function sortBy(title) {
  [...document.querySelectorAll("th button")].find((button) => button.textContent === title).click();
}

/** Does what makes the browser go to another entry of its history, and waits until the page has drawn that entry. */
function travel(action) {
  return new Promise((arrived) => {
    addEventListener("popstate", () => requestAnimationFrame(() => setTimeout(arrived)), { once: true });
    action();
  });
}

function follow(fragment) {
  return travel(() => (location.hash = fragment));
}

function seeAddress() {
  seen.push(`address: ${location.hash}`.trim());
}

function named(selector, text) {
  return [...document.querySelectorAll(selector)].find((node) => words(node).includes(text));
}

function centre(node) {
  const { left, top, width, height } = node.getBoundingClientRect();
  return { clientX: left + width / 2, clientY: top + height / 2 };
}

function fromMenu(across, row, item) {
  canvas.dispatchEvent(new MouseEvent("contextmenu", { ...at(across, row), bubbles: true }));
  named("#menu button", item).click();
}

/** The names of the boxes from the root down, at one place across. */
function column(across) {
  const names = [];
  for (let row = 1; ; row++) {
    canvas.dispatchEvent(new MouseEvent("mousemove", at(across, row)));
    if (byId("tooltip").hidden) {
      break;
    }
    names.push(words(byId("tooltip").firstChild));
  }
  seen.push(`column: ${names.join(" > ")}`);
}

/** A point of the timeline or of the lanes. */
function atTime(id, millis, down) {
  const { left, top, width } = byId(id).getBoundingClientRect();
  return { clientX: left + (millis / 2000) * width, clientY: top + down };
}

function pauses(...times) {
  const marked = times
    .filter((millis) => colour(atTime("timeline", millis, 1), byId("timeline"), ["gc-pause"]) === "gc-pause");
  seen.push(`pauses at: ${marked.join(" ")}`);
}

/** How many figures the tables show, and those of them that are not wholly in view. */
function cutOff() {
  const cells = [...document.querySelectorAll("th, td:not(:last-child)")].filter((cell) => cell.checkVisibility());
  const cut = cells.filter((cell) => {
    const text = document.createRange();
    text.selectNodeContents(cell);
    const { left, right } = text.getBoundingClientRect();
    const room = cell.getBoundingClientRect();
    const panel = cell.closest("main > div");
    return left < Math.max(0, room.left) || right > Math.min(panel.clientWidth, room.right)
      || panel.scrollWidth > panel.clientWidth;
  });
  return `${cells.length} cells, cut off: [${cut.map(words)}]`;
}

/** A line for each row of a span's timeline, with each block's extent in percent of the span. */
function tracks() {
  return [...byId("span-lanes").children].map((row) => {
    const blocks = [...row.querySelectorAll("div > *")].map((block) => {
      const [left, width] = [block.style.left, block.style.width].map(parseFloat);
      return `${words(block)} ${Math.round(left)}-${Math.round(left + width)}`;
    });
    return `${words(row.firstChild)}: ${blocks.join(", ")}`;
  }).join("\n");
}

/** Gives the tooltip. */
function pointAt(node) {
  node.dispatchEvent(new MouseEvent("mousemove", centre(node)));
  return words("tooltip");
}

const visits = {
  async mouse() {
    see("legend", "warnings", "time", "filters");
    colours(2, 0.3, 0.05, 0.7);
    hover(0.3, 2);
    search("WALK");
    colours(2, 0.3, 0.05, 0.7);
    canvas.dispatchEvent(new MouseEvent("click", at(0.3, 1)));
    see("status", "matched");
    ["absent", "/^App\\.(main|walk)$/", "/(/", '"App.wal"', ""].forEach(search);
    colours(2, 0.3, 0.05, 0.7);
    // The last searches are one step, and so are the zoom and the first search.
    for (let step = 0; step < 3; step++) {
      await travel(() => byId("back").click());
    }
    colours(2, 0.3, 0.05, 0.7);
    await travel(() => byId("forward").click());
    await travel(() => byId("forward").click());
    see("status");
  },

  async keys() {
    press("ArrowDown", "ArrowDown", "ArrowLeft");
    see("tooltip");
    press("ArrowRight", "Enter");
    see("status");
    press("ArrowUp", "Enter");
    await travel(() => press("["));
    see("status");
    await travel(() => press("]"));
    see("status");
    press("Escape", "/");
    search("walk");
    press("Enter", "Enter");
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
    seeAll(".name");
    sortBy("Total");
    seeAll(".name");
    search("app.");
    sortBy("Method");
    seeAll(".name");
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

  async filters() {
    seeAll("#filters label");
    choose("Thread", "pool-*");
    see("selected");
    choose("route", "/b");
    see("selected");
    hover(0.5, 1);
    choose("Thread", "main");
    see("message", "viewport");
    await travel(() => press("["));
    await travel(() => press("["));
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
    seeAll(".name");
  },

  markup() {
    hover(0.9, 1);
    seeAll("#filters label");
    press("3");
    seeAll(".name");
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

  own() {
    see("own", "legend");
    seen.push(`colours: ${[1, 2, 3, 4].map((row) => colour(at(0.7, row))).join(" ")}`);
    canvas.dispatchEvent(new MouseEvent("click", at(0.5, 3)));
    press("o");
    see("status");
    press("Escape");
    [0.1, 0.45, 0.7].forEach(column);
    hover(0.5, 0);
    press("3");
    seeAll("#rows tr");
    press("1");
    canvas.dispatchEvent(new MouseEvent("click", at(0.7, 3)));
    press("o");
    see("status");
    column(0.1);
  },

  hiding() {
    fromMenu(0.5, 4, "Hide");
    column(0.45);
    fromMenu(0.45, 4, "Hide");
    hover(0.5, 3);
    fromMenu(0.1, 1, "Hide");
    column(0.1);
    hover(0.5, 0);
    fromMenu(0.3, 3, "Focus");
    see("chips", "selected");
    seeAddress();
    press("2");
    column(0.1);
    named("#chips button", "Itr.next").click();
    named("#chips button", "Focus").click();
    see("chips", "selected");
    press("0");
    see("chips");
  },

  calls() {
    fromMenu(0.5, 3, "Callers");
    see("subject", "callers", "callees", "lines");
    named("#callers .name", "Shop.main").click();
    see("lines");
    named("#callees .name", "Cart.price").click();
    see("subject", "callers", "callees", "lines");
    seeAddress();
    choose("Thread", "worker");
    see("subject", "callers");
  },

  searching() {
    press("3");
    const texts = ["/CART\\./i", "/cart/gi", "price|GC_", '"gc_work" | next', "java.*.f*ch", "t\\.(price|main)$"];
    for (const text of texts) {
      byId("search").value = text;
      byId("search").dispatchEvent(new Event("input"));
      seeAll(".name :last-child");
    }
    search("/(.*)*x/");
    search("Cart.totl");
    named("#matched button", "Cart.total").click();
    see("matched");
    search("Itr");
    choose("Thread", "worker");
    see("matched");
  },

  matches() {
    for (const view of ["1", "2"]) {
      press(view);
      search(view === "1" ? "needle" : "thin");
      for (const key of ["n", "n", "n", "N"]) {
        press(key);
        seen.push(`${words("tour")}: ${words("tooltip").replace(/ (Self|Margin).*/, "")}`);
      }
    }
  },

  async address() {
    await follow("view=methods&search=acme&filters=thread:main&range=0-1&hide=acme.Cart.total&lanes=off&sort=-total");
    see("notice", "selected", "range", "chips", "threads");
    seeAll("#rows tr");
    const markup = encodeURIComponent('<img id="markup" src="x">');
    for (const fragment of [
      "view=methods&search=%E0%A4%A", `view=${markup}`, `${markup}=1`, "__proto__=1", "view=methods&view=graph",
      "view=methods&range=9-1", "range=1e999-NaN", "zoom=../..", "filters=thread:nobody", "sort=constructor", "fold=1",
      "view=methods&hide=Cart.totl",
    ]) {
      await follow(fragment);
      const isPlain = byId("viewport").checkVisibility() && byId("reset").disabled && byId("search").value === "";
      const fault = words("notice").replace("This is the plain view, since in the address ", "");
      seen.push(`${isPlain ? "plain" : "not plain"}: ${fault}`);
    }
    await follow(`search=${markup}`);
    see("notice");
    seen.push(byId("search").value, `elements made from the address: ${document.querySelectorAll("#markup").length}`);
  },

  lanes() {
    see("lane-names", "states", "filters");
    const states = ["runnable", "blocked", "gc-pause", "safepoint", "waiting"];
    const lanes = byId("lanes");
    const look = () => seen.push([[105, 0], [505, 0], [1005, 0], [1505, 0], [505, 1]]
      .map(([millis, lane]) => colour(atTime("lanes", millis, lane * 16 + 12), lanes, states)).join(" "));
    look();
    lanes.dispatchEvent(new MouseEvent("mousemove", atTime("lanes", 1005, 8)));
    see("tooltip");
    pauses(105, 505, 1005, 1505);
    named("#lane-names button", "virtual").click();
    see("selected");
    look();
    named("#lane-names button", "virtual").click();
    for (const [type, millis] of [["mousedown", 905], ["mousemove", 1595], ["mouseup", 1595]]) {
      lanes.dispatchEvent(new MouseEvent(type, { ...atTime("lanes", millis, 8), bubbles: true }));
    }
    press("l");
    see("selected", "threads");
    seeAddress();
  },

  pauses: () => pauses(105, 505, 1005, 1505),

  types() {
    press("o");
    [0.1, 0.9].forEach(column);
    press("o", "3");
    see("view-methods", "status", "columns");
    seeAll("#rows tr:first-child");
    press("ArrowDown", "4");
    see("subject", "callers", "callees", "lines");
  },

  diffTools() {
    see("filters");
    press("3");
    for (const title of ["Self change", "Self change", "Total before"]) {
      sortBy(title);
      seeAll("th[aria-sort$=ending], .name");
      seen.push(document.querySelector("th[aria-sort$=ending]").getAttribute("aria-sort"));
    }
    choose("Thread", "added");
    see("selected", "rows");
    seeAddress();
    press("1");
    colours(1, 0.01, 0.99);
    press("0");
    fromMenu(0.3, 1, "Callers");
    see("subject");
  },

  empty: () => see("message", "search"),
  damaged: () => see("message", "search"),
};

/** Gives the lines that a visit saw. */
async function visit(name) {
  try {
    await visits[name]();
  } catch (error) {
    seen.push(`${error} ${error.stack}`);
  }
  return [...seen, ...errors].join("\n");
}
