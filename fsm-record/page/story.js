// What happened in one frame: as a list, and as arrows of the diagram.

import { showCall } from "./records.js";

/**
 * @typedef {import("./records.js").Trace} Trace
 * @typedef {import("./machine.js").Machine} Machine
 *
 * @typedef {object} Deed
 * @property {string} verb
 * @property {string} text
 * @property {string} [fate] What became of an event.
 */

/** Each of these begins a part of the frame, in which no state has more than one turn. */
const OPENINGS = ["start", "step", "stop", "event"];

/**
 * @param {Machine} machine
 * @param {Trace[]} traces
 */
export function story(machine, traces) {
  /** @type {Deed[]} */
  const deeds = [];
  /** @type {Deed[]} They are listed after the rule that led to them, which is traced later. */
  let branches = [];
  let event = { trigger: "", deed: /** @type {Deed} */ ({ verb: "", text: "" }) };
  for (const trace of traces) {
    const { kind, id, text } = trace;
    const add = (/** @type {string} */ verb, words = "") => deeds.push({ verb, text: words });
    if (kind === "exited" || kind === "entered" || kind === "ran" || kind === "action") {
      deeds.push(...branches.splice(0));
    }
    if (kind === "start" || kind === "step" || kind === "stop") add(kind);
    else if (kind === "event") {
      event = {
        trigger: `on ${text}`,
        deed: { verb: kind, text: showCall(trace), fate: "ignored" },
      };
      deeds.push(event.deed);
    } else if (kind === "deferred") event.deed.fate = `deferred by ${machine.path(id)}`;
    else if (kind === "dropped") event.deed.fate = "dropped: no room to defer it";
    else if (kind === "held") branches = [];
    else if (kind === "fired") {
      const rule = machine.rules[id];
      if (rule.trigger === event.trigger && !rule.isBranch) event.deed.fate = "handled";
      if (rule.isOfChoice) branches.push({ verb: "take", text: rule.text });
      else add(rule.isBranch ? "take" : "fire", rule.text);
    } else if (kind === "action") add("call", showCall(trace));
    else if (kind === "entered" && machine.states[id].isHidden)
      add("reach", machine.states[id].name);
    else if (kind === "entered") add("enter", machine.path(id));
    else if (kind === "exited" && !machine.states[id].isHidden) add("exit", machine.path(id));
    else if (kind === "suspended") add("suspend", machine.path(id));
    else if (kind === "resumed") add("resume", machine.path(id));
    else if (kind === "gap") add("gap", "The brain was exchanged for another here.");
    else if (kind === "cutShort") {
      if (event.deed.fate === "ignored") event.deed.fate = "";
      add("gap", "The rest of this frame was too much to record.");
    }
  }
  return deeds;
}

/**
 * The arrows that the frame's transitions took.
 * @template {{ from?: string, to?: string, rule?: string, after?: string, line?: string }} Arrow
 * @param {Machine} machine
 * @param {Arrow[]} arrows The `data-` attributes of each, in the order drawn.
 * @param {Trace[]} traces
 */
export function takenArrows(machine, arrows, traces) {
  /** @type {Set<Arrow>} */
  const taken = new Set();
  /** @type {Map<number, string>} The last verdict on each arm, as `data-after` spells it. */
  const arms = new Map();
  /** @type {Arrow[]} The branches that lead to the next transition. */
  let branches = [];
  /** The rule that has fired, and has taken no transition yet. */
  let fired = "";
  /** @type {Set<string | undefined>} The lines that have run, as `data-line` spells them. */
  const lines = new Set();
  const isNext = (/** @type {Arrow} */ { after }) =>
    !after || after.split(" ").some((it) => arms.get(Number(it.replace("!", ""))) === it);
  for (const { kind, id, values } of traces) {
    if (OPENINGS.includes(kind)) {
      arms.clear();
      lines.clear();
      fired = "";
    } else if (kind === "held") branches = [];
    else if (kind === "ran") lines.add(`${id}:${values[0]}`);
    else if (kind === "false") arms.set(id, `!${id}`);
    else if (kind === "fired" && !machine.rules[id].isBranch) fired = String(id);
    else if (kind === "fired") {
      arms.set(id, String(id));
      branches.push(...arrows.filter(({ rule }) => rule === String(id)));
    } else if (kind === "entered") {
      // A jump to a choice is passed over if that has no open branch, and a loop's test has no verdict.
      const leadsOn = (/** @type {Arrow} */ { to }) =>
        branches.length > 0
          ? to === branches[0].from
          : Number(to) < machine.states.length && machine.isWithin(Number(to), id);
      const jumps = arrows.filter((it) => it.rule === fired && isNext(it) && leadsOn(it));
      // Of several jumps to one choice, all but the last that ran have failed.
      const line = jumps.findLast((it) => lines.has(it.line))?.line;
      const jump = jumps.find((it) => it.line === line) ?? jumps.at(0);
      // A `do` that can begin at several waits has arrows with no rule.
      const isStart = (/** @type {Arrow} */ it) => !it.rule && it.after && it.to === String(id);
      const start = arrows.find((it) => isStart(it) && isNext(it));
      for (const arrow of [jump, start, ...branches.splice(0)]) if (arrow) taken.add(arrow);
      fired = "";
    }
  }
  return taken;
}
