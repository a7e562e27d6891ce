// Holds what the page says of each frame to the traces, and to what the interpreter said.
// The page works backward from the end of a frame; this follows the traces forward.

import assert from "node:assert/strict";
import { explain } from "../../../fsm-record/page/reasons.js";
import { spanAt } from "../../../fsm-record/page/recording.js";
import { story, takenArrows } from "../../../fsm-record/page/story.js";
import { readArguments } from "./saved.js";

/**
 * @typedef {object} Truth At the end of a frame.
 * @property {number[]} active
 * @property {number[]} done
 * @property {[string, number | null][]} vars With the value, if it is an integer.
 * @property {number | null} sleep The seconds until the machine must be stepped.
 * @property {boolean[]} sent What each `send` returned.
 * @property {number[][]} lines Those of the statements that ran.
 * @property {number[]} ticked The `tick` blocks that were come to.
 *
 * @typedef {object} Frame
 * @property {number} number
 * @property {import("../../../fsm-record/page/machine.js").Machine} machine
 * @property {import("../../../fsm-record/page/records.js").Trace[]} traces
 * @property {Truth} truth
 * @property {Truth | undefined} before
 *
 * @typedef {import("../../../fsm-record/page/machine.js").Rule} Rule
 */

const { recording, json } = readArguments();
/** @type {Truth[]} */
const truths = json;

const eventOf = (/** @type {Rule} */ rule) => /\bon (\w+)/.exec(rule.text)?.[1];

/**
 * The traces of the last step or event on which the rule could have been tried, and whether its
 * state was active as that began. The first frame of a late agent cannot tell.
 * @param {Frame} frame
 * @param {Rule} rule
 */
function lastChance({ traces, before }, rule) {
  let isActive = before?.active.includes(rule.state);
  /** @type {{ wasActive?: boolean, traces: Frame["traces"] } | undefined} */
  let chance;
  let isOpen = false;
  for (const trace of traces) {
    const { kind, id, text } = trace;
    if (kind === "start") [isActive, chance] = [rule.state === 0, undefined];
    if ((kind === "entered" || kind === "exited") && id === rule.state)
      isActive = kind === "entered";
    if (kind === "event" || kind === "step") isOpen = (text || undefined) === eventOf(rule);
    if (isOpen && (kind === "event" || kind === "step"))
      chance = { wasActive: isActive, traces: [] };
    if (isOpen) chance?.traces.push(trace);
  }
  return chance;
}

/**
 * Whether a rule with this text got the verdict in that chance, and `test` accepts it and what followed.
 * @param {Frame} frame
 * @param {Rule} rule
 * @param {string} verdict
 * @param {string} text
 * @param {(other: Rule, exits: number[]) => boolean} test
 */
function cameFirst(frame, rule, verdict, text, test) {
  const { wasActive, traces = [] } = lastChance(frame, rule) ?? {};
  const { rules } = frame.machine;
  return (
    wasActive !== false &&
    traces.some(({ kind, id }, at) => {
      if (kind !== verdict || rules[id].text !== text) return false;
      const rest = traces.slice(at + 1);
      const next = rest.findIndex((it) => it.kind === "fired" && !rules[it.id].isBranch);
      const exits = rest.slice(0, next < 0 ? undefined : next).filter((it) => it.kind === "exited");
      return test(
        rules[id],
        exits.map((it) => it.id),
      );
    })
  );
}

/** @type {(rule: Rule, other: Rule) => boolean} */
const isAbove = (rule, other) => other.state === rule.state && other.id < rule.id;

/** @type {(frame: Frame, rule: Rule) => boolean} */
const entersFinal = ({ traces, machine }, rule) =>
  traces.some(
    ({ kind, id }) =>
      kind === "entered" && machine.states[id].isFinal && machine.isWithin(id, rule.state),
  );

/** @type {[RegExp, (frame: Frame, rule: Rule, ...named: string[]) => boolean | undefined][]} */
const CLAIMS = [
  [/^No `(.*)` was offered/, (it, rule, name) => eventOf(rule) === name && !lastChance(it, rule)],
  [/^No step/, (it, rule) => !lastChance(it, rule) && it.truth.sleep === 0],
  [/^The machine is done$/, (it, rule) => !lastChance(it, rule) && it.truth.done.includes(0)],
  [/^Asleep until the game/, (it, rule) => !lastChance(it, rule) && it.truth.sleep === null],
  [
    /^Asleep until (?:about )?([\d.]+)s/,
    (it, rule, time) =>
      !lastChance(it, rule) &&
      Math.abs(recording.times[it.number] + (it.truth.sleep || NaN) - Number(time)) < 0.002,
  ],
  [
    /was not active when/,
    (it, rule) => (lastChance(it, rule) ?? { wasActive: 1 }).wasActive !== true,
  ],
  [
    /`(.*)` is suspended$/,
    (it, rule, name) =>
      lastChance(it, rule)?.traces.some(
        ({ kind, id }) =>
          kind === "passedOver" &&
          it.machine.states[id].name === name &&
          it.machine.isWithin(rule.state, id),
      ),
  ],
  [
    /`(.*)` holds$/,
    (it, rule, text) =>
      /^when .*->/.test(rule.text) &&
      cameFirst(it, rule, "held", text, (other) => isAbove(rule, other)),
  ],
  [
    /`(.*)` took the event$/,
    (it, rule, text) =>
      cameFirst(it, rule, "fired", text, (other) =>
        other.state === rule.state
          ? other.id < rule.id
          : it.machine.isWithin(other.state, rule.state),
      ),
  ],
  [
    /`(.*)` left the state first$/,
    (it, rule, text) =>
      cameFirst(it, rule, "fired", text, (other, exits) => {
        return (
          exits.includes(rule.state) &&
          (other.state < rule.state || isAbove(rule, other) || !!eventOf(rule))
        );
      }),
  ],
  [
    /`(.*)` took a transition first$/,
    (it, rule, text) =>
      cameFirst(
        it,
        rule,
        "fired",
        text,
        (other, exits) => isAbove(rule, other) && exits.length > 0,
      ),
  ],
  [/the machine was done$/, (it) => it.truth.done.includes(0)],
  [
    /^Not tried: `.*` is done$/,
    (it, rule) =>
      rule.stopsWhenDone &&
      (it.before?.done.includes(rule.state) !== false || entersFinal(it, rule)),
  ],
  [
    /private to another/,
    ({ machine }, rule) =>
      rule.state > 0 &&
      new Set(machine.rules.map((it) => it.state)).size > 1 &&
      !/^E\d/.test(eventOf(rule) ?? ""),
  ],
  [/^Did not jump$/, (it, rule) => it.truth.ticked.includes(rule.id)],
  [/did not become done$/, (it, rule) => !it.truth.done.includes(rule.state)],
  [
    /is done already\. When it became done, in frame (\d+), `(.*)` was false$/,
    (it, rule, frame, part) =>
      truths.slice(Number(frame), it.number).every(({ done }) => done.includes(rule.state)) &&
      recording.agents
        .flatMap((agent) =>
          spanAt(agent, Number(frame)) ? recording.moment(Number(frame), agent).traces : [],
        )
        .some(({ kind, id, text }) => kind === "false" && id === rule.id && text === part),
  ],
  [/is done already/, (it, rule) => it.before?.done.includes(rule.state) !== false],
  [
    /`(on done.*)` fired first$/,
    ({ traces, machine }, rule, text) =>
      traces.some(
        ({ kind, id }) =>
          kind === "fired" && machine.rules[id].text === text && isAbove(rule, machine.rules[id]),
      ),
  ],
  [/moved on before the completion/, entersFinal],
];
/** These need a rare machine. */
const RARE = /private|moved on|was done\$/;
const unseen = new Set(CLAIMS.map(([words]) => words).filter(({ source }) => !RARE.test(source)));

/**
 * @param {Frame} frame
 * @param {import("../../../fsm-record/page/reasons.js").Outcome[]} listed
 */
function checkOutcomes(frame, listed) {
  const outcomes = listed.flatMap((it) => [it, ...it.branches]);
  const isUntried = (/** @type {{ verdict: string }} */ it) =>
    ["untried", "moot"].includes(it.verdict);
  const verdicts = frame.traces.filter(({ kind }) =>
    /^(fired|held|spent|noWay|false|waiting|capped)$/.test(kind),
  );
  const said = outcomes
    .filter((it) => !isUntried(it) && it.verdict !== "weighed")
    .map(({ rule, verdict, reason, falsePart }) => {
      return `${rule.id} ${reason === "Chosen" ? "fired" : verdict} ${falsePart}`;
    });
  assert.deepEqual(
    said.sort(),
    verdicts.map(({ id, kind, text }) => `${id} ${kind} ${text}`).sort(),
  );
  assert.equal(
    outcomes.filter(({ reads }) => reads.at(-1)?.text === "the weight").length,
    frame.traces.filter(({ kind }) => kind === "weighed").length,
  );
  for (const rule of frame.machine.rules.filter(
    (it) => !it.isBranch && frame.truth.active.includes(it.state),
  )) {
    assert.ok(
      outcomes.some((it) => it.rule === rule),
      `nothing is said of \`${rule.text}\``,
    );
  }
  for (const { rule, reason } of outcomes.filter(isUntried)) {
    const [words, isTrue] = CLAIMS.find(([words]) => words.test(reason)) ?? [/^/, () => false];
    const named = words.exec(reason)?.slice(1) ?? [];
    assert.ok(isTrue(frame, rule, ...named), `line ${rule.line}, \`${rule.text}\`: ${reason}`);
    unseen.delete(words);
  }
}

/**
 * Each transition lights one arrow of its rule, and each arrow leads to what was entered.
 * @param {Frame} frame
 */
function checkArrows({ machine, traces }) {
  const arrows = [...(machine.svg ?? "").matchAll(/<g class="arrow"([^>]*)>/g)].map(([, data]) =>
    Object.fromEntries(
      [...data.matchAll(/data-(\w+)="(.*?)"/g)].map(([, name, value]) => [name, value]),
    ),
  );
  const lit = [...takenArrows(machine, arrows, traces)];
  for (const { to } of lit) {
    const isEntered = traces.some(({ kind, id }) => kind === "entered" && String(id) === to);
    assert.ok(isEntered || lit.some(({ from }) => from === to), `an arrow to ${to} is lit`);
  }
  /** @type {number[]} */
  const movers = [];
  let fired = -1;
  for (const { kind, id } of traces) {
    if (kind === "fired" && !machine.rules[id].isBranch) fired = id;
    if (kind === "exited" && fired >= 0) movers.push(fired);
    if (kind === "exited" || kind === "end") fired = -1;
  }
  for (const { id, text } of machine.rules.filter((it) => !it.isBranch)) {
    const [count, moves] = [
      lit.filter((it) => it.rule === String(id)),
      movers.filter((it) => it === id),
    ];
    assert.ok(
      count.length <= moves.length && count.length > 0 === moves.length > 0,
      `the arrows of \`${text}\``,
    );
  }
}

assert.equal(recording.times.length, truths.length);
for (const agent of recording.agents) {
  for (let number = agent.spans[0].start; number < agent.end; number++) {
    const [span, moment, truth] = [
      spanAt(agent, number),
      recording.moment(number, agent),
      truths[number],
    ];
    assert.ok(span?.machine && span.isWhole);
    const { machine } = span;
    const { traces, snapshot } = moment;
    const before = number > agent.spans[0].start ? truths[number - 1] : undefined;
    try {
      assert.deepEqual(span.active, truth.active);
      const vars = snapshot.filter(({ kind }) => kind === "var");
      assert.deepEqual(
        vars.map(({ text, values }, at) => [
          text,
          truth.vars[at]?.[1] === null ? null : Number(values[0]),
        ]),
        truth.vars,
      );
      const ran = traces
        .filter(({ kind }) => kind === "ran")
        .map(({ id, values }) => `${id},${values}`);
      assert.deepEqual(new Set(ran), new Set(truth.lines.map(String)));
      const fates = story(machine, traces).filter(({ verb }) => verb === "event");
      const events = traces.flatMap(({ kind }, at) => (kind === "event" ? [at] : []));
      const sent = fates.filter((_, index) => (traces[events[index] - 1]?.kind ?? "end") === "end");
      assert.deepEqual(
        sent.map(({ fate }) => /^(handled|deferred)/.test(fate ?? "")),
        truth.sent,
      );
      const frame = { number, machine, traces, truth, before };
      checkOutcomes(frame, [...explain(agent, number, span, moment).values()].flat());
      checkArrows(frame);
    } catch (cause) {
      throw new Error(`the page is wrong about ${agent.name} in frame ${number}`, { cause });
    }
  }
}
assert.deepEqual([...unseen], [], "these reasons were never given");
console.log(`${truths.length} frames agree`);
