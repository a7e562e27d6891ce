// The panel that says what happened, what the brain holds, and what became of each rule.

import { byId, element, withCode } from "./dom.js";
import { explain, idleness } from "./reasons.js";
import { showCall, showTimeLeft, showValue } from "./records.js";
import { revealLine } from "./source.js";
import { story } from "./story.js";

/**
 * @typedef {import("./machine.js").Machine} Machine
 * @typedef {import("./reasons.js").Outcome} Outcome
 */

/** More rows than this in one list would slow playing down, and nobody would read them. */
const MOST_ROWS = 200;

/** @param {import("./player.js").Player} player */
export function inspectorView(player) {
  const [happened, brain, rules] = ["happened", "brain", "rules"].map((id) =>
    byId(id, HTMLElement),
  );
  const fold = byId("moot", HTMLDetailsElement);

  function draw() {
    const { agent, frame, span, recording } = player;
    if (!agent || !span?.machine) {
      const words = span ? "No machine has been traced yet." : "The agent is not in this frame.";
      happened.replaceChildren(element("p", "empty", agent ? words : "No agent was recorded."));
      [brain, rules].forEach((part) => part.replaceChildren());
      fold.hidden = true;
      return;
    }
    const { machine, active } = span;
    const moment = recording.moment(frame, agent);
    const deeds = story(machine, moment.traces);
    const hasStep = moment.traces.some(({ kind }) => kind === "step" || kind === "cutShort");
    const idle = hasStep ? "" : idleness(agent, frame, machine, active, moment);
    const status = idle || (deeds.length === 1 ? "No rule fired, and no action was called" : "");
    happened.replaceChildren(
      element("h3", "", "What happened"),
      ...rows(deeds, deedRow),
      element("p", "status", status),
    );

    const outcomes = explain(agent, frame, span, moment);
    const asOf = `Brain, as it was left at ${(recording.times[frame] - moment.age).toFixed(3)}s`;
    brain.replaceChildren(
      element("h3", "", moment.age > 0 && moment.snapshot.length > 0 ? asOf : "Brain"),
      element("dl", "", ...brainRows(machine, span, moment.snapshot, outcomes)),
    );

    /** @param {boolean} isMoot */
    const listed = (isMoot) =>
      [...outcomes].flatMap(([state, all]) => {
        const some = all.filter(({ verdict }) => (verdict === "moot") === isMoot);
        const remark = active.includes(state) ? "" : " (not active now)";
        const heading = element("h4", remark ? "" : "active", machine.path(state) + remark);
        return some.length > 0 ? [heading, ...rows(some, outcomeRow)] : [];
      });
    rules.replaceChildren(element("h3", "", "Rules"), ...listed(false));
    const count = [...outcomes.values()].flat().filter(({ verdict }) => verdict === "moot").length;
    fold.hidden = count === 0;
    fold.children[0].textContent =
      count === 1 ? "1 rule whose event did not come" : `${count} rules whose events did not come`;
    fold.children[1].replaceChildren(...(fold.open ? listed(true) : []));
  }

  fold.ontoggle = draw;
  player.onMove(draw);
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} row
 */
function rows(items, row) {
  const shown = items.slice(0, MOST_ROWS).map(row);
  const more = items.length - MOST_ROWS;
  return more > 0 ? [...shown, element("p", "status", `and ${more} more`)] : shown;
}

/** @param {import("./story.js").Deed} deed */
function deedRow({ verb, text, fate }) {
  const words = element("span", "", element("code", "", text));
  if (fate) words.append(" ", element("em", fate.split(/\W/)[0], fate));
  return element("div", `deed ${verb}`, element("b", "", verb), " ", words);
}

/**
 * @param {Machine} machine
 * @param {import("./recording.js").Span} span
 * @param {import("./records.js").Trace[]} snapshot
 * @param {Map<number, Outcome[]>} outcomes
 */
function brainRows(machine, { leaves, suspended, isWhole }, snapshot, outcomes) {
  const { states } = machine;
  /** @type {(kind: string, show: (trace: import("./records.js").Trace) => string[]) => string[][]} */
  const each = (kind, show) => snapshot.filter((it) => it.kind === kind).map(show);
  /** @type {(trace: import("./records.js").Trace) => string} */
  const name = ({ id, text }) => (id ? `${machine.writtenName(id)}.${text}` : text);
  /** @type {Record<string, string[][]>} Each entry is a name, and what there is to say of it. */
  const groups = {
    States: [
      ...leaves.map((leaf) => [machine.path(machine.written(leaf))]),
      ...(isWhole ? [] : [["", "More states may be active."]]),
    ],
    Waits: leaves
      .filter((leaf) => states[leaf].isHidden)
      .map((leaf) => {
        const due = outcomes.get(leaf)?.findLast(({ verdict }) => verdict === "waiting");
        const left = due ? due.reason.replace("Not due:", ",") : "";
        return [machine.shortPath(leaf), `is at \`${states[leaf].name}\`${left}`];
      }),
    Suspended: suspended.map((state) => {
      const isInside = suspended.some((it) => it !== state && machine.isWithin(state, it));
      const own = `while \`${states[state].suspensions.join(" || ")}\``;
      return [machine.path(state), isInside ? "with the state around it" : own];
    }),
    Deferred: each("kept", (it) => [showCall(it), `by \`${machine.path(it.id)}\``]),
    Vars: each("var", (it) => [`${name(it)} = ${showValue(it.values[0])}`]),
    Timers: each("timer", (it) => {
      const [left, isPaused] = it.values;
      const time = left === 0 ? "is ready" : `has ${showTimeLeft(left)} left`;
      return [name(it), isPaused === "true" ? `${time}, and is paused` : time];
    }),
  };
  const entry = (/** @type {string[]} */ [code, words = ""]) =>
    element("div", "", element("code", "", code), " ", ...withCode(words));
  return Object.entries(groups).flatMap(([title, entries]) =>
    entries.length > 0
      ? [element("dt", "", title), element("dd", title.toLowerCase(), ...rows(entries, entry))]
      : [],
  );
}

/**
 * @param {Outcome} outcome
 * @returns {HTMLElement}
 */
function outcomeRow({ rule, verdict, reason, falsePart, reads, branches }) {
  const place = element(rule.place ? "button" : "span", "place", `line ${rule.line}`);
  place.title = `${rule.file}:${rule.line}`;
  place.onclick = () =>
    revealLine(rule.place)?.animate({ background: ["var(--lit)", "none"] }, 900);
  const values = new Map(reads.map((it) => [`${it.text} = ${it.values}`, it]));
  const shownValues = [...values.values()].map(({ text, values }) =>
    element("span", "", `${text} = `, element("b", "", showValue(values[0]))),
  );
  return element(
    "div",
    `rule ${verdict}`,
    place,
    element("code", "", ...marked(rule.text, falsePart)),
    element("div", "reason", ...withCode(reason)),
    element("div", "values", ...shownValues),
    ...rows(branches, outcomeRow),
  );
}

/**
 * The same letters may also stand inside another part, so `part` has to be a whole operand.
 * @param {string} text
 * @param {string} part
 */
function marked(text, part) {
  for (let at = text.indexOf(part); part && at >= 0; at = text.indexOf(part, at + 1)) {
    const [before, after] = [text.slice(0, at), text.slice(at + part.length)];
    if (/(\bwhen|\bif|\bwhile|\buntil|&&)[ (]*$/.test(before) && /^[ )]*(&&|->|for\b|;?$)/.test(after)) {
      return [before, element("mark", "", part), after];
    }
  }
  return [text];
}
