// Why each rule did or did not fire in one frame.

/**
 * @typedef {import("./records.js").Trace} Trace
 * @typedef {import("./recording.js").Machine} Machine
 *
 * @typedef {object} Outcome
 * @property {import("./recording.js").Rule} rule
 * @property {string} verdict The kind of its trace, or `untried`.
 * @property {string} reason
 * @property {string} falsePart
 * @property {Trace[]} reads
 */

/**
 * The outcomes of the rules of each state that was active in the frame, in the order written.
 * @param {Machine} machine
 * @param {number[]} active At the end of the frame.
 * @param {Trace[]} traces
 */
export function explain(machine, active, traces) {
  const tried = triedRules(machine, traces);
  const moved = traces.filter(({ kind }) => kind === "entered" || kind === "exited");
  const states = new Set([...active, ...moved.map(({ id }) => id)]);
  for (const id of tried.keys()) states.add(machine.rules[id].state);
  /** @type {Map<number, Outcome[]>} */
  const byState = new Map([...states].sort((a, b) => a - b).map((state) => [state, []]));
  machine.rules.forEach((rule, id) => {
    const outcomes = byState.get(rule.state);
    if (outcomes && !tried.has(id) && !rule.isBranch) {
      const reason = whyUntried(machine, rule, outcomes, traces);
      outcomes.push({ rule, verdict: "untried", reason, falsePart: "", reads: [] });
    }
    for (const outcome of tried.get(id) ?? []) outcomes?.push(outcome);
  });
  return byState;
}

/**
 * @param {Machine} machine
 * @param {Trace[]} traces
 */
function triedRules(machine, traces) {
  /** @type {Map<number, Outcome[]>} */
  const tried = new Map();
  /** @type {Trace[]} */
  let unclaimed = [];
  for (const trace of traces) {
    if (trace.kind === "read") unclaimed.push(trace);
    const rule = machine.rules[trace.id];
    const reason = verdictInWords(trace, rule?.isBranch);
    if (!reason) continue;
    const reads = unclaimed.filter(({ id }) => id === trace.id);
    unclaimed = unclaimed.filter(({ id }) => id !== trace.id);
    const falsePart = trace.kind === "false" ? trace.text : "";
    if (!tried.has(trace.id)) tried.set(trace.id, []);
    tried.get(trace.id)?.push({ rule, verdict: trace.kind, reason, falsePart, reads });
  }
  return tried;
}

/**
 * @param {Trace} trace
 * @param {boolean} isBranch
 */
function verdictInWords({ kind, text }, isBranch) {
  if (kind === "fired") return isBranch ? "Taken" : "Fired";
  if (kind === "held") return "Holds: its target is active already";
  if (kind === "false") return `${isBranch ? "Not taken" : "Did not fire"}: ${text} is false`;
  if (kind === "waiting") return `Not due: ${text} to go`;
  if (kind === "spent") return "Has fired once since the state was entered";
  if (kind === "capped") return "Stopped after 4,096 times, before the end of its range";
  return kind === "noWay" ? "Did not fire: its choice has no open branch" : "";
}

/**
 * @param {Machine} machine
 * @param {import("./recording.js").Rule} rule
 * @param {Outcome[]} earlier Those of the rules above it in its state.
 * @param {Trace[]} traces
 */
function whyUntried(machine, rule, earlier, traces) {
  if (traces.at(-1)?.kind === "cutShort") return "Not recorded: the frame had too many traces";
  const event = /^(?:wait )?on (?:r#)?(\p{XID_Continue}+)/u.exec(rule.text)?.[1];
  if (event === "done") return "Waits for the state to be done";
  const chance = traces.findLastIndex(({ kind, text }) =>
    event ? kind === "event" && text === event : kind === "step",
  );
  if (chance < 0) return event ? `No ${event} in this frame` : "Not tried: no step in this frame";

  const moves = traces.map(({ kind, id }) => (id === rule.state ? kind : ""));
  const [before, after] = [moves.slice(0, chance), moves.slice(chance)];
  const isMove = (/** @type {string} */ kind) => kind === "entered" || kind === "exited";
  if (after.find(isMove) === "entered" || before.findLast(isMove) === "exited") {
    return `Not tried: the state was not active when the ${event ? "event came" : "step began"}`;
  }
  const next = traces.findIndex(({ kind }, at) => at > chance && kind === "event");
  for (const { kind, id } of traces.slice(chance, next < 0 ? undefined : next)) {
    if (kind === "passedOver" && isWithin(machine, rule.state, id)) {
      return `Not tried: ${machine.states[id].name} is suspended`;
    }
  }
  if (event) return `Not tried: another rule took ${event}`;
  if (rule.text === "tick") return "Did not jump";
  if (rule.text.startsWith("when") && earlier.some(({ verdict }) => verdict === "held")) {
    return "Not tried: a rule above it holds";
  }
  if (earlier.some((it) => it.verdict === "fired")) return "Not tried: a rule above it fired";
  return after.includes("exited") ? "Not tried: the state was left before its turn" : "Not tried";
}

/**
 * @param {Machine} machine
 * @param {number} inner
 * @param {number} outer
 * @returns {boolean}
 */
function isWithin(machine, inner, outer) {
  if (inner <= outer) return inner === outer;
  return isWithin(machine, machine.states[inner].parent ?? 0, outer);
}
