// The bars between the panels, which move with a pointer or with the arrow keys.

import { clamp, watchDrags } from "./dom.js";

/** In pixels. */
const SMALLEST_PANEL = 80;
const KEY_STRIDE = 24;

/**
 * @param {HTMLElement} bar
 * @param {number} right
 * @param {number} down
 */
function moveSplitter(bar, right, down) {
  const isUpright = bar.ariaOrientation === "vertical";
  const panels = /** @type {HTMLElement[]} */ ([
    bar.previousElementSibling,
    bar.nextElementSibling,
  ]);
  const sizes = panels.map((it) => it.getBoundingClientRect()[isUpright ? "width" : "height"]);
  const growths = panels.map((it) => Number(getComputedStyle(it).flexGrow));
  const [total, growth] = [sizes[0] + sizes[1], growths[0] + growths[1]];
  const first = clamp(
    sizes[0] + (isUpright ? right : down),
    SMALLEST_PANEL,
    total - SMALLEST_PANEL,
  );
  // Panels that grow with the window go on doing so, in their new shares.
  if (growths[1] === 0) panels[1].style.flexBasis = `${total - first}px`;
  else {
    panels[0].style.flexGrow = String((growth * first) / total);
    panels[1].style.flexGrow = String((growth * (total - first)) / total);
  }
  bar.ariaValueNow = String(Math.round((100 * first) / total));
}

export function enableSplitters() {
  for (const bar of document.querySelectorAll("hr")) {
    watchDrags(bar, (_, right, down) => moveSplitter(bar, right, down));
    bar.onkeydown = ({ key }) => {
      const stride = (/** @type {string} */ back, /** @type {string} */ on) =>
        KEY_STRIDE * (Number(key === `Arrow${on}`) - Number(key === `Arrow${back}`));
      if (key.startsWith("Arrow")) moveSplitter(bar, stride("Left", "Right"), stride("Up", "Down"));
    };
  }
}
