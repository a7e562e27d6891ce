// What the panels share: elements, canvases and colours.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * A string among the children stays text, whatever it holds.
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/**
 * Words in which what stands between backticks is code.
 * @param {string} text
 */
export function withCode(text) {
  return text.split("`").map((part, at) => (at % 2 ? element("code", "", part) : part));
}

/**
 * Leaves the text alone if it is the same, which spares a layout and keeps a selection.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * @param {number} value
 * @param {number} low It wins if it is above `high`.
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/**
 * Calls `onDrag` with each move of a pressed pointer. A finger that swipes to scroll is left to the
 * browser, which ends the drag.
 * @param {HTMLElement} target
 * @param {(event: PointerEvent, right: number, down: number) => void} onDrag
 */
export function watchDrags(target, onDrag) {
  let last = { x: 0, y: 0 };
  target.addEventListener("pointerdown", ({ pointerId, button, x, y }) => {
    if (button === 0) target.setPointerCapture(pointerId);
    last = { x, y };
  });
  target.addEventListener("pointermove", (event) => {
    const [right, down] = [event.x - last.x, event.y - last.y];
    const isSwipe = event.pointerType === "touch" && Math.abs(down) >= Math.abs(right);
    if (!target.hasPointerCapture(event.pointerId) || (isSwipe && narrowWindow.matches)) return;
    last = { x: event.x, y: event.y };
    onDrag(event, right, down);
  });
}

/** Here the panels stand below each other, and the page scrolls. */
export const narrowWindow = matchMedia("(max-width: 900px)");

/**
 * Clears a canvas, and gives a pen that draws on it in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {{ width: number, height: number }} size
 */
export function freshPen(canvas, size) {
  const [width, height] = [size.width, size.height].map((it) => Math.ceil(it * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  pen.textBaseline = "middle";
  return pen;
}

/**
 * A size that follows the element's, so that drawing never has to ask the layout.
 * @param {Element} watched
 * @param {() => void} onChange
 */
export function watchSize(watched, onChange) {
  const size = { width: watched.clientWidth, height: watched.clientHeight };
  new ResizeObserver(() => {
    Object.assign(size, { width: watched.clientWidth, height: watched.clientHeight });
    onChange();
  }).observe(watched);
  return size;
}

export const darkTheme = matchMedia("(prefers-color-scheme: dark)");

/** The colours of `style.css` that canvases use. Reading them for each picture would be slow. */
export const theme = readTheme();
darkTheme.addEventListener("change", () => Object.assign(theme, readTheme()));

function readTheme() {
  const style = getComputedStyle(document.documentElement);
  const names = ["panel", "line", "text", "faint", "accent", "lit", "wait", "bad"];
  const [panel, line, text, faint, accent, lit, wait, bad] = names.map((name) =>
    style.getPropertyValue(`--${name}`),
  );
  return { panel, line, text, faint, accent, lit, wait, bad, isDark: darkTheme.matches };
}

/** The hues of `Color` in `shape.rs`, from `Red` on. */
const HUES = [25, 55, 95, 145, 200, 258, 305, 350];

/** @param {number} color 1 for `Gray`, and on from there; 0 for none. */
export function shapeColor(color) {
  const lightness = theme.isDark ? 0.72 : 0.62;
  if (color < 2) return `oklch(${theme.isDark ? 0.56 : 0.66} 0.025 260)`;
  return `oklch(${color === 4 ? 0.8 : lightness} 0.18 ${HUES[color - 2]})`;
}

/**
 * States that are written near each other get hues that are far apart.
 * @param {number} state
 * @param {"ink" | "band"} use A band has text on it.
 */
export function stateColor(state, use) {
  const tones = theme.isDark
    ? { ink: "0.74 0.14", band: "0.45 0.09" }
    : { ink: "0.6 0.15", band: "0.85 0.08" };
  return `oklch(${tones[use]} ${(state * 137.5 + 250) % 360})`;
}
