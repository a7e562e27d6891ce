// What is being looked at: a frame and an agent.

import { clamp } from "./dom.js";
import { lastUpTo, spanAt } from "./recording.js";

/** Playing waits no longer than so many seconds for a frame, which may have stood at a breakpoint. */
const LONGEST_WAIT = 1;

export class Player {
  /** Counted from the first that the recording has kept. */
  frame = 0;
  speed = 1;
  isPlaying = false;
  /** @type {(() => void)[]} Called at most once for each picture that the screen shows. */
  views = [];
  /** The game's time, which runs on between two frames. */
  #time = 0;
  #lastTick = 0;
  #isScheduled = false;

  /** @param {import("./recording.js").Recording[]} recordings A game has one, and so has each test. */
  constructor(recordings) {
    this.agents = recordings.flatMap(({ agents }) => agents);
    this.recording = recordings.find(({ head }) => head.mark) ?? recordings[0];
    this.agent = this.recording.agents.at(0);
    this.frame = this.recording.markedFrame ?? 0;
  }

  get span() {
    return this.agent && spanAt(this.agent, this.frame);
  }

  /** The machine to draw, also while the agent has none or is not there. */
  get machine() {
    return this.span?.machine ?? this.agent?.spans.at(-1)?.machine;
  }

  get traces() {
    return this.agent ? this.recording.moment(this.frame, this.agent).traces : [];
  }

  /**
   * Adds a view that only depends on the agent and the frame.
   * @param {() => void} view
   */
  onMove(view) {
    /** @type {{ agent?: import("./recording.js").Agent, frame?: number }} */
    let shown = {};
    this.views.push(() => {
      if (shown.agent !== this.agent || shown.frame !== this.frame) view();
      shown = { agent: this.agent, frame: this.frame };
    });
  }

  /** @param {number} frame */
  seek(frame) {
    this.frame = clamp(Math.round(frame), 0, this.recording.lastFrame);
    this.isPlaying = false;
    this.redraw();
  }

  togglePlaying() {
    if (this.frame === this.recording.lastFrame) this.frame = 0;
    this.isPlaying = !this.isPlaying;
    this.#time = this.recording.times[this.frame];
    this.#lastTick = performance.now();
    this.redraw();
  }

  /**
   * Also goes to the agent's first frame, if it is not in this one, or to a test's failure.
   * @param {import("./recording.js").Agent | undefined} agent
   */
  pick(agent) {
    if (!agent) return;
    const { recording, spans, end } = agent;
    const isElsewhere = recording !== this.recording || this.frame < spans[0].start;
    [this.agent, this.recording] = [agent, recording];
    if (isElsewhere || this.frame >= end) this.seek(recording.markedFrame ?? spans[0].start);
    this.redraw();
  }

  /** @param {1 | -1} direction */
  pickNeighbour(direction) {
    if (this.agent) this.pick(this.agents[this.agents.indexOf(this.agent) + direction]);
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
    const { times, lastFrame } = this.recording;
    // A tab that was hidden goes on where it was.
    this.#time += (clamp(now - this.#lastTick, 0, 250) / 1000) * this.speed;
    this.#lastTick = now;
    if (this.#time > times[this.frame] + LONGEST_WAIT * this.speed) {
      this.#time = Math.max(this.#time, times[this.frame + 1] ?? 0);
    }
    this.frame = Math.max(0, lastUpTo(times, this.#time, Number));
    this.isPlaying = this.frame < lastFrame;
    this.redraw();
  }
}
