// Times the replay page that the first argument names.

import { pathToFileURL } from "node:url";
import { withPage } from "./launch.js";

const PICTURES = 120;

/**
 * Waits for so many pictures, and gives the milliseconds that they took.
 * @param {{ count: number, isScrubbing: boolean }} how Scrubbing jumps far for each picture.
 */
async function watch({ count, isScrubbing }) {
  const scrubber = /** @type {HTMLInputElement} */ (document.getElementById("scrubber"));
  const start = performance.now();
  for (let picture = 0; picture < count; picture++) {
    if (isScrubbing) {
      scrubber.valueAsNumber = Math.floor(((picture * 0.618) % 1) * Number(scrubber.max));
      scrubber.dispatchEvent(new Event("input"));
    }
    await new Promise(requestAnimationFrame);
  }
  return performance.now() - start;
}

await withPage(async (page) => {
  const session = await page.context().newCDPSession(page);
  // Processor time, which other programs on the machine hardly change.
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN);
  };

  await page.goto(pathToFileURL(process.argv[2]).href);
  await page.evaluate(watch, { count: 2, isScrubbing: false });
  console.log("**Processor time on the page's main thread**\n");
  console.log("| | Time | Pictures a second |\n|---|--:|--:|");
  console.log(`| Loading | ${(await busy()).toFixed(0)} ms | |`);
  await page.keyboard.press("Space");
  for (const doing of ["playing", "scrubbing"]) {
    const before = await busy();
    const taken = await page.evaluate(watch, {
      count: PICTURES,
      isScrubbing: doing === "scrubbing",
    });
    const [each, rate] = [((await busy()) - before) / PICTURES, (1000 * PICTURES) / taken];
    console.log(`| A picture while ${doing} | ${each.toFixed(1)} ms | ${rate.toFixed(0)} |`);
  }
});
