// Small helpers for the document. Names reach the page only as text nodes.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) {
    throw new Error(`it has no '${id}'`);
  }
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {(Node | string)[]} children
 */
export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * @param {Node | string} label
 * @param {() => void} action
 */
export function button(label, action) {
  const made = element("button", label);
  made.addEventListener("click", action);
  return made;
}

/** @param {string} colour the name of one in page.css */
export function swatch(colour) {
  const made = element("i");
  made.className = "swatch";
  made.style.background = `var(--${colour})`;
  return made;
}

/**
 * Clears a canvas and gives it a size, sharp on any screen.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function blank(canvas, width, height) {
  const context = canvas.getContext("2d");
  if (!context) {
    throw new Error("this browser has no canvas");
  }
  canvas.style.height = `${height}px`;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const style = getComputedStyle(canvas);
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = `${style.fontSize} ${style.fontFamily}`;
  context.textBaseline = "middle";
  /** @type {Record<string, string>} */
  const known = {};
  /** @type {(colour: string, strength?: number) => void} */
  const dip = (colour, strength = 1) => {
    context.fillStyle = known[colour] ??= style.getPropertyValue(`--${colour}`);
    context.globalAlpha = strength;
  };
  return { context, dip };
}

/** @typedef {ReturnType<typeof blank>} Brush */
