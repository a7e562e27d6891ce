// A row of states for each agent. Only the rows in sight are drawn, and only when they move.

import { byId, freshPen, stateColor, theme, watchSize } from "./dom.js";
import { lastUpTo, pathOf, spanAt } from "./recording.js";

const ROW = 22;
const RULER = 20;
const ROWS_IN_SIGHT = 8;

export class Timeline {
  view = byId("timeline-view", HTMLElement);
  canvas = byId("timeline", HTMLCanvasElement);
  /** All but the line of the current frame, and what it was drawn for. */
  backdrop = document.createElement("canvas");
  backdropKey = "";
  scrolled = 0;
  /** The first frame in sight. */
  first = 0;
  /** @type {{ agent?: import("./recording.js").Agent, frame?: number }} */
  followed = {};

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    this.agents = player.recording.agents;
    /** How many frames are in sight. */
    this.length = player.lastFrame + 1;
    const inSight = Math.min(this.agents.length, ROWS_IN_SIGHT);
    this.view.style.height = `${RULER + inSight * ROW}px`;
    byId("timeline-rows", HTMLElement).style.height = `${(this.agents.length - inSight) * ROW}px`;
    const longest = this.agents.reduce((most, agent) => Math.max(most, agent.name.length), 0);
    this.longestName = 24 + 6.5 * longest;
    this.size = watchSize(this.canvas, () => player.redraw());
    this.listen();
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
  zoom(factor, around) {
    const total = this.player.lastFrame + 1;
    const length = Math.min(total, Math.max(16, this.length / factor));
    const first = around - ((around - this.first) * length) / this.length;
    this.length = length;
    this.moveTo(first);
    this.player.redraw();
  }

  /** @param {number} first */
  moveTo(first) {
    this.first = Math.max(0, Math.min(this.player.lastFrame + 1 - this.length, first));
  }

  listen() {
    const { canvas, player } = this;
    this.view.onscroll = () => {
      this.scrolled = this.view.scrollTop;
      player.redraw();
    };
    canvas.onpointerdown = (event) => {
      const { frame, agent } = this.under(event);
      player.pick(agent);
      if (event.offsetX < this.left) return;
      canvas.setPointerCapture(event.pointerId);
      player.seek(frame);
    };
    canvas.onpointermove = (event) => {
      const { frame, agent } = this.under(event);
      if (canvas.hasPointerCapture(event.pointerId)) player.seek(frame);
      const { machine, leaves = [] } = (agent && spanAt(agent, frame)) ?? {};
      const states = machine ? leaves.map((state) => pathOf(machine, state)) : [];
      canvas.title = event.offsetX < this.left ? (agent?.name ?? "") : states.join("\n");
    };
    canvas.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(1.004 ** -event.deltaY, this.under(event).frame);
    };
  }

  /** Brings the agent and the frame into sight, if they have changed. */
  follow() {
    const { agent, frame } = this.player;
    const isInSight = frame >= this.first && frame < this.first + this.length;
    if (frame !== this.followed.frame && !isInSight) this.moveTo(frame - this.length / 2);
    if (agent && agent !== this.followed.agent) {
      // A short life would be a sliver.
      const life = agent.end - agent.spans[0].start;
      if (life * 20 < this.length) this.zoom(this.length / (life * 4), frame);
      const top = this.agents.indexOf(agent) * ROW;
      this.scrolled = Math.min(top, Math.max(top - (ROWS_IN_SIGHT - 1) * ROW, this.scrolled));
      this.view.scrollTop = this.scrolled;
    }
    this.followed = { agent, frame };
  }

  draw() {
    this.follow();
    const { size, player } = this;
    if (size.width === 0) return;
    const key = [
      this.first,
      this.length,
      this.scrolled,
      player.agent?.id,
      size.width,
      devicePixelRatio,
      theme.isDark,
    ].join();
    if (key !== this.backdropKey) this.drawBackdrop(freshPen(this.backdrop, size));
    this.backdropKey = key;
    const pen = freshPen(this.canvas, size);
    pen.drawImage(this.backdrop, 0, 0, size.width, size.height);
    pen.fillStyle = theme.text;
    const x = this.xOf(player.frame + 0.5);
    if (x >= this.left) pen.fillRect(x - 1, 0, 2, size.height);
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawBackdrop(pen) {
    const { width } = this.size;
    const firstRow = Math.floor(this.scrolled / ROW);
    this.agents.slice(firstRow, firstRow + ROWS_IN_SIGHT + 1).forEach((agent, index) => {
      const y = RULER + (firstRow + index) * ROW - this.scrolled;
      pen.fillStyle = agent === this.player.agent ? theme.lit : theme.panel;
      pen.fillRect(0, y, width, ROW);
      pen.fillStyle = theme.text;
      writeWithin(pen, agent.name, 12, y + ROW / 2, this.left - 16);
      this.drawSpans(pen, agent, y + 2);
    });
    pen.clearRect(0, 0, width, RULER);
    const { times } = this.player.recording;
    const least = (90 * this.length) / Math.max(1, width - this.left);
    const steps = [1, 2, 3, 6, 12].map((step) => step * 10 ** Math.floor(Math.log10(least)));
    const step = Math.max(1, steps.find((step) => step >= least) ?? least);
    const end = Math.min(times.length, this.first + this.length);
    for (let frame = Math.ceil(this.first / step) * step; frame < end; frame += step) {
      pen.fillStyle = theme.line;
      pen.fillRect(this.xOf(frame), 4, 1, RULER - 4);
      pen.fillStyle = theme.faint;
      pen.fillText(
        `${times[frame].toFixed(step < 60 ? 2 : 1)}s`,
        this.xOf(frame) + 5,
        RULER / 2 + 1,
      );
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {import("./recording.js").Agent} agent
   * @param {number} top
   */
  drawSpans(pen, { spans, end }, top) {
    let drawnTo = this.left;
    const first = Math.max(
      0,
      lastUpTo(spans, this.first, (span) => span.start),
    );
    for (let index = first; index < spans.length && drawnTo < this.size.width; index++) {
      const { start, machine, leaves } = spans[index];
      const from = Math.max(drawnTo, Math.floor(this.xOf(start)));
      const to = Math.min(this.size.width, Math.ceil(this.xOf(spans[index + 1]?.start ?? end)));
      if (to <= from) continue;
      drawnTo = to;
      const height = (ROW - 4) / leaves.length;
      leaves.forEach((state, lane) => {
        pen.fillStyle = stateColor(state, "band");
        pen.fillRect(from, top + lane * height, to - from, height);
      });
      pen.fillStyle = theme.text;
      const names = leaves.map((state) => machine?.states[state].name).join(", ");
      writeWithin(pen, names, from + 4, top + ROW / 2 - 2, to - from - 6);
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
