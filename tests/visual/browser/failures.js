// Looks at the page of `fsm test --replay` that `fsm-cli/tests/cli/replay.rs` makes.

import assert from "node:assert/strict";
import { withPage } from "./launch.js";
import { WIDTHS, viewer } from "./viewer.js";

await withPage(async (page) => {
  const { frame, isPainted, open, picked, resize, rule, texts } = viewer(page, process.argv[2]);
  const failure = () => texts("#clock, #failure :is(#failure-title, #failure-place, pre, mark, p)");
  for (const width of WIDTHS) {
    await resize(width);
    await open("tests");
    assert.deepEqual([await picked(), await frame()], ["FAILED: stuck <b>", 11]);
    assert.deepEqual(await failure(), [
      ...["1.100s", "Failed at 1.1s: this is false", "job.fsm:17"],
      ...["expect in(Job) && tries == 2;", "tries == 2", "tries is 1"],
    ]);
    assert.ok(await isPainted(), `at ${width}`);
  }
  assert.deepEqual(await rule("on done"), [
    "Job is done already. When it became done, in frame 1, ok was false",
  ]);
  await page.keyboard.press("Home");
  await page.click("#to-failure");
  assert.equal(await frame(), 11);

  // A machine that is done takes no steps, but its test's clock runs on.
  await page.keyboard.press("ArrowDown");
  assert.deepEqual((await failure()).slice(0, 2), ["5.100s", "Failed at 5.1s: the calls differ"]);
  assert.deepEqual(await texts(".status"), ["The machine is done"]);
  await page.keyboard.press("ArrowDown");
  assert.deepEqual(await texts("#failure-place, .status"), [
    "job.fsm:20",
    "The machine has been stopped",
  ]);

  await page.selectOption("#agent", "passes");
  assert.deepEqual([await frame(), await page.isVisible("#failure")], [0, false]);

  // An address names a test in the same way whether it passes or fails.
  await open("tests", "#agent=done&frame=1");
  assert.deepEqual([await picked(), await frame()], ["FAILED: done", 1]);

  // The brain agrees with the failure after a `set`, and a `best` says what it weighed.
  await open("plans");
  assert.deepEqual(await texts("#failure p, .vars"), ["mood is 9", "mood = 9 "]);
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await texts(".rule .rule :is(code, .reason, .values span)"), [
    ...["threat * 2 -> Shoot", "Not chosen", "threat = 0.4", "the weight = 0.8"],
    ...["1 -> Wander", "Taken", "the weight = 1"],
  ]);
  assert.ok((await texts(".deed")).includes("take while mood < 3"));
});
console.log("all seen");
