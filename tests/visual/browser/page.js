// Uses the replay page as a person would. `tests/visual/page.rs` makes the pages.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { withPage } from "./launch.js";

const [markup, ...paths] = process.argv.slice(2);
const [story, downward, crowd, regions, empty] = paths.map((path) => pathToFileURL(path).href);

await withPage(async (page) => {
  const drawn = () => page.evaluate(() => new Promise(requestAnimationFrame));
  const texts = (/** @type {string} */ selector) =>
    drawn().then(() => page.locator(selector).allTextContents());
  const frame = async () => Number(/frame (\d+)/.exec((await texts("#clock"))[0])?.[1]);
  const lit = () => texts("#diagram .active > .title");
  const picked = async () => (await texts("#agent option:checked"))[0];
  const scrub = (/** @type {number} */ to) => page.locator("#scrubber").fill(String(to));
  /** Its reason, its marked part and its values. @param {string} text */
  const rule = (text) =>
    texts(`.rule:has(code:has-text("${text}")) :is(mark, .reason, .values span)`);
  /** @param {string} id @param {number} right @param {number} down Shares of its size. */
  const clickIn = async (id, right, down) => {
    const box = await page.locator(id).boundingBox();
    assert.ok(box);
    await page.mouse.click(box.x + box.width * right, box.y + box.height * down);
  };

  // Users' text stays text.
  await page.goto(story);
  assert.deepEqual([await page.title(), await picked()], [markup, markup]);
  assert.deepEqual(await texts("h1, #diagram title"), [markup, markup]);
  assert.deepEqual(await lit(), ["Lamp", "Off"]);
  assert.deepEqual(await rule("after 2s"), ["Not due: 1.98s to go"]);

  // Why didn't it attack?
  await clickIn("#world", 0.5, 0.5);
  assert.equal(await picked(), "guard");
  const tooFar = "Did not fire: thief within sight is false";
  assert.deepEqual(await rule("-> Chase"), [
    "thief within sight",
    tooFar,
    "thief = 20",
    "sight = 7",
  ]);
  await scrub(70);
  assert.deepEqual(await lit(), ["Guard", "Alive", "Patrol"]);
  assert.deepEqual(await rule("-> Chase"), [
    ...["sees_thief", "Did not fire: sees_thief is false"],
    ...["thief = 4.5", "sight = 7", "sees_thief = false"],
  ]);
  assert.deepEqual(await rule("on Noise"), ["No Noise in this frame"]);

  // Keys and buttons.
  await page.keyboard.press("]");
  assert.deepEqual([await frame(), await lit()], [100, ["Guard", "Alive", "Chase"]]);
  assert.equal((await rule("-> Chase"))[0], "Fired");
  assert.equal((await texts("#diagram .arrow.fired")).length, 1);
  assert.deepEqual(await rule("-> Attack"), [
    "Not tried: the state was not active when the step began",
  ]);
  assert.deepEqual((await texts(".deed")).slice(1), ["exit Alive.Patrol", "enter Alive.Chase"]);
  await page.keyboard.press("Shift+ArrowRight");
  await page.keyboard.press("ArrowLeft");
  await page.click("#forward");
  assert.equal(await frame(), 110);
  await scrub(150);
  assert.equal((await rule("on Noise")).at(-1), "loudness = 0.25");
  await page.click("#later");
  assert.deepEqual([await frame(), await lit()], [170, ["Guard", "Dead"]]);
  assert.deepEqual(await rule("-> Attack"), ["Not tried: the state was left before its turn"]);

  // An agent that was running before it was traced, and is not there at the start.
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowDown");
  assert.deepEqual([await picked(), await frame()], ["latecomer", 20]);
  assert.deepEqual(await lit(), ["Guard", "Alive", "Patrol"]);

  // Playing stops when asked to, and at the end.
  await page.keyboard.press("Space");
  await page.waitForFunction(
    () => !document.getElementById("clock")?.textContent?.includes("frame 20 "),
  );
  await page.click("#play");
  const pausedAt = await frame();
  await page.waitForTimeout(100);
  assert.equal(await frame(), pausedAt);
  await page.selectOption("#speed", "16");
  await page.click("#play");
  await page.getByText("frame 199").waitFor();

  // The red box is at the top right in both themes, and at the bottom if `y` grows downward.
  const isRedAboveAndBelow = async () => {
    await drawn();
    return page.locator("#world").evaluate((element) => {
      const canvas = /** @type {HTMLCanvasElement} */ (element);
      const offset = 0.3 * Math.min(canvas.width, canvas.height);
      return [-offset, offset].map((down) => {
        const [x, y] = [canvas.width / 2 + offset, canvas.height / 2 + down];
        const [red, green] = canvas.getContext("2d")?.getImageData(x, y, 1, 1).data ?? [];
        return red > green + 80;
      });
    });
  };
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    await page.emulateMedia({ colorScheme });
    assert.deepEqual(await isRedAboveAndBelow(), [true, false]);
    const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(Number(/\d+/.exec(background)) > 128, colorScheme === "light");
  }
  await page.goto(downward);
  assert.deepEqual(await isRedAboveAndBelow(), [false, true]);

  // Frames keep their numbers when earlier ones are dropped. The timeline picks and scrubs.
  await page.goto(crowd);
  assert.equal(await frame(), 192);
  await page.selectOption("#agent", "guard 50");
  await drawn();
  await clickIn("#timeline", 0.995, 0.83);
  assert.equal(await picked(), "guard 49");
  assert.ok((await frame()) > 395);

  // The active states are in sight. The diagram shrinks only if it must, and if it may.
  const sight = async () => {
    await drawn();
    return page.locator("#diagram").evaluate((panel) => {
      const view = panel.getBoundingClientRect();
      const seen = [...panel.querySelectorAll(".active.leaf")].filter((state) => {
        const { left, right, top, bottom } = state.getBoundingClientRect();
        return left >= view.left && right <= view.right && top >= view.top && bottom <= view.bottom;
      });
      return [seen.length, document.getElementById("fit-diagram")?.ariaPressed];
    });
  };
  await page.goto(regions);
  assert.deepEqual(await sight(), [2, "true"]);
  await page.keyboard.press("ArrowDown");
  assert.deepEqual(await sight(), [2, "false"]);
  await page.keyboard.press("ArrowUp");
  await drawn();
  await page.click("#fit-diagram");
  assert.deepEqual(await sight(), [1, "false"]);

  await page.goto(empty);
  await page.keyboard.press("Space");
  await page.keyboard.press("]");
  assert.deepEqual(await texts("#clock, #rules"), ["no frames", "No agent was recorded."]);
});
console.log("all seen");
