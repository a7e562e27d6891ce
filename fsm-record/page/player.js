// What is being looked at: a frame and an agent.

import { lastUpTo } from "./recording.js";

export class Player {
  frame = 0;
  speed = 1;
  isPlaying = false;
  /** @type {(() => void)[]} Called at most once for each picture that the screen shows. */
  views = [];
  /** The game's time, which runs on between two frames. */
  #time = 0;
  #lastTick = 0;
  #isScheduled = false;

  /** @param {import("./recording.js").Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.lastFrame = Math.max(0, recording.times.length - 1);
    this.agent = recording.agents.at(0);
  }

  /** @param {number} frame */
  seek(frame) {
    this.frame = Math.max(0, Math.min(this.lastFrame, frame));
    this.isPlaying = false;
    this.redraw();
  }

  togglePlaying() {
    if (this.frame === this.lastFrame) this.frame = 0;
    this.isPlaying = !this.isPlaying;
    this.#time = this.recording.times[this.frame];
    this.#lastTick = performance.now();
    this.redraw();
  }

  /**
   * Also goes to the agent's first frame, if it is not in this one.
   * @param {import("./recording.js").Agent | undefined} agent
   */
  pick(agent) {
    if (!agent) return;
    this.agent = agent;
    const { start } = agent.spans[0];
    if (this.frame < start || this.frame >= agent.end) this.seek(start);
    this.redraw();
  }

  /** @param {1 | -1} direction */
  pickNeighbour(direction) {
    const { agents } = this.recording;
    if (this.agent) this.pick(agents[agents.indexOf(this.agent) + direction]);
  }

  /** @param {1 | -1} direction */
  seekChange(direction) {
    const spans = this.agent?.spans ?? [];
    const before = lastUpTo(spans, this.frame - Number(direction < 0), (span) => span.start);
    const span = spans[before + Number(direction > 0)];
    if (span) this.seek(span.start);
  }

  redraw() {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    requestAnimationFrame((now) => {
      this.#isScheduled = false;
      if (this.isPlaying) this.#advance(now);
      for (const view of this.views) view();
    });
  }

  /** @param {number} now */
  #advance(now) {
    // A tab that was hidden goes on where it was.
    this.#time += (Math.max(0, Math.min(250, now - this.#lastTick)) / 1000) * this.speed;
    this.#lastTick = now;
    this.frame = Math.max(
      0,
      lastUpTo(this.recording.times, this.#time, (time) => time),
    );
    this.isPlaying = this.frame < this.lastFrame;
    this.redraw();
  }
}
