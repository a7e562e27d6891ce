// A row of states and deeds for each agent. Only the rows in sight are drawn, and only when they move.

import { byId, clamp, freshPen, stateColor, theme, watchDrags, watchSize } from "./dom.js";
import { lastUpTo, spanAt } from "./recording.js";

/** @typedef {import("./recording.js").Agent} Agent */

const ROW = 31;
/** The height of a row's states. Its deeds are marked below them. */
const BAND = 17;
const RULER = 20;
const ROWS_IN_SIGHT = 5;
const FEWEST_FRAMES = 8;

export class Timeline {
  view = byId("timeline-view", HTMLElement);
  canvas = byId("timeline", HTMLCanvasElement);
  /** All but the line of the current frame, and what it was drawn for. */
  backdrop = document.createElement("canvas");
  backdropKey = "";
  scrolled = 0;
  /** The first frame in sight, and how many are. Neither need be whole. */
  first = 0;
  length = 1;
  longestName = 0;
  /** @type {{ agent?: Agent, frame?: number }} */
  followed = {};

  /**
   * @param {import("./player.js").Player} player
   * @param {import("./search.js").Search} search
   */
  constructor(player, search) {
    this.player = player;
    this.search = search;
    const inSight = clamp(this.agents.length, 1, ROWS_IN_SIGHT);
    this.view.style.setProperty("--height", `${RULER + inSight * ROW}px`);
    this.size = watchSize(this.view, () => player.redraw());
    this.listen();
  }

  get agents() {
    return this.player.recording.agents;
  }

  /** The width of the column of names. */
  get left() {
    return Math.min(this.longestName, this.size.width / 4);
  }

  /** @param {number} frame */
  xOf(frame) {
    return this.left + ((frame - this.first) / this.length) * (this.size.width - this.left);
  }

  /** @param {MouseEvent} event */
  under({ offsetX, offsetY }) {
    const share = (offsetX - this.left) / (this.size.width - this.left);
    const row = offsetY < RULER ? -1 : Math.floor((offsetY - RULER + this.scrolled) / ROW);
    return { frame: Math.floor(this.first + share * this.length), agent: this.agents[row] };
  }

  /**
   * @param {number} factor
   * @param {number} around The frame that stays where it is.
   */
  zoom(factor, around = this.player.frame + 0.5) {
    const total = this.player.recording.lastFrame + 1;
    const length = Math.min(total, Math.max(FEWEST_FRAMES, this.length / factor));
    const first = around - ((around - this.first) * length) / this.length;
    this.length = length;
    this.moveTo(first);
    this.player.redraw();
  }

  /** @param {number} first */
  moveTo(first) {
    this.first = clamp(first, 0, this.player.recording.lastFrame + 1 - this.length);
  }

  listen() {
    const { canvas, player } = this;
    byId("zoom-in", HTMLButtonElement).onclick = () => this.zoom(2);
    byId("zoom-out", HTMLButtonElement).onclick = () => this.zoom(0.5);
    this.view.onscroll = () => {
      this.scrolled = this.view.scrollTop;
      player.redraw();
    };
    let hasDragged = false;
    const go = (/** @type {MouseEvent} */ event) => {
      const { frame, agent } = this.under(event);
      player.pick(agent);
      if (event.offsetX >= this.left) player.seek(frame);
    };
    // A finger that comes down may be about to scroll, so only its tap counts.
    canvas.onpointerdown = (event) => {
      hasDragged = event.pointerType !== "touch";
      if (hasDragged && event.button === 0) go(event);
    };
    canvas.onclick = (event) => hasDragged || go(event);
    watchDrags(canvas, (event, right, down) => {
      hasDragged ||= Math.abs(right) > Math.abs(down);
      if (hasDragged && event.offsetX >= this.left) player.seek(this.under(event).frame);
    });
    canvas.onpointermove = (event) => {
      const { frame, agent } = this.under(event);
      const { machine, leaves = [] } = (agent && spanAt(agent, frame)) ?? {};
      const deeds = machine && agent.deeds[lastUpTo(agent.deeds, frame, ({ start }) => start)];
      const lines = [...leaves.map((state) => machine?.path(state)), ...(deeds?.names ?? [])];
      canvas.title = event.offsetX < this.left ? (agent?.name ?? "") : lines.join("\n");
    };
    canvas.onwheel = (event) => {
      const { ctrlKey, metaKey, deltaX, deltaY } = event;
      if (ctrlKey || metaKey) this.zoom(1.004 ** -deltaY, this.under(event).frame);
      else if (Math.abs(deltaX) <= Math.abs(deltaY)) return;
      else this.moveTo(this.first + (deltaX * this.length) / this.size.width);
      event.preventDefault();
      player.redraw();
    };
  }

  /** Brings the agent and the frame into sight, if they have changed. */
  follow() {
    const { agent, frame, recording } = this.player;
    if (this.followed.frame === undefined || this.followed.agent?.recording !== agent?.recording) {
      [this.first, this.length, this.backdropKey] = [0, recording.lastFrame + 1, ""];
      const longest = this.agents.reduce((most, { name }) => Math.max(most, name.length), 0);
      this.longestName = 24 + 6.5 * longest;
      byId("timeline-rows", HTMLElement).style.height = `${RULER + this.agents.length * ROW}px`;
    }
    const isInSight = frame + 0.5 >= this.first && frame + 0.5 < this.first + this.length;
    if (frame !== this.followed.frame && !isInSight) this.moveTo(frame - this.length / 2);
    if (agent && agent !== this.followed.agent) {
      // A short life would be a sliver.
      const life = agent.end - agent.spans[0].start;
      if (life * 20 < this.length) this.zoom(this.length / (life * 4));
      const top = this.agents.indexOf(agent) * ROW;
      this.view.scrollTop = clamp(this.scrolled, top + RULER + ROW - this.size.height, top);
      this.scrolled = this.view.scrollTop;
    }
    this.followed = { agent, frame };
  }

  draw() {
    this.follow();
    const { size, player, first, length, scrolled } = this;
    if (size.width === 0 || size.height === 0) return;
    const looks = [size.width, size.height, devicePixelRatio, theme.isDark];
    const key = [first, length, scrolled, player.agent?.id, this.search.query, looks].join();
    if (key !== this.backdropKey) {
      this.canvas.style.height = `${size.height}px`;
      this.drawBackdrop(freshPen(this.backdrop, size));
    }
    this.backdropKey = key;
    const pen = freshPen(this.canvas, size);
    pen.drawImage(this.backdrop, 0, 0, size.width, size.height);
    pen.fillStyle = theme.text;
    const x = Math.min(this.xOf(player.frame + 0.5), size.width - 1);
    if (x >= this.left && player.frame < first + length) pen.fillRect(x - 1, 0, 2, size.height);
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawBackdrop(pen) {
    const { width, height } = this.size;
    const firstRow = Math.max(0, Math.floor(this.scrolled / ROW));
    this.agents.slice(firstRow, firstRow + Math.ceil(height / ROW) + 1).forEach((agent, index) => {
      const y = RULER + (firstRow + index) * ROW - this.scrolled;
      pen.fillStyle = agent === this.player.agent ? theme.lit : theme.panel;
      pen.fillRect(0, y, width, ROW);
      pen.fillStyle = theme.text;
      writeWithin(pen, agent.name, 12, y + 2.5 + BAND / 2, this.left - 16);
      this.drawSpans(pen, agent, y + 2);
      this.drawDeeds(pen, agent, y + 2 + BAND);
    });
    pen.clearRect(0, 0, width, RULER);
    this.drawRuler(pen);
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawRuler(pen) {
    const { times, markedFrame } = this.player.recording;
    const least = Math.max(1, (90 * this.length) / Math.max(1, this.size.width - this.left));
    const steps = [1, 2, 3, 6, 12].map((step) => step * 10 ** Math.floor(Math.log10(least)));
    const step = steps.find((step) => step >= least) ?? Math.ceil(least);
    const end = Math.min(times.length, this.first + this.length);
    const decimals = step < 6 ? 3 : step < 60 ? 2 : 1;
    // A label gives the time of the frame in whose middle its line stands.
    for (let frame = Math.ceil(this.first / step) * step; frame < end; frame += step) {
      const x = this.xOf(frame + 0.5);
      pen.fillStyle = theme.line;
      pen.fillRect(x, 4, 1, RULER - 4);
      pen.fillStyle = theme.faint;
      const label = `${times[frame].toFixed(decimals)}s`;
      if (x + 5 + pen.measureText(label).width < this.size.width) pen.fillText(label, x + 5, 11);
    }
    const x = Math.min(this.xOf((markedFrame ?? NaN) + 0.5), this.size.width - 1);
    pen.fillStyle = theme.bad;
    if (x >= this.left && Number(markedFrame) < end) {
      pen.fill(new Path2D(`M${x} ${RULER}l-7 -10h14z`));
    }
  }

  /**
   * Calls `draw` for each item in sight, with where it begins and ends.
   * @template {{ start: number }} T
   * @param {T[]} items
   * @param {number} end
   * @param {(item: T, from: number, to: number, before: T | undefined) => void} draw
   */
  eachInSight(items, end, draw) {
    const first = Math.max(
      0,
      lastUpTo(items, this.first, ({ start }) => start),
    );
    for (let at = first; at < items.length && items[at].start < this.first + this.length; at++) {
      const to = Math.min(this.size.width, this.xOf(items[at + 1]?.start ?? end));
      if (to > this.left) draw(items[at], this.xOf(items[at].start), to, items[at - 1]);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Agent} agent
   * @param {number} top
   */
  drawSpans(pen, { spans, end }, top) {
    let drawnTo = Math.floor(this.left);
    /** @type {{ text: string, from: number, to: number }[]} The waits of a `do` share one. */
    const labels = [];
    this.eachInSight(spans, end, ({ machine, leaves }, start, stop) => {
      const [from, to] = [Math.max(drawnTo, Math.floor(start)), Math.ceil(stop)];
      if (to <= from || !machine) return;
      drawnTo = to;
      const height = BAND / leaves.length;
      leaves.forEach((state, lane) => {
        pen.fillStyle = stateColor(machine.written(state), "band");
        pen.fillRect(from, top + lane * height, to - from, height);
      });
      const [text, last] = [leaves.map((it) => machine.writtenName(it)).join(", "), labels.at(-1)];
      if (last?.text === text) last.to = to;
      else labels.push({ text, from, to });
    });
    pen.fillStyle = theme.text;
    for (const { text, from, to } of labels) {
      writeWithin(pen, text, from + 4, top + BAND / 2 + 0.5, to - from - 6);
    }
  }

  /**
   * A tick for a deed that the frame before did not have, and a line while it goes on.
   * @param {CanvasRenderingContext2D} pen
   * @param {Agent} agent
   * @param {number} top
   */
  drawDeeds(pen, { deeds, end }, top) {
    const { query, matcher } = this.search;
    const half = (this.xOf(1) - this.xOf(0)) / 2;
    const [events, actions, lines] = [new Path2D(), new Path2D(), new Path2D()];
    /** @type {Map<Path2D, number>} Many frames may share a pixel. */
    const drawnTo = new Map();
    /** @type {(path: Path2D, x: number, y: number, width: number, height: number) => void} */
    const add = (path, x, y, width, height) => {
      if (x + width < (drawnTo.get(path) ?? this.left) + 1) return;
      path.rect(x, top + y, width, height);
      drawnTo.set(path, x + width);
    };
    this.eachInSight(deeds, end, ({ names }, from, to, before) => {
      for (const name of query ? names.filter(matcher) : names) {
        const [path, y] = name.endsWith(")") ? [actions, 5] : [events, 1];
        const goesOn = before?.names.includes(name);
        const start = Math.max(this.left, goesOn ? from - half : from + half);
        if (to - half > start + 0.01) add(lines, start, y + 1.5, to - half - start, 1);
        if (!goesOn) add(path, Math.round(from + half) - 1, query ? 1 : y, 2, query ? 8 : 4);
      }
    });
    for (const path of [lines, actions, events]) {
      pen.fillStyle = path === events ? theme.wait : query ? theme.accent : theme.faint;
      pen.fill(path);
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {number} room
 */
function writeWithin(pen, text, x, y, room) {
  if (room < 20) return;
  const share = room / pen.measureText(text).width;
  const letters = [...text];
  const kept = Math.floor(letters.length * share) - 2;
  if (share >= 1) pen.fillText(text, x, y);
  else if (kept >= 3) pen.fillText(`${letters.slice(0, kept).join("")}…`, x, y, room);
}
