// Times the replay page that the first argument names.

import { pathToFileURL } from "node:url";
import { withPage } from "./launch.js";

/**
 * The times between 300 pictures, sorted.
 * @param {boolean} isScrubbing Whether each jumps to a frame far from the last.
 */
async function intervals(isScrubbing) {
  const scrubber = /** @type {HTMLInputElement} */ (document.getElementById("scrubber"));
  /** @type {number[]} */
  const times = [];
  for (let picture = 0; picture <= 300; picture++) {
    if (isScrubbing) {
      scrubber.valueAsNumber = Math.floor(((picture * 0.618) % 1) * Number(scrubber.max));
      scrubber.dispatchEvent(new Event("input"));
    }
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, index) => time - times[index]).sort((a, b) => a - b);
}

await withPage(async (page) => {
  await page.goto(pathToFileURL(process.argv[2]).href);
  const loaded = await page.evaluate(() => new Promise(requestAnimationFrame).then(() => performance.now()));
  console.log(`first picture after ${loaded.toFixed(0)} ms`);
  await page.keyboard.press("Space");
  for (const doing of ["playing", "scrubbing"]) {
    const sorted = await page.evaluate(intervals, doing === "scrubbing");
    const rate = (1000 * sorted.length) / sorted.reduce((sum, time) => sum + time);
    console.log(`${doing}: ${rate.toFixed(0)} pictures a second, 95% within ${sorted[285].toFixed(0)} ms`);
  }
});
