// Why each rule did or did not fire in one frame.

import { lastUpTo } from "./recording.js";
import { showTimeLeft } from "./records.js";
import { Untried } from "./untried.js";

/**
 * @typedef {import("./records.js").Trace} Trace
 * @typedef {import("./machine.js").Machine} Machine
 * @typedef {import("./machine.js").Rule} Rule
 *
 * @typedef {object} Outcome
 * @property {Rule} rule
 * @property {string} verdict The kind of its trace, `untried`, or `moot` if its event did not come.
 * @property {string} reason
 * @property {string} falsePart
 * @property {Trace[]} reads
 * @property {Outcome[]} branches Those of the choices that it led to.
 */

/**
 * The outcomes of the rules of each state that was active in the frame, in the order written.
 * @param {import("./recording.js").Agent} agent
 * @param {number} frame
 * @param {import("./recording.js").Span} span
 * @param {import("./recording.js").Moment} moment
 */
export function explain(agent, frame, { machine, active }, moment) {
  /** @type {Map<number, Outcome[]>} */
  const byState = new Map();
  if (!machine) return byState;
  const { tried, seen } = triedRules(machine, moment.traces);
  const untried = new Untried(machine, active, moment.traces, {
    idleness: idleness(agent, frame, machine, active, moment),
    lastTry: (rule) => lastTry(agent, frame, machine, rule),
  });
  const visited = new Set(untried.states());
  const states = new Set([...visited, ...[...tried.keys()].map((id) => machine.rules[id].state)]);
  for (const state of [...states].sort((a, b) => a - b)) byState.set(state, []);
  for (const rule of machine.rules) {
    const outcomes = byState.get(rule.state);
    if (!rule.isBranch && visited.has(rule.state) && !seen.has(rule.id)) {
      const { reason, isMoot } = untried.why(rule);
      const verdict = isMoot ? "moot" : "untried";
      outcomes?.push({ rule, verdict, reason, falsePart: "", reads: [], branches: [] });
    }
    for (const outcome of tried.get(rule.id) ?? []) outcomes?.push(outcome);
  }
  // An `if` then follows the rule whose block it is in.
  for (const outcomes of byState.values()) outcomes.sort((a, b) => a.rule.line - b.rule.line);
  return byState;
}

/**
 * Why an agent that had no step in a frame had none.
 * @param {import("./recording.js").Agent} agent
 * @param {number} frame
 * @param {Machine} machine
 * @param {number[]} active
 * @param {import("./recording.js").Moment} moment
 */
export function idleness({ recording }, frame, machine, active, { snapshot, age, isAgeExact }) {
  if (active.length === 0) return "The machine has been stopped";
  if (machine.isDone(0, active)) return "The machine is done";
  const left = Number(snapshot.at(-1)?.values[0] ?? Infinity) - age;
  if (snapshot.length === 0 || recording.head.isTest || left < 1e-9) return "No step in this frame";
  if (left === Infinity) return "Asleep until the game wakes it";
  const time = `${isAgeExact ? "" : "about "}${(recording.times[frame] + left).toFixed(3)}s`;
  return `Asleep until ${time}, unless the game wakes it sooner`;
}

/**
 * @param {Machine} machine
 * @param {Trace[]} traces
 */
function triedRules(machine, traces) {
  /** @type {Map<number, Outcome[]>} */
  const tried = new Map();
  const seen = new Set();
  /** @type {Trace[]} */
  let reads = [];
  /** @type {Outcome[]} A choice is resolved before the verdict on the rule that leads to it. */
  let branches = [];
  const keep = (/** @type {Outcome} */ outcome) => {
    if (!tried.get(outcome.rule.id)?.push(outcome)) tried.set(outcome.rule.id, [outcome]);
  };
  for (const trace of traces) {
    const { kind, id, text } = trace;
    if (kind === "read" || kind === "share") {
      reads.push(trace);
      continue;
    }
    const rule = machine.rules[id];
    const reason = verdictInWords(trace, rule?.isBranch);
    if (!reason) {
      branches.splice(0).forEach(keep);
      continue;
    }
    const own = reads.filter((read) => read.id === id);
    /** @type {Outcome} */
    const outcome = { rule, verdict: kind, reason, falsePart: text, reads: own, branches: [] };
    reads = reads.filter((read) => read.id !== id);
    seen.add(id);
    if (rule.isOfChoice) {
      const weighed = branches.findLast((it) => it.rule === rule && it.verdict === "weighed");
      if (kind === "fired" && weighed) Object.assign(weighed, { verdict: kind, reason });
      else branches.push(outcome);
      continue;
    }
    const hasTarget = rule.trigger === "tick" || (!rule.isBranch && rule.text.includes("->"));
    if (hasTarget && ["fired", "held", "noWay"].includes(kind)) {
      [outcome.branches, branches] = [branches, []];
    }
    for (const branch of kind === "held" ? outcome.branches : []) {
      if (branch.verdict === "fired") Object.assign(branch, { verdict: "held", reason: "Chosen" });
    }
    branches.splice(0).forEach(keep);
    keep(outcome);
  }
  branches.forEach(keep);
  return { tried, seen };
}

/**
 * @param {Trace} trace
 * @param {boolean} isBranch
 */
function verdictInWords({ kind, text, values }, isBranch) {
  if (kind === "fired") return isBranch ? "Taken" : "Fired";
  if (kind === "held") return "Holds: its target is active already";
  if (kind === "false") return `${isBranch ? "Not taken" : "Did not fire"}: \`${text}\` is false`;
  if (kind === "waiting") return `Not due: ${showTimeLeft(values[0])} to go`;
  if (kind === "weighed") return "Not chosen";
  if (kind === "spent") return "Has fired once since the state was entered";
  if (kind === "capped") return "Stopped after 4,096 times, before the end of its range";
  return kind === "noWay" ? "Did not fire: its choice has no open branch" : "";
}

/** @type {WeakMap<import("./recording.js").Span, Trace[]>} Those of a span's first frame. */
const firstTraces = new WeakMap();

/**
 * What came of an `on done` in the frame since which its state has been done.
 * @param {import("./recording.js").Agent} agent
 * @param {number} frame
 * @param {Machine} machine
 * @param {Rule} rule
 */
function lastTry(agent, frame, machine, rule) {
  const { spans, recording } = agent;
  const isDone = (/** @type {number} */ at) =>
    spans[at]?.machine === machine && machine.isDone(rule.state, spans[at].active);
  let at = lastUpTo(spans, frame - 1, ({ start }) => start);
  if (!isDone(at)) return "";
  while (isDone(at - 1)) at--;
  const { start } = spans[at];
  const traces = firstTraces.get(spans[at]) ?? recording.moment(start, agent).traces;
  firstTraces.set(spans[at], traces);
  const { verdict, falsePart } = triedRules(machine, traces).tried.get(rule.id)?.at(-1) ?? {};
  const then = `When it became done, in frame ${recording.head.firstFrame + start},`;
  if (verdict === "false") return `${then} \`${falsePart}\` was false`;
  if (verdict === "noWay") return `${then} the choice had no open branch`;
  return verdict ? `${then} the rule fired` : "";
}
