// The panel of rules.

import { byId, element } from "./dom.js";
import { explain } from "./reasons.js";
import { pathOf, spanAt } from "./recording.js";

/** More rows than this in one list would slow playing down, and nobody would read them. */
const MOST_ROWS = 200;

/** @param {import("./player.js").Player} player */
export function inspectorView(player) {
  const panel = byId("rules", HTMLElement);
  const picker = byId("agent", HTMLSelectElement);
  const { recording } = player;
  for (const agent of recording.agents) picker.add(new Option(agent.name));
  picker.onchange = () => player.pick(recording.agents[picker.selectedIndex]);

  let shown = "";
  return () => {
    const { agent, frame } = player;
    // Building it again would undo a selection of its text.
    if (shown === `${agent?.id} ${frame}`) return;
    shown = `${agent?.id} ${frame}`;
    if (agent) picker.selectedIndex = recording.agents.indexOf(agent);
    const span = agent && spanAt(agent, frame);
    if (!agent || !span?.machine) {
      const words = !agent
        ? "No agent was recorded."
        : span
          ? "No machine has been traced yet."
          : "The agent is not in this frame.";
      panel.replaceChildren(element("p", "empty", words));
      return;
    }
    const { machine, active } = span;
    const traces = recording.traces(frame, agent);
    const parts = [];
    for (const [state, outcomes] of explain(machine, active, traces)) {
      const isStill = span.suspended.includes(state);
      if (outcomes.length === 0 && !span.leaves.includes(state) && !isStill) continue;
      const isActive = active.includes(state);
      const remark = isStill ? " (suspended)" : isActive ? "" : " (not active now)";
      const heading = pathOf(machine, state) + remark;
      parts.push(element("h3", isActive ? "active" : "", heading), ...rows(outcomes, outcomeRow));
    }
    const deeds = traces.map((trace) => deedInWords(machine, trace)).filter(Boolean);
    if (deeds.length > 0) parts.push(element("h3", "", "What happened, in order"));
    panel.replaceChildren(...parts, ...rows(deeds, (deed) => element("div", "deed", deed)));
  };
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} row
 */
function rows(items, row) {
  const more = element("p", "empty", `and ${items.length - MOST_ROWS} more`);
  return [...items.slice(0, MOST_ROWS).map(row), ...(items.length > MOST_ROWS ? [more] : [])];
}

/** @param {import("./reasons.js").Outcome} outcome */
function outcomeRow({ rule, verdict, reason, falsePart, reads }) {
  const place = element("span", "place", `line ${rule.line}`);
  place.title = `${rule.file}:${rule.line}`;
  const values = new Map(
    reads.map(({ text, values }) => [`${text} = ${values}`, { text, values }]),
  );
  const shownValues = [...values.values()].map(({ text, values }) =>
    element("span", "", `${text} = `, element("b", "", values[0])),
  );
  return element(
    "div",
    `rule ${verdict}`,
    place,
    element("code", "", ...marked(rule.text, falsePart)),
    element("div", "reason", reason),
    element("div", "values", ...shownValues),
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
    if (/(\bwhen|\bif|&&)[ (]*$/.test(before) && /^[ )]*(&&|->|for\b|$)/.test(after)) {
      return [before, element("mark", "", part), after];
    }
  }
  return [text];
}

/**
 * @param {import("./recording.js").Machine} machine
 * @param {import("./records.js").Trace} trace
 */
function deedInWords(machine, { kind, id, text, values }) {
  if (kind === "start" || kind === "stop") return kind;
  if (kind === "entered") return `enter ${pathOf(machine, id)}`;
  if (kind === "exited") return `exit ${pathOf(machine, id)}`;
  if (kind === "suspended") return `suspend ${pathOf(machine, id)}`;
  if (kind === "resumed") return `resume ${pathOf(machine, id)}`;
  if (kind === "deferred") return `defer ${text} in ${pathOf(machine, id)}`;
  if (kind === "dropped") return `drop ${text}: no room to defer it`;
  if (kind === "action") return `call ${text}(${values.join(", ")})`;
  if (kind === "event") return `event ${text}${values.length > 0 ? `(${values.join(", ")})` : ""}`;
  if (kind === "fired" && !machine.rules[id].isBranch) return `fired ${machine.rules[id].text}`;
  return kind === "cutShort" ? "The rest of this frame was too much to record." : "";
}
