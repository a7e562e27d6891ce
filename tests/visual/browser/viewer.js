// What a person does with a replay page, and sees on it.

import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

export const WIDTHS = [390, 1024, 1280, 1440, 1920];

/**
 * @param {import("playwright-core").Page} page
 * @param {string} folder
 */
export function viewer(page, folder) {
  /** A change of size is drawn in the second picture after it. */
  const drawn = () =>
    page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  const texts = (/** @type {string} */ selector) =>
    drawn().then(() => page.locator(selector).allTextContents());
  const box = async (/** @type {string} */ selector) => {
    await drawn();
    const found = await page.locator(selector).boundingBox();
    assert.ok(found, selector);
    return found;
  };
  return {
    drawn,
    texts,
    box,
    /** @param {string} name */
    async open(name, address = "") {
      await page.goto("about:blank");
      await page.goto(pathToFileURL(join(folder, `${name}.html`)).href + address);
    },
    resize: (/** @type {number} */ width) => page.setViewportSize({ width, height: 900 }),
    frame: () => drawn().then(async () => Number(await page.inputValue("#frame"))),
    picked: async () => (await texts("#agent option:checked"))[0],
    lit: () => texts("#diagram .active > .title"),
    /** @param {number} frame */
    async type(frame) {
      await page.fill("#frame", String(frame));
      await page.keyboard.press("Enter");
      await page.keyboard.press("Escape");
    },
    /** Its marked part, its reason and its values. @param {string} text */
    rule: (text) => texts(`.rule:has(> code:has-text("${text}")) :is(mark, .reason, .values span)`),
    /** Whether the first row of the timeline has a state's colour near its right end. */
    async isPainted() {
      await drawn();
      return page.locator("#timeline").evaluate((element) => {
        const canvas = /** @type {HTMLCanvasElement} */ (element);
        const [red, green, blue, alpha] =
          canvas.getContext("2d")?.getImageData(canvas.width - 10, 24, 1, 1).data ?? [];
        return alpha === 255 && Math.max(red, green, blue) - Math.min(red, green, blue) > 40;
      });
    },
  };
}
