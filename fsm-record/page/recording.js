// The saved frames. States are read at once; the rest a chunk at a time, as it is looked at.

import { Reader } from "./bytes.js";
import { readShapes, readTraces } from "./records.js";

/**
 * @typedef {{ state: number, text: string, file: string, line: number, isBranch: boolean }} Rule
 *
 * @typedef {object} Machine
 * @property {{ name: string, parent: number | null }[]} states The first is the machine itself.
 * @property {Rule[]} rules
 * @property {string | null} svg
 *
 * @typedef {object} Saved What `page.rs` writes.
 * @property {string} title
 * @property {boolean} isYDown
 * @property {number} firstFrame How many frames were dropped before these.
 * @property {number} unitsPerSecond
 * @property {number[] | null} bounds
 * @property {string} scenery
 * @property {Record<string, Machine>} machines
 * @property {{ times: number[], machines: string[], changes: string, frames: string }[]} chunks
 *
 * @typedef {object} Span The frames from `start` to the next span, which all end in these states.
 * @property {number} start
 * @property {Machine | undefined} machine
 * @property {number[]} active
 * @property {number[]} suspended Those of `active` in which time stands still.
 * @property {number[]} leaves Those of `active` with nothing active inside.
 *
 * @typedef {{ id: number, name: string, spans: Span[], end: number }} Agent
 */

const NOTHING = new Uint8Array();

/**
 * The index of the last item whose key is at most `limit`, or -1.
 * @template T
 * @param {T[]} sorted
 * @param {number} limit
 * @param {(item: T) => number} key
 */
export function lastUpTo(sorted, limit, key) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(sorted[middle]) <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/**
 * @param {Agent} agent
 * @param {number} frame
 * @returns {Span | undefined}
 */
export function spanAt(agent, frame) {
  return frame < agent.end
    ? agent.spans[lastUpTo(agent.spans, frame, (it) => it.start)]
    : undefined;
}

/**
 * `Alive.Patrol`.
 * @param {Machine} machine
 * @param {number} state
 * @returns {string}
 */
export function pathOf(machine, state) {
  const { name, parent } = machine.states[state];
  return parent ? `${pathOf(machine, parent)}.${name}` : name;
}

export class Recording {
  /** @type {number[]} When each frame ended, in seconds. */
  times = [];
  /** @type {number[]} */
  #chunkStarts = [];
  /** @type {Cursor | undefined} */
  #cursor;

  /** @param {Saved} saved */
  constructor(saved) {
    this.saved = saved;
    this.scenery = readShapes(Reader.ofBase64(saved.scenery).bytes);
    /** @type {Map<number, Agent>} */
    const agents = new Map();
    for (const chunk of saved.chunks) {
      const machines = chunk.machines.map((fingerprint) => saved.machines[fingerprint]);
      const reader = Reader.ofBase64(chunk.changes);
      while (reader.hasMore) readChange(reader, this.times.length, machines, agents);
      this.#chunkStarts.push(this.times.length);
      this.times.push(...chunk.times.map((units) => units / saved.unitsPerSecond));
    }
    this.agents = [...agents.values()];
    for (const agent of this.agents) agent.end = Math.min(agent.end, this.times.length);
  }

  /**
   * @param {number} frame
   * @param {Agent} [agent] Without one, the shapes that are no agent's.
   */
  shapes(frame, agent) {
    return readShapes(this.#cursorAt(frame)?.stream(2 * (agent?.id ?? 0) + 2));
  }

  /**
   * @param {number} frame
   * @param {Agent} agent
   */
  traces(frame, agent) {
    return readTraces(this.#cursorAt(frame)?.stream(2 * agent.id + 1), this.saved.unitsPerSecond);
  }

  /** @param {number} frame */
  #cursorAt(frame) {
    if (this.#cursor?.frame === frame) return this.#cursor;
    const index = lastUpTo(this.#chunkStarts, frame, (start) => start);
    if (index < 0) return undefined;
    const start = this.#chunkStarts[index];
    if (this.#cursor?.start !== start) {
      this.#cursor = new Cursor(Reader.ofBase64(this.saved.chunks[index].frames), start);
    }
    this.#cursor.seek(frame);
    return this.#cursor;
  }
}

/** One frame of a chunk. Each frame's patches are applied in place to those before it. */
class Cursor {
  /** @type {Map<number, { bytes: Uint8Array, length: number, frame: number }>} */
  #streams = new Map();

  /**
   * @param {Reader} reader
   * @param {number} start
   */
  constructor(reader, start) {
    this.reader = reader;
    this.start = start;
    this.frame = start - 1;
  }

  /** @param {number} frame */
  seek(frame) {
    const { reader } = this;
    if (frame < this.frame) {
      [reader.at, this.frame] = [0, this.start - 1];
      this.#streams.clear();
    }
    while (this.frame < frame) {
      this.frame++;
      for (let number = reader.number(); number > 0; number = reader.number()) {
        let stream = this.#streams.get(number);
        if (!stream) this.#streams.set(number, (stream = { bytes: NOTHING, length: 0, frame }));
        stream.length = reader.number();
        stream.bytes = reader.patch(stream.bytes, stream.length);
        stream.frame = this.frame;
      }
    }
  }

  /** @param {number} number */
  stream(number) {
    const stream = this.#streams.get(number);
    return stream?.frame === this.frame ? stream.bytes.subarray(0, stream.length) : undefined;
  }
}

/**
 * @param {Reader} reader
 * @param {number} chunkStart
 * @param {Machine[]} machines
 * @param {Map<number, Agent>} agents
 */
function readChange(reader, chunkStart, machines, agents) {
  const [start, id] = [chunkStart + reader.number(), reader.number()];
  const agent = agents.get(id) ?? { id, name: "", spans: [], end: Infinity };
  agents.set(id, agent);
  if (!reader.byte()) {
    agent.end = start + 1;
    return;
  }
  agent.name = reader.text();
  const machine = machines[reader.number() - 1];
  const readStates = () => Array.from({ length: reader.number() }, () => reader.number());
  const [active, suspended] = [readStates(), readStates()];
  const last = agent.spans.at(-1);
  const isSame = `${last?.active} ${last?.suspended}` === `${active} ${suspended}`;
  if (!last || last.machine !== machine || !isSame) {
    // States are numbered in the order written, so an active child follows its parent.
    const leaves = active.filter((it, at) => machine.states[active[at + 1]]?.parent !== it);
    agent.spans.push({ start, machine, active, suspended, leaves });
  }
}
