// Compares the page of the first argument with the frames in the JSON file of the second.

import assert from "node:assert/strict";
import { explain } from "../../../fsm-record/page/reasons.js";
import { spanAt } from "../../../fsm-record/page/recording.js";
import { showValue } from "../../../fsm-record/page/records.js";
import { readArguments } from "./saved.js";

const { recording, json } = readArguments();
/** @type {{ name: string, active: number[], traces: [string, number, string, string[]][] }[]} */
const frames = json;

/** @type {Record<string, number>} */
const SECONDS = { ms: 0.001, s: 1, min: 60, h: 3600 };

/**
 * One spelling for each number and each time.
 * @param {string} text
 */
function plain(text) {
  const [, digits, unit] = /^(-?\d[\d.e+-]*)(ms|s|min|h|)$/.exec(text) ?? [];
  if (!digits) return text;
  return unit
    ? `${(Number(digits) * SECONDS[unit]).toFixed(4)}s`
    : String(Math.fround(Number(digits)));
}

assert.equal(recording.times.length, frames.length);
// Forward, and then backward.
for (const frame of [...frames.keys(), ...[...frames.keys()].reverse()]) {
  const { name, active, traces } = frames[frame];
  const [agent, ...others] = recording.agents.filter((agent) => spanAt(agent, frame));
  const [span, moment] = [spanAt(agent, frame), recording.moment(frame, agent)];
  assert.ok(span);
  assert.deepEqual([agent.name, others, span.active], [name, [], active]);
  assert.deepEqual(
    moment.traces.map((it) => [it.kind, it.id, it.text, it.values.map(showValue).map(plain)]),
    traces.map(([kind, id, text, values]) => [kind, id, text, values.map(plain)]),
  );
  const outcomes = [...explain(agent, frame, span, moment).values()].flat();
  const unexplained = outcomes.filter(({ reason }) => reason === "Not tried");
  assert.deepEqual(unexplained, [], name);
}
console.log(`${frames.length} frames agree`);
