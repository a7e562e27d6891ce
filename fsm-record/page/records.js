// Reads what `shape.rs` and `traces.rs` write.

import { Reader } from "./bytes.js";

const FORMS = /** @type {const} */ (["point", "label", "circle", "ray", "rect", "cone"]);
const MEASURE_COUNTS = [0, 0, 1, 2, 2, 3];
const TRACE_KINDS = /** @type {const} */ ([
  ...["cutShort", "start", "step", "stop", "entered", "exited", "event", "action", "read"],
  ...["fired", "held", "spent", "noWay", "false", "waiting", "capped"],
  ...["suspended", "resumed", "passedOver", "deferred", "dropped"],
]);

/**
 * @typedef {object} Shape
 * @property {(typeof FORMS)[number]} form
 * @property {boolean} isFilled
 * @property {number} color
 * @property {number} x
 * @property {number} y
 * @property {number[]} measures
 * @property {string} text
 *
 * @typedef {object} Trace
 * @property {(typeof TRACE_KINDS)[number]} kind
 * @property {number} id A state or a rule.
 * @property {string} text A name, the false part of a guard, or the time left.
 * @property {string[]} values
 */

/** @param {Uint8Array | undefined} bytes */
export function readShapes(bytes) {
  /** @type {Shape[]} */
  const shapes = [];
  for (const reader = bytes && new Reader(bytes); reader?.hasMore;) {
    const [head, x, y] = [reader.byte(), reader.f32(), reader.f32()];
    const form = FORMS[head & 7];
    const measures = [];
    while (measures.length < MEASURE_COUNTS[head & 7]) measures.push(reader.f32());
    const text = form === "label" ? reader.text() : "";
    shapes.push({ form, isFilled: (head & 8) > 0, color: head >> 4, x, y, measures, text });
  }
  return shapes;
}

/**
 * @param {Uint8Array | undefined} bytes
 * @param {number} unitsPerSecond
 */
export function readTraces(bytes, unitsPerSecond) {
  /** @type {Trace[]} */
  const traces = [];
  for (const reader = bytes && new Reader(bytes); reader?.hasMore;) {
    const kind = TRACE_KINDS[reader.byte()];
    const id = kind === "cutShort" ? 0 : reader.number();
    const isCall = kind === "event" || kind === "action";
    const hasText = isCall || ["read", "false", "deferred", "dropped"].includes(kind);
    let text = hasText ? reader.text() : "";
    if (kind === "waiting") text = readTime(reader, unitsPerSecond);
    const length = isCall ? id : Number(kind === "read");
    const values = Array.from({ length }, () => readValue(reader, unitsPerSecond));
    traces.push({ kind, id, text, values });
  }
  return traces;
}

/**
 * @param {Reader} reader
 * @param {number} unitsPerSecond
 */
function readValue(reader, unitsPerSecond) {
  const tag = reader.byte();
  if (tag < 2) return String(tag === 1);
  if (tag === 2) return String(reader.view.getInt32(reader.skip(4), true));
  if (tag === 3) return String(reader.view.getUint32(reader.skip(4), true));
  if (tag === 4) return showF32(reader.f32());
  return tag === 5 ? readTime(reader, unitsPerSecond) : reader.text();
}

/**
 * With as few digits as tell it from its neighbours: rounding more could hide why a guard failed.
 * @param {number} value
 */
function showF32(value) {
  if (!Number.isFinite(value)) return String(value).replace("Infinity", "far");
  let digits = 1;
  while (Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return String(Number(value.toPrecision(digits)));
}

/**
 * @param {Reader} reader
 * @param {number} unitsPerSecond
 */
function readTime(reader, unitsPerSecond) {
  const seconds = Number(reader.view.getBigUint64(reader.skip(8), true)) / unitsPerSecond;
  if (seconds === 0 || seconds >= 1) return `${Number(seconds.toFixed(6))}s`;
  return `${Number((seconds * 1000).toFixed(3))}ms`;
}
