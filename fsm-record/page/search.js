// Finds the frames that have an event or an action.

import { byId, setText } from "./dom.js";
import { lastUpTo } from "./recording.js";
import { showCall } from "./records.js";

/** @typedef {import("./recording.js").Agent} Agent */

export class Search {
  field = byId("search", HTMLInputElement);
  scope = byId("scope", HTMLSelectElement);
  note = byId("search-note", HTMLElement);

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    this.scope.hidden = player.recording.agents.length < 2;
    this.field.onfocus = () => {
      const names = new Set([...player.recording.deedLists.values()].flat().sort());
      const options = [...names].map((name) => new Option(name.replace("()", "")));
      byId("deeds", HTMLElement).replaceChildren(...options);
    };
    this.field.oninput = () => {
      setText(this.note, "");
      player.redraw();
    };
    this.field.onkeydown = ({ key, shiftKey }) => {
      if (key === "Enter") this.jump(shiftKey ? -1 : 1);
    };
    byId("find-earlier", HTMLButtonElement).onclick = () => this.jump(-1);
    byId("find-later", HTMLButtonElement).onclick = () => this.jump(1);
    player.onMove(() => setText(this.note, ""));
  }

  get query() {
    return this.field.value.trim().toLowerCase();
  }

  /** Tells whether the name of a deed is one that is sought. */
  get matcher() {
    const sought = this.query.replace(/\(.*/, "(");
    return (/** @type {string} */ name) => `${name.toLowerCase()}(`.includes(sought);
  }

  /**
   * Goes on from the other end if there is no further match.
   * @param {1 | -1} direction
   */
  jump(direction) {
    const { player } = this;
    const otherEnd = direction > 0 ? -1 : player.recording.lastFrame + 1;
    const match = this.#nearest(player.frame, direction) ?? this.#nearest(otherEnd, direction);
    if (!match) return setText(this.note, "No match");
    player.pick(match.agent);
    player.seek(match.frame);
  }

  /**
   * @param {number} from
   * @param {1 | -1} direction
   */
  #nearest(from, direction) {
    const { player } = this;
    const picked = player.agent ? [player.agent] : [];
    const agents = this.scope.value === "all" ? player.recording.agents : picked;
    /** @type {{ agent?: Agent, frame: number }} */
    let best = { frame: direction * Infinity };
    for (const agent of agents) {
      // Several agents may have it in one frame. They come in the order of their rows.
      const isAhead = (agent.id - (player.agent?.id ?? 0)) * direction > 0;
      for (const frame of this.#candidates(agent, from + (isAhead ? 0 : direction), direction)) {
        if (direction > 0 ? frame >= best.frame : frame < best.frame) break;
        if (!this.#hasValues(agent, frame)) continue;
        best = { agent, frame };
        break;
      }
    }
    return best.agent && best;
  }

  /**
   * The frames from `first` on that have a deed of the right name. With no query, those in which
   * any deed is new, since an agent may call the same action in each frame.
   * @param {Agent} agent
   * @param {number} first
   * @param {1 | -1} direction
   */
  *#candidates({ deeds, end }, first, direction) {
    const { query, matcher } = this;
    const from = Math.max(
      0,
      lastUpTo(deeds, first, ({ start }) => start),
    );
    for (let at = from; deeds[at]; at += direction) {
      const { start, names } = deeds[at];
      const isNew = (/** @type {string} */ name) => !deeds[at - 1]?.names.includes(name);
      if (!names.some(query ? matcher : isNew)) continue;
      const last = query ? (deeds[at + 1]?.start ?? end) - 1 : start;
      let frame = direction > 0 ? Math.max(start, first) : Math.min(last, first);
      for (; start <= frame && frame <= last; frame += direction) yield frame;
    }
  }

  /**
   * Only a query with a bracket asks for values, which takes decoding the frame.
   * @param {Agent} agent
   * @param {number} frame
   */
  #hasValues(agent, frame) {
    const { query } = this;
    if (!query.includes("(")) return true;
    const { traces } = agent.recording.moment(frame, agent);
    const calls = traces.filter(({ kind }) => kind === "event" || kind === "action");
    return calls.some((call) => showCall(call).toLowerCase().includes(query));
  }
}
