// The saved frames. States are read at once; the rest a chunk at a time, as it is looked at.

import { Reader } from "./bytes.js";
import { Machine } from "./machine.js";
import { readShapes, readTraces } from "./records.js";

/**
 * @typedef {object} Mark What went wrong in a test.
 * @property {number} time
 * @property {string} title
 * @property {string} place
 * @property {string[]} source Before the part that is wrong, that part, and the rest.
 * @property {string[]} notes
 *
 * @typedef {object} Head What `recorder.rs` and `runs.rs` write.
 * @property {string} title
 * @property {boolean} isYDown
 * @property {number} firstFrame How many frames were dropped before these.
 * @property {number} unitsPerSecond
 * @property {number[] | null} bounds
 * @property {string} scenery
 * @property {boolean} [isTest]
 * @property {Mark} [mark]
 *
 * @typedef {object} Span The frames from `start` to the next span, which all end in these states.
 * @property {number} start
 * @property {Machine | undefined} machine
 * @property {boolean} isWhole False if more states may be active.
 * @property {number[]} active
 * @property {number[]} suspended Those of `active` in which time stands still.
 * @property {number[]} leaves Those of `active` with nothing active inside.
 *
 * @typedef {object} Agent
 * @property {Recording} recording
 * @property {number} id
 * @property {string} name
 * @property {Span[]} spans
 * @property {{ start: number, names: string[] }[]} deeds Each frame from `start` to the next of
 *   these has the events and actions of these names. That of an action ends in `()`.
 * @property {number} end
 *
 * @typedef {object} Moment One frame of one agent.
 * @property {import("./records.js").Trace[]} traces
 * @property {import("./records.js").Trace[]} snapshot The brain after its last call, if known.
 * @property {number} age The seconds since the frame of that call.
 * @property {boolean} isAgeExact A call that was no step may have come early in its frame.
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
 * @param {string} data What `page.rs` writes.
 */
export function readRecordings(data) {
  /** @type {Map<string, Machine>} */
  const machines = new Map();
  /** @type {Recording[]} */
  const recordings = [];
  for (const line of data.trim().split("\n")) {
    const { head, machine, chunk } = JSON.parse(line);
    if (head) recordings.push(new Recording(head));
    if (machine) machines.set(machine.fingerprint, new Machine(machine));
    if (chunk) recordings.at(-1)?.addChunk(chunk, machines);
  }
  return recordings;
}

export class Recording {
  /** @type {number[]} When each frame ended, in seconds. */
  times = [];
  /** @type {Agent[]} */
  agents = [];
  /** @type {Map<string, string[]>} Each list of deeds, by its text. */
  deedLists = new Map([["", []]]);
  /** @type {Map<number, Agent>} Those that have not left by the last chunk. */
  #present = new Map();
  /** @type {{ start: number, frames: string }[]} */
  #chunks = [];
  /** @type {Cursor | undefined} */
  #cursor;

  /** @param {Head} head */
  constructor(head) {
    this.head = head;
    this.scenery = readShapes(Reader.ofBase64(head.scenery).bytes).shapes;
  }

  get lastFrame() {
    return Math.max(0, this.times.length - 1);
  }

  get markedFrame() {
    const { mark, unitsPerSecond } = this.head;
    return mark && Math.max(0, lastUpTo(this.times, mark.time / unitsPerSecond, Number));
  }

  /**
   * @param {{ times: number[], machines: string[], changes: string, frames: string }} chunk
   * @param {Map<string, Machine>} known
   */
  addChunk({ times, machines, changes, frames }, known) {
    const [chunkStart, reader] = [this.times.length, Reader.ofBase64(changes)];
    while (reader.hasMore) {
      const [start, agent] = [chunkStart + reader.number(), this.#agent(reader.number())];
      const change = reader.byte();
      if (change === 0) {
        agent.end = start + 1;
        this.#present.delete(agent.id);
      } else if (change === 1) {
        agent.name = reader.text();
        readStates(reader, start, known.get(machines[reader.number() - 1]), agent.spans);
      } else {
        const text = reader.text();
        const names = this.deedLists.get(text) ?? text.trim().split(" ");
        this.deedLists.set(text, names);
        if (agent.deeds.at(-1)?.names !== names) agent.deeds.push({ start, names });
      }
    }
    this.#chunks.push({ start: chunkStart, frames });
    this.times.push(...times.map((units) => units / this.head.unitsPerSecond));
    for (const agent of this.#present.values()) agent.end = this.times.length;
  }

  /** @param {number} id */
  #agent(id) {
    let agent = this.#present.get(id);
    if (!agent) {
      agent = { recording: this, id, name: "", spans: [], deeds: [], end: 0 };
      this.#present.set(id, agent);
      this.agents.push(agent);
    }
    return agent;
  }

  /**
   * @param {number} frame
   * @param {Agent} [agent] Without one, the shapes that are no agent's.
   */
  shapes(frame, agent) {
    const stream = this.#cursorAt(frame)?.stream(2 * (agent?.id ?? 0) + 2);
    return readShapes(stream?.frame === frame ? stream.bytes : undefined);
  }

  /**
   * @param {number} frame
   * @param {Agent} agent
   * @returns {Moment}
   */
  moment(frame, agent) {
    const stream = frame < agent.end ? this.#cursorAt(frame)?.stream(2 * agent.id + 1) : undefined;
    const records = readTraces(stream?.bytes, this.head.unitsPerSecond);
    // A snapshot comes first. It begins with its age, and ends with the time of waking.
    const snapshot = records.splice(0, records.findIndex(({ kind }) => kind === "wake") + 1);
    const since = this.times[frame] - this.times[stream?.frame ?? frame];
    return {
      traces: stream?.frame === frame ? records : [],
      snapshot,
      age: Number(snapshot.at(0)?.values[0] ?? 0) + since,
      isAgeExact: snapshot.at(0)?.id === 1,
    };
  }

  /** @param {number} frame */
  #cursorAt(frame) {
    if (this.#cursor?.frame === frame) return this.#cursor;
    const chunk = this.#chunks[lastUpTo(this.#chunks, frame, ({ start }) => start)];
    if (!chunk) return undefined;
    if (this.#cursor?.start !== chunk.start) {
      this.#cursor = new Cursor(Reader.ofBase64(chunk.frames), chunk.start);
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

  /**
   * What a stream last had, and in which frame.
   * @param {number} number
   */
  stream(number) {
    const stream = this.#streams.get(number);
    return stream && { frame: stream.frame, bytes: stream.bytes.subarray(0, stream.length) };
  }
}

/**
 * @param {Reader} reader
 * @param {number} start
 * @param {Machine | undefined} machine
 * @param {Span[]} spans
 */
function readStates(reader, start, machine, spans) {
  const readList = () => Array.from({ length: reader.number() }, () => reader.number());
  const [isWhole, active, suspended] = [reader.byte() > 0, readList(), readList()];
  const last = spans.at(-1);
  const isSame = `${last?.active} ${last?.suspended}` === `${active} ${suspended}`;
  if (!last || last.machine !== machine || last.isWhole !== isWhole || !isSame) {
    // States are numbered in the order written, so an active child follows its parent.
    const leaves = active.filter((it, at) => machine?.states[active[at + 1]]?.parent !== it);
    spans.push({ start, machine, isWhole, active, suspended, leaves });
  }
}
