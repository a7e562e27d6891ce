// The machine's source, with the lines that ran in this frame marked.

import { byId, element } from "./dom.js";

/** @typedef {import("./machine.js").Place | undefined} MaybePlace */

/** @type {Map<string, HTMLElement>} The shown lines, by their places. */
const sourceLines = new Map();

/**
 * Scrolls to a line, unless it is in sight.
 * @param {MaybePlace} place
 */
export function revealLine(place) {
  const [panel, line] = [byId("source", HTMLElement), sourceLines.get(String(place))];
  const top = line ? line.offsetTop - panel.scrollTop : 0;
  if (line && (top < 24 || top > panel.clientHeight - 56)) {
    panel.scrollTop = line.offsetTop - panel.clientHeight / 3;
  }
  return line;
}

/** @param {import("./machine.js").Machine | undefined} machine */
function showSource(machine) {
  sourceLines.clear();
  const files = (machine?.excerpts ?? []).map(({ file, firstLine, name, text }) => {
    const listing = element("div", "listing", element("h3", "", name));
    text.split(/\r?\n/).forEach((words, at) => {
      const [code, comment = ""] = words.trimStart().split(/(\/\/.*)/);
      const line = element("div", "line", code, element("i", "", comment));
      // Half the indentation leaves more room in a narrow panel.
      const indent = words.replaceAll("\t", "    ").search(/\S|$/) / 2;
      line.style.setProperty("--indent", `${Math.min(indent, 20)}ch`);
      line.dataset.line = String(firstLine + at);
      sourceLines.set(String([file, firstLine + at]), line);
      listing.append(line);
    });
    return listing;
  });
  const words = machine ? "This machine was compiled without its source." : "No machine yet.";
  const parts = files.length > 0 ? files : [element("p", "empty", words)];
  byId("source", HTMLElement).replaceChildren(...parts);
}

/**
 * The class of each line that has one. A line that several share shows the one that did most.
 * @param {import("./machine.js").Machine} machine
 * @param {number[]} active
 * @param {import("./records.js").Trace[]} traces
 */
export function lineMarks({ states, rules }, active, traces) {
  /** @type {Map<string, string>} */
  const marks = new Map();
  for (const state of active.slice(1)) marks.set(String(states[state].place), "active");
  for (const { kind, id, values } of traces) {
    const place = String(kind === "ran" ? [id, values[0]] : rules[id]?.place);
    if (kind === "ran" || kind === "fired") marks.set(place, "ran");
    else if (["false", "noWay", "waiting", "held"].includes(kind) && marks.get(place) !== "ran") {
      marks.set(place, kind === "noWay" ? "false" : kind);
    }
  }
  return marks;
}

/** @param {import("./player.js").Player} player */
export function sourceView(player) {
  let shownMachine = player.machine;
  let shownMarks = new Map();
  let shownFocus = "";
  showSource(shownMachine);
  player.onMove(() => {
    const { machine, span, traces } = player;
    if (machine !== shownMachine) {
      [shownMachine, shownMarks, shownFocus] = [machine, new Map(), ""];
      showSource(machine);
    }
    const marks = span?.machine ? lineMarks(span.machine, span.active, traces) : new Map();
    for (const place of new Set([...shownMarks.keys(), ...marks.keys()])) {
      if (marks.get(place) === shownMarks.get(place)) continue;
      sourceLines.get(place)?.setAttribute("class", `line ${marks.get(place) ?? ""}`);
    }
    shownMarks = marks;

    // The rule or the `if` of the last transition, or else the last that fired.
    const lastExit = traces.findLastIndex(({ kind }) => kind === "exited");
    const fired = traces.findLast(
      ({ kind }, at) => kind === "fired" && (at < lastExit || lastExit < 0),
    );
    const leaf = span?.machine?.states[span.leaves.at(-1) ?? 0];
    const focus = (fired ? machine?.rules[fired.id] : leaf)?.place;
    if (String(focus) !== shownFocus) revealLine(focus);
    shownFocus = String(focus);
  });
}
