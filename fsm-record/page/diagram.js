// The picked agent's diagram, with its active states and the arrows that it took lit.

import { byId, clamp, element, setText, watchDrags, watchSize } from "./dom.js";
import { takenArrows } from "./story.js";

/** The diagram shrinks this far to fit. If that is not enough, it scrolls at the next scale. */
const SMALLEST_FIT = 0.62;
const READABLE_SCALE = 0.85;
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

class Diagram {
  panel = byId("diagram", HTMLElement);
  fit = byId("fit-diagram", HTMLButtonElement);
  /** @type {"automatic" | "fit" | number} */
  zoom = "automatic";
  scale = 1;
  /** @type {import("./machine.js").Machine | undefined} */
  machine;
  /** @type {import("./recording.js").Span | undefined} */
  span;
  /** @type {{ part: SVGElement, rule?: string }[]} Each with its `data-` attributes. */
  arrows = [];
  /** @type {Element[]} */
  fired = [];

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    const { panel } = this;
    this.player = player;
    // Its own size would change with its scroll bars.
    this.size = watchSize(byId("diagram-frame", HTMLElement), () => this.refit());
    this.fit.onclick = () => {
      this.zoom = this.zoom === "fit" ? "automatic" : "fit";
      this.refit();
    };
    byId("enlarge", HTMLButtonElement).onclick = () => this.zoomBy(1.25);
    byId("shrink", HTMLButtonElement).onclick = () => this.zoomBy(0.8);
    panel.onkeydown = ({ key, ctrlKey, metaKey }) => {
      if ("+=-".includes(key) && !ctrlKey && !metaKey) this.zoomBy(key === "-" ? 0.8 : 1.25);
    };
    panel.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoomBy(1.004 ** -clamp(event.deltaY, -60, 60), event);
    };
    watchDrags(panel, ({ pointerType }, right, down) => {
      if (pointerType !== "touch") panel.scrollBy(-right, -down);
    });
  }

  /** @param {number} state */
  node(state) {
    return this.panel.querySelector(`[data-node="${state}"]`);
  }

  /**
   * @param {number} factor
   * @param {{ x: number, y: number }} [point] It stays where it is. The default is the middle.
   */
  zoomBy(factor, point) {
    const [svg, view] = [this.panel.querySelector("svg"), this.panel.getBoundingClientRect()];
    if (!svg) return;
    const { x, y } = point ?? { x: view.x + view.width / 2, y: view.y + view.height / 2 };
    const before = svg.getBoundingClientRect();
    this.zoom = clamp(this.scale * factor, 0.05, 4);
    this.rescale();
    const after = svg.getBoundingClientRect();
    const growth = after.width / before.width;
    this.panel.scrollBy(
      after.x + (x - before.x) * growth - x,
      after.y + (y - before.y) * growth - y,
    );
  }

  rescale() {
    const { zoom, size } = this;
    const svg = this.panel.querySelector("svg");
    this.fit.ariaPressed = String(zoom === "fit");
    if (!svg) return;
    const { width, height } = svg.viewBox.baseVal;
    const shares = [(size.width - PADDING) / width, (size.height - PADDING) / height];
    const toFit = clamp(Math.min(...shares), 0.01, 1.25);
    const fits = zoom === "fit" || toFit >= SMALLEST_FIT;
    this.scale = typeof zoom === "number" ? zoom : fits ? toFit : READABLE_SCALE;
    Object.assign(svg.style, {
      width: `${width * this.scale}px`,
      height: `${height * this.scale}px`,
    });
    svg.style.setProperty("--scale", String(this.scale));
  }

  refit() {
    this.rescale();
    this.reveal([...(this.span?.leaves ?? []).map((state) => this.node(state)), ...this.fired]);
  }

  /**
   * Brings the first part into sight, and with it as many of the others as there is room for.
   * @param {(Element | null)[]} parts
   */
  reveal(parts) {
    const { panel } = this;
    const areas = parts.flatMap((part) => part?.getBoundingClientRect() ?? []);
    if (areas.length === 0) return;
    const area = areas.reduce((sum, next) => {
      const both = around([sum, next]);
      return both.width <= panel.clientWidth && both.height <= panel.clientHeight ? both : sum;
    });
    const { left, top } = panel.getBoundingClientRect();
    panel.scrollBy(
      toCentre(area.left - left, area.width, panel.clientWidth),
      toCentre(area.top - top, area.height, panel.clientHeight),
    );
  }

  /** @param {import("./machine.js").Machine | undefined} machine */
  show(machine) {
    [this.machine, this.span] = [machine, undefined];
    setText(byId("machine", HTMLElement), machine?.states[0].name ?? "");
    const words = machine ? "This machine is too large to draw." : "No machine yet.";
    if (machine?.svg) this.panel.innerHTML = machine.svg;
    else this.panel.replaceChildren(element("p", "empty", words));
    const parts = /** @type {NodeListOf<SVGElement>} */ (this.panel.querySelectorAll(".arrow"));
    this.arrows = [...parts].map((part) => Object.assign({ part }, part.dataset));
    this.rescale();
  }

  /** Lights the active states, and names them above the diagram, where all are in sight. */
  light() {
    const { machine, active = [], suspended = [], leaves = [] } = this.span ?? {};
    for (const lit of this.panel.querySelectorAll(".active"))
      lit.classList.remove("active", "still");
    for (const state of active) this.node(state)?.classList.add("active");
    for (const state of suspended) this.node(state)?.classList.add("still");
    const chips = leaves.map((leaf) => {
      const chip = element("button", "chip", machine?.shortPath(leaf) ?? "");
      chip.title = `Show ${machine?.path(leaf)}`;
      chip.onclick = () => this.reveal([this.node(leaf)]);
      return chip;
    });
    byId("leaves", HTMLElement).replaceChildren(...chips);
  }

  draw() {
    const { machine, span, traces } = this.player;
    const isNew = machine !== this.machine || !this.panel.firstChild;
    if (isNew) this.show(machine);
    for (const part of this.fired) part.classList.remove("fired");
    const taken = machine ? takenArrows(machine, this.arrows, traces) : [];
    const arrows = [...taken].map(({ part }) => part);
    const rules = new Set(traces.filter(({ kind }) => kind === "fired").map(({ id }) => id));
    const notes = [...rules].flatMap((id) => [
      ...this.panel.querySelectorAll(`text[data-rule="${id}"]`),
    ]);
    this.fired = [...arrows, ...notes];
    for (const part of this.fired) part.classList.add("fired");
    if (span === this.span && !isNew && arrows.length === 0) return;

    const [before, leaves] = [this.span?.leaves ?? [], span?.leaves ?? []];
    this.span = span;
    this.light();
    const states = [...leaves.filter((leaf) => !before.includes(leaf)), ...leaves];
    const labels = arrows.map((arrow) => arrow.querySelector(".label"));
    this.reveal([...states.map((state) => this.node(state)), ...labels, ...arrows]);
  }
}

/** @param {import("./player.js").Player} player */
export function diagramView(player) {
  const diagram = new Diagram(player);
  player.onMove(() => diagram.draw());
}
