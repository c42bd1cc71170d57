// What a box looks like: its colour and its words.
import { compare } from "./estimate.js";
import { clipped, percent, signedPoints } from "./units.js";

/** @import { Brush } from "./dom.js" */
/** @import { Box, Tree } from "./tree.js" */
/** @typedef {{ box: Box, x: number, width: number }} Place */

export const ROW = 20;

const PADDING = 5;
const NARROWEST_LABEL = 28;
const FADED = 0.35;

/**
 * Alone, a box has the colour of own code or of its kind, in a shade that tells its class from its neighbours'.
 * In a diff the shade says by what factor its share changed.
 * @param {Tree} tree
 * @param {Box} box
 */
function look(tree, box) {
  if (!box.parent) {
    return { colour: "all", strength: 1, figure: "" };
  }
  if (tree.stacks.isDiff) {
    const { before, after, difference, trend, fate } = compare(box.total, tree.selection);
    return trend === "noise"
      ? { colour: trend, strength: 1, figure: fate }
      : {
        colour: trend,
        strength: 0.5 + (0.5 * Math.abs(difference)) / Math.max(before, after),
        figure: `${fate} ${signedPoints(difference)}`.trim(),
      };
  }
  const { name } = tree.names(box);
  let hash = 0;
  for (let at = Math.min(name.includes(".") ? name.lastIndexOf(".") : name.length, 200) - 1; at >= 0; at--) {
    hash = (hash * 31 + name.charCodeAt(at)) % 1009;
  }
  const figure = percent(box.total[0], tree.selection.whole[0]);
  return tree.stacks.methods.own[box.method]
    ? { colour: "own", strength: 1 - (hash % 5) * 0.03, figure }
    : { colour: tree.kinds(box)[0].kind, strength: 1 - (hash % 5) * 0.07, figure };
}

/**
 * The longest form of the name that fits, else the start of the shortest.
 * @param {CanvasRenderingContext2D} context
 * @param {{ name: string, shortName: string, lastName: string }} names
 * @param {number} room
 */
function fitted(context, { name, shortName, lastName }, room) {
  let text = clipped([name, shortName].find((form) => context.measureText(clipped(form)).width <= room) ?? lastName);
  let length = text.length;
  for (let { width } = context.measureText(text); width > room; { width } = context.measureText(text)) {
    length = Math.floor((length * room) / width);
    text = length > 1 ? `${lastName.slice(0, length)}\u2026` : "";
  }
  return text;
}

/**
 * @param {Brush} brush
 * @param {Place} place of a run of boxes that are too narrow to draw
 * @param {boolean} faded
 */
export function paintCrowd({ context, dip }, { box, x, width }, faded) {
  dip("stub", faded ? 0.5 * FADED : 0.5);
  context.fillRect(x, box.depth * ROW, width, ROW - 1);
  if (width > 6 * NARROWEST_LABEL) {
    dip("quiet");
    context.fillText("many narrow boxes", x + PADDING, (box.depth + 0.5) * ROW);
  }
}

/**
 * @param {Brush} brush
 * @param {Tree} tree
 * @param {Place} place
 * @param {boolean} matched
 * @param {boolean} faded
 */
export function paint({ context, dip }, tree, { box, x, width }, matched, faded) {
  const { colour, strength, figure } = look(tree, box);
  const y = box.depth * ROW;
  if (matched && !tree.stacks.isDiff) {
    dip("match");
  } else {
    dip(colour, faded ? strength * FADED : strength);
  }
  if (width < 4) {
    context.fillRect(x, y, matched ? Math.max(1, width) : width * 0.8, ROW - 1);
    return;
  }
  context.beginPath();
  context.roundRect(Math.round(x), y, Math.round(x + width) - Math.round(x) - 1, ROW - 1, 3);
  context.fill();
  if (tree.stacks.isDiff && tree.stacks.methods.own[box.method]) {
    dip("own", faded ? FADED : 1);
    context.fillRect(Math.round(x) + 1, y + ROW - 3, Math.round(x + width) - Math.round(x) - 3, 2);
  }
  const ink = colour === "own" && !matched && !faded ? "paper" : "ink";
  if (width >= NARROWEST_LABEL) {
    const names = tree.names(box);
    const figureWidth = context.measureText(figure).width;
    let room = width - 2 * PADDING;
    if (context.measureText(clipped(names.shortName)).width + figureWidth + 2 * PADDING <= room) {
      dip(ink, faded ? 0.5 : 0.8);
      context.fillText(figure, x + width - PADDING - 1 - figureWidth, y + ROW / 2);
      room -= figureWidth + 2 * PADDING;
    }
    dip(ink, faded ? 0.65 : 1);
    context.fillText(fitted(context, names, room), x + PADDING, y + ROW / 2);
  }
}
