// Uses the replay page as a person would. `tests/visual/page.rs` makes the pages.

import assert from "node:assert/strict";
import { withPage } from "./launch.js";
import { WIDTHS, viewer } from "./viewer.js";

const [folder, markup] = process.argv.slice(2);

await withPage(async (page) => {
  const view = viewer(page, folder);
  const { box, drawn, frame, isPainted, lit, open, picked, resize, rule, texts, type } = view;
  // Only Chromium can be told to swipe, or to change its theme.
  const isChromium = page.context().browser()?.browserType().name() === "chromium";
  const press = async (/** @type {string[]} */ ...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  /** @param {string} id @param {number} right @param {number} down Shares of its size. */
  const clickIn = async (id, right, down) => {
    const { x, y, width, height } = await box(id);
    await page.mouse.click(x + width * right, y + height * down);
  };
  const arrows = async () =>
    (await texts("#diagram .arrow.fired")).map((it) => it.replace(/\s/g, ""));

  // Users' text stays text.
  await open("story");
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
  await type(70);
  assert.deepEqual(await lit(), ["Guard", "Alive", "Patrol"]);
  assert.deepEqual(await rule("-> Chase"), [
    ...["sees_thief", "Did not fire: sees_thief is false"],
    ...["thief = 4.5", "sight = 7", "sees_thief = false"],
  ]);
  await page.click("summary");
  await page.getByText("No Noise was offered in this frame").waitFor();

  // Keys and buttons.
  await press("]");
  assert.deepEqual([await frame(), await lit()], [100, ["Guard", "Alive", "Chase"]]);
  assert.equal((await rule("-> Chase"))[0], "Fired");
  assert.equal((await arrows()).length, 1);
  assert.deepEqual(await rule("-> Attack"), [
    "Not tried: the state was not active when the step began",
  ]);
  assert.deepEqual((await texts(".deed")).slice(2), ["exit Alive.Patrol", "enter Alive.Chase"]);
  await press("Shift+ArrowRight", "ArrowLeft");
  await page.click("#forward");
  assert.equal(await frame(), 110);
  await page.locator("#scrubber").fill("150");
  assert.equal((await rule("on Noise")).at(-1), "loudness = 0.25");
  await page.click("#later");
  assert.deepEqual([await frame(), await lit()], [170, ["Guard", "Dead"]]);
  assert.deepEqual(await rule("-> Attack"), [
    "Not tried: when health <= 0 -> Dead left the state first",
  ]);

  // The control that has the focus gets the key.
  await type(100);
  await page.focus("#forward");
  await press("Space");
  assert.deepEqual(
    [await frame(), await page.getAttribute("#play", "aria-pressed")],
    [101, "false"],
  );
  for (const control of ["#speed", "#source", "#diagram", "#inspector", "#search", "main > hr"]) {
    await page.focus(control);
    await press("ArrowDown", "ArrowRight", "ArrowLeft", "ArrowLeft", "End");
    assert.deepEqual([await frame(), await picked()], [101, "guard"], control);
  }
  await page.waitForFunction(() => Number(document.getElementById("source")?.scrollTop) > 300);

  // An agent that was running before it was traced, and is not there at the start.
  await press("Escape", "Home", "ArrowDown");
  assert.deepEqual([await picked(), await frame()], ["latecomer", 20]);
  assert.deepEqual(await lit(), ["Guard", "Alive", "Patrol"]);

  // Playing stops when asked to, and at the end.
  const reaches = (/** @type {number} */ least) =>
    page.waitForFunction((least) => Number(document.querySelector("input")?.value) >= least, least);
  await page.selectOption("#speed", "0.25");
  await press("Escape", "Space");
  await reaches(21);
  await page.click("#play");
  const pausedAt = await frame();
  await page.waitForTimeout(100);
  assert.equal(await frame(), pausedAt);
  await page.selectOption("#speed", "16");
  await page.click("#play");
  await reaches(199);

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
  for (const colorScheme of isChromium ? /** @type {const} */ (["dark", "light"]) : []) {
    await page.emulateMedia({ colorScheme });
    assert.deepEqual(await isRedAboveAndBelow(), [true, false]);
    const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(Number(/\d+/.exec(background)) > 128, colorScheme === "light");
  }
  await open("downward");
  assert.deepEqual(await isRedAboveAndBelow(), [false, true]);

  // Frames keep their numbers when earlier ones are dropped. The timeline picks and scrubs.
  await open("crowd");
  assert.equal(await frame(), 192);
  await page.selectOption("#agent", "guard 50");
  await clickIn("#timeline", 0.995, 0.73);
  assert.equal(await picked(), "guard 49");
  assert.ok((await frame()) > 395);

  // The address holds the moment.
  await type(251);
  await page.waitForURL(/#agent=guard\+49&frame=251$/);
  await page.reload();
  assert.deepEqual([await picked(), await frame()], ["guard 49", 251]);
  for (const [address, expected] of Object.entries({
    "frame=1e9%": 192,
    "frame=9999": 399,
    "agent=x&nth=y": 192,
    "agent=gone&frame=300": 192,
  })) {
    await open("crowd", `#${address}`);
    assert.deepEqual([await picked(), await frame()], ["guard 1", expected]);
  }

  // What happened comes first, and only the arrow that was taken is lit.
  await open("imps", "#agent=imp&frame=10");
  assert.deepEqual((await texts(".deed")).slice(0, 7), [
    ...["event Knock(3) ignored", "event See handled", "fire on See", "take if shots < 5"],
    ...["exit Alive.Idle", "enter Alive.Missile", "reach wait 200ms"],
  ]);
  assert.ok((await box("#happened")).y < (await box("#rules")).y);
  assert.deepEqual(await arrows(), ["(b)onSeeifshots<5"]);
  const lines = async (/** @type {string} */ mark) =>
    (await texts(`#source .${mark}`)).map((it) => it.trim());
  assert.deepEqual(await lines("ran"), [
    ...["on See {", "if shots < 5 -> Missile;", "reload.start(1s);", "wait 200ms;"],
  ]);
  assert.ok((await lines("false")).includes("if is_near -> Missile;"));
  assert.deepEqual((await rule("-> Dead")).slice(2), [
    "health = 100",
    "frail = 30%",
    "frail of max health = 60",
  ]);

  // Vars, timers, waits, and what is deferred and suspended.
  await type(12);
  assert.deepEqual((await texts(".deed")).slice(0, 2), [
    ...["event Order(7) deferred by Alive.Missile", "event Order(8) dropped: no room to defer it"],
  ]);
  assert.deepEqual(await texts(":is(.waits, .deferred, .vars, .timers) > div"), [
    ...["Alive.Missile is at wait 200ms, 140ms to go", "Order(7) by Alive.Missile"],
    ...["shots = 0 ", "reload has 940ms left"],
  ]);
  await type(13);
  assert.deepEqual(await texts("dd.suspended"), ["Alive while is_frozen"]);

  // The branch of a choice is lit and listed.
  await type(40);
  assert.deepEqual(await arrows(), ["onHurt(amount)", "else"]);
  assert.deepEqual((await texts(".deed")).slice(1, 3), [
    "fire on Hurt(amount) -> Flinch",
    "take else -> Pain",
  ]);
  assert.deepEqual(await texts(".rule .rule .reason"), [
    "Not taken: health > 150 is false",
    "Taken",
  ]);

  // Of two jumps to one choice, the one that found it open is lit.
  await open("retries", "#agent=first");
  assert.deepEqual(await arrows(), ["(a)after1siftries<5", "iftries>0"]);
  await open("retries", "#agent=second");
  assert.deepEqual(await arrows(), ["(b)after1selse", "iftries>0"]);
  await open("imps", "#agent=imp");

  // A sleeper says when it wakes, also in a later chunk of frames.
  await type(70);
  assert.deepEqual(await texts(".status"), [
    "Asleep until 2.900s, unless the game wakes it sooner",
  ]);
  assert.deepEqual(await texts("#brain h3, .vars"), [
    "Brain, as it was left at 1.020s",
    "shots = 1 ",
  ]);

  // Actions and events are found by their names and values.
  const find = async (/** @type {string} */ query, /** @type {string[]} */ ...keys) => {
    await page.fill("#search", query);
    await press(...keys);
    return [
      await frame(),
      await page
        .locator("#agent")
        .evaluate((it) => /** @type {HTMLSelectElement} */ (it).selectedIndex),
    ];
  };
  assert.deepEqual(await find("FIRE", "Enter"), [139, 0]);
  assert.deepEqual(await find("fire", "Enter", "Escape", "n", "n"), [21, 0]);
  assert.deepEqual(await find("fire", "Shift+Enter"), [139, 0]);
  assert.deepEqual(await find("ice", "Enter"), [139, 0]);
  assert.deepEqual(await texts("#search-note"), ["No match"]);
  assert.deepEqual(await find("order(8", "Shift+Enter"), [12, 0]);
  await page.selectOption("#scope", "all");
  assert.deepEqual(await find("fire", "Enter", "Enter"), [109, 1]);
  assert.deepEqual(await texts("#source .ran i, #source b"), ["", "", "// </script><b>", ""]);
  await page.waitForURL(/#agent=imp&nth=2&frame=109$/);
  /** Which of three frames have a mark in the first row: a shot, an event, and neither. */
  const marks = () =>
    page.locator("#timeline").evaluate((element) => {
      const canvas = /** @type {HTMLCanvasElement} */ (element);
      return [139, 130, 120].map((frame) => {
        const x = 43 + ((frame + 0.5) / 200) * (canvas.width - 43.5);
        const pixels = canvas.getContext("2d")?.getImageData(x, 40, 1, 8).data ?? [];
        return pixels.some((green, at) => at % 4 === 1 && green < 200);
      });
    });
  assert.deepEqual(await marks(), [true, false, false]);
  await page.fill("#search", "");
  await drawn();
  assert.deepEqual(await marks(), [true, true, false]);

  // An agent that came late shows all its states, though no rule of them is tried.
  await open("imps", "#agent=imp&nth=3&frame=50");
  assert.deepEqual(
    [await lit(), await texts("dd.suspended")],
    [["Imp", "Alive", "Idle"], ["Alive while is_frozen"]],
  );

  // A frame that lost shapes says so.
  for (const number of [5, 6]) {
    await type(number);
    await drawn();
    assert.equal(await page.isVisible("#world-note"), number === 5);
  }

  // Each active state can be read: by name above the diagram, and in it at any zoom.
  const sight = async () => {
    await drawn();
    return page.locator("#diagram").evaluate((panel) => {
      const view = panel.getBoundingClientRect();
      return [...panel.querySelectorAll(".active.leaf > .title")].filter((name) => {
        const { left, right, top, bottom, height } = name.getBoundingClientRect();
        const isInside =
          left >= view.left && right <= view.right && top >= view.top && bottom <= view.bottom;
        return isInside && height >= 10;
      }).length;
    });
  };
  await open("regions");
  assert.deepEqual([await texts(".chip"), await sight()], [["A.S0", "B.S0"], 1]);
  await page.click("#fit-diagram");
  assert.equal(await sight(), 2);
  await page.click("#fit-diagram");
  await press("ArrowDown");
  assert.equal(await sight(), 2);
  const { width: narrower } = await box("#diagram svg");
  await page.click("#enlarge");
  assert.ok((await box("#diagram svg")).width > 1.2 * narrower);

  // Panels can be resized.
  await open("story");
  for (const [bar, panel, right, down] of /** @type {const} */ ([
    ["#diagram-panel + hr", "#diagram-panel", 120, 0],
    ["#world-panel + hr", "#world-panel", 0, 120],
    ["main + hr", "main", 0, -120],
  ])) {
    const [{ x, y, width, height }, before] = [await box(bar), await box(panel)];
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + right, y + height / 2 + down);
    await page.mouse.up();
    const after = await box(panel);
    assert.ok(
      Math.hypot(after.width - before.width - right, after.height - before.height - down) < 4,
      bar,
    );
  }

  // The timeline is drawn at any width, length and zoom, and the controls stay in view.
  for (const name of ["frames-1", "frames-2", "frames-12", "crowd"]) {
    await open(name);
    for (const width of WIDTHS) {
      await resize(width);
      for (const key of ["+", "-"]) {
        await page.evaluate(async (key) => {
          for (let count = 0; count < 9; count++) {
            document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
            if (count % 2 === 0) await new Promise(requestAnimationFrame);
          }
        }, key);
        assert.ok(await isPainted(), `${name} at ${width}`);
      }
      const overflow = await page.evaluate(() => {
        scrollTo(0, 1e6);
        return document.documentElement.scrollWidth - innerWidth;
      });
      const { y, height } = await box("header");
      assert.ok(overflow <= 0 && y >= 0 && y + height < 130, `${name} at ${width}`);
    }
  }

  // A swipe scrolls a narrow page, and keeps the moment.
  if (isChromium) {
    await resize(390);
    await open("story", "#agent=guard&frame=70");
    const session = await page.context().newCDPSession(page);
    await session.send("Emulation.setTouchEmulationEnabled", { enabled: true });
    for (const canvas of ["#timeline", "#world"]) {
      await page.locator(canvas).evaluate((it) => it.scrollIntoView({ block: "center" }));
      const [{ x, y }, before] = [await box(canvas), await page.evaluate(() => scrollY)];
      for (const [step, type] of /** @type {const} */ ([
        "touchStart",
        "touchMove",
        "touchMove",
        "touchMove",
      ]).entries()) {
        await session.send("Input.dispatchTouchEvent", {
          type,
          touchPoints: [{ x: x + 300, y: y + 70 - 20 * step }],
        });
      }
      await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      await page.waitForFunction((before) => scrollY > before, before);
      assert.deepEqual([await picked(), await frame()], ["guard", 70]);
    }
  }

  await open("empty");
  await press("Space", "]", "n", "+", "ArrowDown");
  assert.deepEqual(await texts("#clock, #happened"), ["no frames", "No agent was recorded."]);
});
console.log("all seen");
