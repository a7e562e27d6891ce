// The picked agent's diagram, with its active states and the rules that fired lit.

import { byId, element, watchSize } from "./dom.js";
import { spanAt } from "./recording.js";

/** Below this the labels cannot be read, so the panel scrolls instead. */
const SMALLEST_SCALE = 0.65;
const PADDING = 18;

/** @param {DOMRect[]} areas */
function around(areas) {
  const left = Math.min(...areas.map((it) => it.left));
  const top = Math.min(...areas.map((it) => it.top));
  const right = Math.max(...areas.map((it) => it.right));
  const bottom = Math.max(...areas.map((it) => it.bottom));
  return new DOMRect(left, top, right - left, bottom - top);
}

/**
 * How far to scroll to centre a stretch, unless it is in sight already.
 * @param {number} start
 * @param {number} length
 * @param {number} room
 */
function toCentre(start, length, room) {
  return start < 0 || start + length > room ? start + (length - room) / 2 : 0;
}

/** @param {import("./player.js").Player} player */
export function diagramView(player) {
  const panel = byId("diagram", HTMLElement);
  const fit = byId("fit-diagram", HTMLButtonElement);
  const size = watchSize(byId("diagram-panel", HTMLElement), refit);
  /** @type {import("./recording.js").Machine | undefined} */
  let shownMachine;
  /** @type {import("./recording.js").Span | undefined} */
  let shownSpan;
  /** @type {Element[]} */
  let fired = [];
  /** Until the button is clicked, it is pressed whenever the active states need that. */
  let isFitAutomatic = true;

  const node = (/** @type {number} */ state) => panel.querySelector(`[data-node="${state}"]`);

  function rescale() {
    const svg = panel.querySelector("svg");
    if (!svg) return;
    const { width, height } = svg.viewBox.baseVal;
    const toFitWidth = (size.width - PADDING) / width;
    const toFit = Math.min(1.25, toFitWidth, (panel.offsetHeight - PADDING) / height);
    const scale =
      fit.ariaPressed === "true" || toFit >= SMALLEST_SCALE
        ? toFit
        : Math.max(SMALLEST_SCALE, Math.min(1, toFitWidth - 0.03));
    Object.assign(svg.style, { width: `${width * scale}px`, height: `${height * scale}px` });
  }

  function refit() {
    if (isFitAutomatic) fit.ariaPressed = "false";
    rescale();
    reveal(shownSpan?.leaves ?? []);
  }

  fit.onclick = () => {
    isFitAutomatic = false;
    fit.ariaPressed = String(fit.ariaPressed !== "true");
    refit();
  };

  /**
   * Brings all these states into sight or, if they may not be shrunk to fit, the last.
   * @param {number[]} states
   */
  function reveal(states) {
    const areas = states.flatMap((state) => (state && node(state)?.getBoundingClientRect()) || []);
    if (areas.length === 0) return;
    let area = around(areas);
    if (area.width > panel.clientWidth || area.height > panel.clientHeight) {
      if (isFitAutomatic) {
        fit.ariaPressed = "true";
        return rescale();
      }
      area = areas[areas.length - 1];
    }
    const { left, top } = panel.getBoundingClientRect();
    panel.scrollBy(
      toCentre(area.left - left, area.width, panel.clientWidth),
      toCentre(area.top - top, area.height, panel.clientHeight),
    );
  }

  /** @param {import("./recording.js").Machine} machine */
  function show({ svg, states }) {
    byId("machine", HTMLElement).textContent = states[0].name;
    if (svg) panel.innerHTML = svg;
    else panel.replaceChildren(element("p", "empty", "This machine is too large to draw."));
    refit();
  }

  /** @param {import("./recording.js").Span | undefined} span */
  function light(span) {
    for (const lit of panel.querySelectorAll(".active")) lit.classList.remove("active", "still");
    for (const state of span?.active ?? []) node(state)?.classList.add("active");
    for (const state of span?.suspended ?? []) node(state)?.classList.add("still");
    const leaves = span?.leaves ?? [];
    const entered = leaves.filter((state) => !shownSpan?.leaves.includes(state));
    reveal([...leaves, ...entered]);
  }

  return () => {
    const { agent, frame, recording } = player;
    const span = agent && spanAt(agent, frame);
    const machine = span?.machine ?? agent?.spans.at(-1)?.machine;
    if (machine !== shownMachine) {
      [shownMachine, shownSpan] = [machine, undefined];
      if (machine) show(machine);
      else [panel, byId("machine", HTMLElement)].forEach((it) => it.replaceChildren());
    }
    if (span !== shownSpan) light(span);
    shownSpan = span;

    const traces = agent ? recording.traces(frame, agent) : [];
    const moves = new Set(traces.filter(({ kind }) => kind === "entered").map(({ id }) => id));
    const rules = new Set(traces.filter(({ kind }) => kind === "fired").map(({ id }) => id));
    for (const part of fired) part.classList.remove("fired");
    fired = [...rules].flatMap((id) => {
      const parts = [...panel.querySelectorAll(`[data-rule="${id}"]`)];
      // The arrow of a jump in a block may not have been taken, though its rule fired.
      const isSure = machine?.rules[id].text.includes("->");
      return parts.filter(
        (part) => isSure || part.matches("text") || moves.has(Number(part.getAttribute("data-to"))),
      );
    });
    for (const part of fired) part.classList.add("fired");
  };
}
