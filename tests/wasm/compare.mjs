// Compares the native checksums on standard input with those of the module that is named.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const native = readFileSync(0, "utf8").trim().split("\n");
assert(native.length > 1, "there are no native checksums");

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const checksum = /** @type {(seed: number) => bigint} */ (instance.exports.checksum);
native.forEach((expected, seed) => {
  const actual = String(BigInt.asUintN(64, checksum(seed)));
  assert.equal(actual, expected, `seed ${seed} gives ${actual} in WebAssembly, ${expected} natively`);
});
console.log(`${native.length} runs are the same in WebAssembly and in native code.`);
