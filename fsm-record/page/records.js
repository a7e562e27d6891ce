// Reads what `shape.rs` and `traces.rs` write.

import { Reader } from "./bytes.js";

const FORMS = /** @type {const} */ (["point", "label", "circle", "ray", "rect", "cone"]);
const MEASURE_COUNTS = [0, 0, 1, 2, 2, 3];
const SHAPES_CUT_SHORT = 7;
/** In the order of `Tag`. */
const TRACE_KINDS = /** @type {const} */ ([
  ...["start", "step", "stop", "entered", "exited", "event", "action", "suspended", "resumed"],
  ...["passedOver", "deferred", "dropped", "read", "share", "ran"],
  ...["fired", "held", "spent", "noWay", "false", "waiting", "capped", "weighed"],
  ...["end", "gap", "cutShort", "var", "timer", "kept", "wake", "age"],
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
 * @property {number} id A state, a rule or a file.
 * @property {string} text A name, or a part of a guard.
 * @property {(string | number)[]} values A number is a time, in seconds.
 */

/** @param {Uint8Array | undefined} bytes */
export function readShapes(bytes) {
  /** @type {Shape[]} */
  const shapes = [];
  for (const reader = bytes && new Reader(bytes); reader?.hasMore;) {
    if (reader.bytes[reader.at] === SHAPES_CUT_SHORT) return { shapes, isCutShort: true };
    const [head, x, y] = [reader.byte(), reader.f32(), reader.f32()];
    const form = FORMS[head & 7];
    const measures = [];
    while (measures.length < MEASURE_COUNTS[head & 7]) measures.push(reader.f32());
    const text = form === "label" ? reader.text() : "";
    shapes.push({ form, isFilled: (head & 8) > 0, color: head >> 4, x, y, measures, text });
  }
  return { shapes, isCutShort: false };
}

/**
 * @param {Uint8Array | undefined} bytes
 * @param {number} unitsPerSecond
 */
export function readTraces(bytes, unitsPerSecond) {
  /** @type {Trace[]} */
  const traces = [];
  for (const reader = bytes && new Reader(bytes); reader?.hasMore;) {
    const [kind, id, text] = [TRACE_KINDS[reader.byte()], reader.number(), reader.text()];
    const values = Array.from({ length: reader.number() }, () => readValue(reader, unitsPerSecond));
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
  if (tag === 5) return Number(reader.view.getBigUint64(reader.skip(8), true)) / unitsPerSecond;
  return reader.text();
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

/** @param {string | number} value */
export function showValue(value) {
  if (typeof value === "string") return value;
  if (value === 0 || value >= 1) return `${Number(value.toFixed(7))}s`;
  return `${Number((value * 1000).toFixed(4))}ms`;
}

/**
 * A time that is left, which needs fewer digits than one that a guard compares.
 * @param {string | number} seconds
 */
export function showTimeLeft(seconds) {
  return showValue(Number(Number(seconds).toFixed(Number(seconds) < 0.01 ? 7 : 3)));
}

/**
 * An event or an action, with its values.
 * @param {Trace} trace
 */
export function showCall({ kind, text, values }) {
  const hasBrackets = kind === "action" || values.length > 0;
  return hasBrackets ? `${text}(${values.map(showValue).join(", ")})` : text;
}
