// Draws each sample of the JSON file that the first argument names.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { withPage } from "./launch.js";

/** @type {{ mermaid: string, svg: string, words: string[], docs: string[] }[]} */
const samples = JSON.parse(readFileSync(process.argv[2], "utf8"));

/** @param {string} text */
async function showMermaid(text) {
  /** @type {import("mermaid").Mermaid} */
  const mermaid = Reflect.get(window, "mermaid");
  await mermaid.parse(text);
  document.body.replaceChildren();
  document.body.innerHTML = (await mermaid.render("drawn", text)).svg;
  return document.body.textContent ?? "";
}

/** @param {string} text */
function showSvg(text) {
  const parsed = new DOMParser().parseFromString(text, "image/svg+xml");
  document.body.replaceChildren(parsed.documentElement);
  const spills = [...document.querySelectorAll("text")].filter((line) => {
    const inner = line.getBoundingClientRect();
    const outer = line.parentElement?.querySelector(".box, .label")?.getBoundingClientRect();
    return !outer || inner.left < outer.left || inner.right > outer.right;
  });
  return {
    text: document.body.textContent ?? "",
    faults: [...document.querySelectorAll("parsererror"), ...spills].map((it) => it.textContent),
    tooltips: [...document.querySelectorAll("g > title")].map((it) => it.textContent),
  };
}

await withPage(async (page) => {
  const library = fileURLToPath(import.meta.resolve("mermaid/dist/mermaid.min.js"));
  await page.addScriptTag({ path: library });
  for (const { mermaid, svg, words, docs } of samples) {
    const shown = await page.evaluate(showSvg, svg);
    assert.deepEqual(shown.faults, []);
    assert.deepEqual(shown.tooltips, docs.filter(Boolean));
    for (const text of [shown.text, await page.evaluate(showMermaid, mermaid)]) {
      const drawn = text.replace(/\s/g, "");
      const missing = words.filter((word) => !drawn.includes(word));
      assert.deepEqual(missing, [], `${missing.join("\n")}\nis missing from\n${mermaid}`);
    }
  }
});
console.log(`${samples.length} drawn`);
