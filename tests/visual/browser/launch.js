import assert from "node:assert/strict";
import { chromium } from "playwright-core";

/**
 * Runs `test` on a new page, which may neither throw nor ask the network for anything.
 * @param {(page: import("playwright-core").Page) => Promise<void>} test
 */
export async function withPage(test) {
  const browser = await chromium.launch({
    executablePath: process.env.FSM_BROWSER,
    args: ["--disable-gpu", "--disable-quic"],
  });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, offline: true });
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith("http") && faults.push(request.url()));
    await test(page).finally(() => assert.deepEqual(faults, []));
  } finally {
    await browser.close();
  }
}
