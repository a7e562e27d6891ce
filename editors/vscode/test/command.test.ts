import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { after, test } from "node:test";

import { findCommand } from "../src/command";

const manifest = readFileSync("package.json", "utf8");
const folder = mkdtempSync(join(tmpdir(), "fsm-"));
const [workspace, installed] = [join(folder, "workspace"), join(folder, "installed")];
for (const name of ["workspace/fsm", "workspace/fsm.exe", "workspace/bin/fsm", "installed/fsm", "installed/fsm.exe"]) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), "", { mode: 0o755 });
}
process.chdir(workspace);
after(() => {
  process.chdir(tmpdir());
  rmSync(folder, { recursive: true });
});

void test("only the absolute entries of PATH are searched", () => {
  const relative = ["", ".", "bin"].join(delimiter);
  const path = [relative, join(folder, "absent"), installed].join(delimiter);
  assert.equal(findCommand("fsm", path, "linux"), join(installed, "fsm"));
  assert.equal(findCommand("fsm", path, "win32"), join(installed, "fsm.exe"));
  assert.equal(findCommand("fsm", relative, "linux"), undefined);
  assert.equal(findCommand("fsm", undefined, "win32"), undefined);
});

void test("a path in the setting must be absolute, and lead to a program", () => {
  assert.equal(findCommand(join(installed, "fsm"), "", "linux"), join(installed, "fsm"));
  for (const setting of ["./fsm", "bin/fsm", installed]) {
    assert.equal(findCommand(setting, installed, "linux"), undefined);
  }
});

void test("a workspace cannot change the setting", () => {
  assert.match(manifest, /"fsm\.path": \{[^}]*"scope": "machine",/);
});
