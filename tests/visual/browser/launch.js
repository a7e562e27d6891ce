import assert from "node:assert/strict";
import { chromium, firefox } from "playwright-core";

/**
 * Runs `test` on a new page, which may neither throw nor ask the network for anything.
 * @param {(page: import("playwright-core").Page) => Promise<void>} test
 */
export async function withPage(test) {
  const executablePath = process.env.FSM_BROWSER;
  const browser = await (/firefox/i.test(executablePath ?? "")
    ? firefox.launch({ executablePath, channel: "moz-firefox" })
    : chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] }));
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    await page.route(/^http/, (route) => {
      faults.push(route.request().url());
      return route.abort();
    });
    await test(page).finally(() => assert.deepEqual(faults, []));
  } finally {
    await browser.close();
  }
}
