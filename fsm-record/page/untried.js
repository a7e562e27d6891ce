// Why a rule has no verdict in a frame. Each reason rests on traces that show it.

/**
 * @typedef {import("./records.js").Trace} Trace
 * @typedef {import("./machine.js").Rule} Rule
 *
 * @typedef {object} Circumstances What the traces of one frame cannot show.
 * @property {string} idleness Why the agent had no step, if it had none.
 * @property {(rule: Rule) => string} lastTry What came of an `on done` in an earlier frame.
 */

export class Untried {
  /**
   * @param {import("./machine.js").Machine} machine
   * @param {number[]} active At the end of the frame.
   * @param {Trace[]} traces
   * @param {Circumstances} circumstances
   */
  constructor(machine, active, traces, circumstances) {
    // Before a start or a gap, the traces are those of another brain.
    const first = traces.findLastIndex(({ kind }) => kind === "start" || kind === "gap");
    this.traces = traces.slice(Math.max(0, first));
    this.isCutShort = traces.at(-1)?.kind === "cutShort";
    this.machine = machine;
    this.active = active;
    this.circumstances = circumstances;
  }

  /** The states that were active at some time in the frame. */
  states() {
    if (this.isCutShort) return this.active;
    const entered = this.traces.filter(({ kind }) => kind === "entered").map(({ id }) => id);
    return [...this.#activeBefore(0), ...entered];
  }

  /**
   * `isMoot` means that the rule's event did not come.
   * @param {Rule} rule
   * @returns {{ reason: string, isMoot?: boolean }}
   */
  why(rule) {
    if (this.isCutShort) return { reason: "Not recorded: the frame had too many traces" };
    if (rule.trigger === "done") return { reason: this.#whyNotCompleted(rule) };
    const event = /^on (.*)/.exec(rule.trigger)?.[1];
    const chance = this.traces.findLastIndex(({ kind, text }) =>
      event ? kind === "event" && text === event : kind === "step",
    );
    if (chance >= 0) return { reason: this.#whyPassedBy(rule, chance, event) };
    if (event) return { reason: `No \`${event}\` was offered in this frame`, isMoot: true };
    return { reason: this.circumstances.idleness };
  }

  /**
   * @param {Rule} rule
   * @param {number} chance The place of the step or the event.
   * @param {string | undefined} event
   */
  #whyPassedBy(rule, chance, event) {
    const { machine, traces } = this;
    const active = this.#activeBefore(chance);
    if (!active.includes(rule.state)) {
      return `Not tried: the state was not active when the ${event ? "event came" : "step began"}`;
    }
    /** @type {(other: Rule) => boolean} */
    const comesFirst = ({ trigger, state, id }) =>
      event
        ? trigger === rule.trigger
        : trigger !== "done" && (state < rule.state || (state === rule.state && id < rule.id));
    const isStopped = () => rule.stopsWhenDone && machine.isDone(rule.state, active);
    const stopped = `Not tried: \`${machine.states[rule.state].name}\` is done`;
    /** @type {Rule | undefined} */
    let cause;
    for (let at = chance + 1; at < traces.length; at++) {
      const { kind, id } = traces[at];
      const tried = kind === "fired" || kind === "held" ? machine.rules[id] : undefined;
      if (["event", "step", "stop", "end"].includes(kind)) break;
      if (kind === "passedOver" && machine.isWithin(rule.state, id)) {
        return `Not tried: \`${machine.states[id].name}\` is suspended`;
      }
      if (tried && !tried.isBranch) cause = comesFirst(tried) ? tried : undefined;
      if (!cause) continue;
      const isBeside = cause.state === rule.state;
      if (kind === "held" && isBeside && rule.trigger === "when") {
        return `Not tried: \`${cause.text}\` holds`;
      }
      if (event && machine.isWithin(cause.state, rule.state)) {
        return `Not tried: \`${cause.text}\` took the event`;
      }
      if (kind === "exited" && id === rule.state) {
        return `Not tried: \`${cause.text}\` left the state first`;
      }
      if (kind === "exited" && isBeside && rule.trigger !== "tick") {
        return `Not tried: \`${cause.text}\` took a transition first`;
      }
      if (kind === "exited") active.splice(active.indexOf(id), 1);
      if (kind === "entered") active.push(id);
      if (kind === "entered" && machine.isDone(0, active)) return "Not tried: the machine was done";
    }
    if (isStopped()) return stopped;
    if (event) return `Not tried: that \`${event}\` is private to another used machine`;
    return rule.trigger === "tick" ? "Did not jump" : "Not tried";
  }

  /** @param {Rule} rule */
  #whyNotCompleted(rule) {
    const { machine, traces } = this;
    const name = `\`${machine.states[rule.state].name}\``;
    const becameDone = traces.findLastIndex(
      ({ kind, id }, at) =>
        kind === "entered" &&
        machine.states[id].isFinal &&
        machine.isWithin(id, rule.state) &&
        machine.isDone(rule.state, this.#activeBefore(at + 1)),
    );
    if (becameDone < 0) {
      if (!machine.isDone(rule.state, this.#activeBefore(0))) return `${name} did not become done`;
      return `${name} is done already. ${this.circumstances.lastTry(rule)}`.trim();
    }
    for (const { kind, id } of traces.slice(becameDone)) {
      const other = kind === "fired" ? machine.rules[id] : undefined;
      if (other?.trigger === "done" && other.state === rule.state) {
        return `Not tried: \`${other.text}\` fired first`;
      }
    }
    return machine.isDone(rule.state, this.active) && machine.isDone(0, this.active)
      ? "Not tried: the machine was done"
      : `Not tried: another rule moved on before the completion of ${name} was handled`;
  }

  /**
   * Undoes the traces from the end of the frame back to this one.
   * @param {number} place
   */
  #activeBefore(place) {
    const active = new Set(this.active);
    for (let at = this.traces.length - 1; at >= place; at--) {
      const { kind, id } = this.traces[at];
      if (kind === "entered") active.delete(id);
      if (kind === "exited" || kind === "stop") active.add(id);
    }
    return [...active];
  }
}
