// The picked agent's diagram, with its active states and the rules that fired lit.

import { byId, element, watchSize } from "./dom.js";
import { spanAt } from "./recording.js";

/** Below this the labels cannot be read, so the panel scrolls instead. */
const SMALLEST_SCALE = 0.65;
const PADDING = 18;

/** @param {import("./player.js").Player} player */
export function diagramView(player) {
  const panel = byId("diagram", HTMLElement);
  const fit = byId("fit-diagram", HTMLButtonElement);
  const size = watchSize(byId("diagram-panel", HTMLElement), rescale);
  /** @type {import("./recording.js").Machine | undefined} */
  let shownMachine;
  /** @type {import("./recording.js").Span | undefined} */
  let shownSpan;
  /** @type {Element[]} */
  let fired = [];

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

  fit.onclick = () => {
    fit.ariaPressed = String(fit.ariaPressed !== "true");
    rescale();
  };

  /** @param {import("./recording.js").Machine} machine */
  function show({ svg, states }) {
    byId("machine", HTMLElement).textContent = states[0].name;
    if (svg) panel.innerHTML = svg;
    else panel.replaceChildren(element("p", "empty", "This machine is too large to draw."));
    rescale();
  }

  /** @param {import("./recording.js").Span | undefined} span */
  function light(span) {
    const node = (/** @type {number} */ state) => panel.querySelector(`[data-node="${state}"]`);
    for (const lit of panel.querySelectorAll(".active")) lit.classList.remove("active");
    for (const state of span?.active ?? []) node(state)?.classList.add("active");
    const newest = span?.leaves.findLast((state) => !shownSpan?.leaves.includes(state));
    const area = newest ? node(newest)?.getBoundingClientRect() : undefined;
    if (!area) return;
    const view = panel.getBoundingClientRect();
    const offCentre = (
      /** @type {"left" | "top"} */ low,
      /** @type {"right" | "bottom"} */ high,
    ) =>
      area[low] < view[low] || area[high] > view[high]
        ? (area[low] + area[high] - view[low] - view[high]) / 2
        : 0;
    panel.scrollBy(offCentre("left", "right"), offCentre("top", "bottom"));
  }

  return () => {
    const { agent, frame, recording } = player;
    const span = agent && spanAt(agent, frame);
    const machine = span?.machine ?? agent?.spans.at(-1)?.machine;
    if (machine !== shownMachine) {
      if (machine) show(machine);
      else [panel, byId("machine", HTMLElement)].forEach((it) => it.replaceChildren());
      [shownMachine, shownSpan] = [machine, undefined];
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
