import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, test } from "node:test";

import { diagramPage } from "../src/diagram";

const FSM = resolve(process.env.FSM ?? "../../target/debug/fsm");
const folder = mkdtempSync(join(tmpdir(), "fsm-"));
after(() => {
  rmSync(folder, { recursive: true });
});

function draw(text: string, command = FSM): Promise<string> {
  const file = join(folder, "-a b.fsm");
  writeFileSync(file, text);
  return diagramPage(command, file, "Door");
}

void test("the page holds the drawing of the chosen machine", async () => {
  const page = await draw("machine Lamp { state Lit; } machine Door { state Shut; }");
  const svg = Buffer.from(/base64,([^"]*)/.exec(page)?.[1] ?? "", "base64").toString();
  assert.match(svg, /<svg[^]*Shut/, page);
  assert.doesNotMatch(svg, /Lit/);
});

void test("errors are shown as text", async () => {
  const page = await draw("machine Door { state ; } // <b>");
  assert.match(page, /error\[syntax\][^]*&#60;b&#62;/);
});

void test("a missing command is named", async () => {
  assert.match(await draw("", join(folder, "absent")), /absent ENOENT/);
});
