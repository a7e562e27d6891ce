// Compares the page of the first argument with the frames in the JSON file of the second.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { explain } from "../../../fsm-record/page/reasons.js";
import { Recording, spanAt } from "../../../fsm-record/page/recording.js";

const [page, json] = process.argv.slice(2).map((path) => readFileSync(path, "utf8"));
const recording = new Recording(JSON.parse(/id="recording">([^<]*)</.exec(page)?.[1] ?? ""));
/** @type {{ name: string, active: number[], traces: [string, number, string, string[]][] }[]} */
const frames = JSON.parse(json);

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
  const { machine, active: readActive } = spanAt(agent, frame) ?? {};
  const read = recording.traces(frame, agent);
  assert.deepEqual([agent.name, others, readActive], [name, [], active]);
  assert.deepEqual(
    read.map(({ kind, id, text, values }) => [kind, id, plain(text), values.map(plain)]),
    traces.map(([kind, id, text, values]) => [kind, id, plain(text), values.map(plain)]),
  );
  assert.ok(machine);
  const outcomes = [...explain(machine, active, read).values()].flat();
  const unexplained = outcomes.filter(({ reason }) => reason === "Not tried");
  assert.deepEqual(unexplained, [], name);
}
console.log(`${frames.length} frames agree`);
