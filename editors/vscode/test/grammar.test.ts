import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { OnigScanner, OnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, Registry, parseRawGrammar } from "vscode-textmate";

const TESTS = "../../tests";

const grammar = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({
    createOnigScanner: (patterns) => new OnigScanner(patterns),
    createOnigString: (text) => new OnigString(text),
  })),
  loadGrammar: () => {
    const path = "syntaxes/fsm.tmLanguage.json";
    return Promise.resolve(parseRawGrammar(readFileSync(path, "utf8"), path));
  },
}).loadGrammar("source.fsm");

/** For each UTF-16 unit of the text, its outermost scope but the file's. */
async function scopes(text: string): Promise<string[]> {
  const loaded = await grammar;
  assert.ok(loaded);
  let stack = INITIAL;
  const found = text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = loaded.tokenizeLine(line, stack);
    stack = ruleStack;
    const row = new Array<string>(line.length + 1).fill("");
    for (const token of tokens) row.fill(token.scopes[1] ?? "", token.startIndex, token.endIndex);
    return row;
  });
  assert.equal(stack.depth, 1, "something is still open at the end");
  return found;
}

/** What a piece of formatted text must be, where its place alone tells. */
function expectedScope(text: string, piece: string, at: number): RegExp {
  const before = text.slice(text.lastIndexOf("\n", at - 1) + 1, at);
  const after = text.slice(at + piece.length, at + piece.length + 3);
  if (piece.startsWith("/")) return /^comment/;
  if (piece.endsWith('"')) return /^string/;
  if (/^\d/.test(piece)) return /^constant\.numeric/;
  if (piece.startsWith("#")) return /^meta\.attribute/;
  if (/^ *(machine|state|parallel|final|event|choice) $/.test(before)) return /^entity\.name\.type/;
  if (/^ *(param|input|sensor|var|timer|let) $/.test(before)) return /^variable/;
  if (/^ *(action )?$/.test(before) && /^\p{Ll}/u.test(piece)) {
    if (after.startsWith("(")) return /function/;
    if (/^( [-+]?=|\.)/.test(after)) return /^variable/;
    // A weight stands before the `if` of its branch.
    if (after !== " if" && !before.includes("action") && /^ [\p{L}{"!\d]/u.test(after)) return /^(keyword|storage)/;
  }
  return /^(keyword|storage|entity|variable|support|constant\.language)/;
}

void test("each comment, literal, declaration and statement of the corpus has its scope", async () => {
  const files = ["corpus", "claims/cases"].flatMap((folder) =>
    readdirSync(join(TESTS, folder), { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(".fsm") && !file.startsWith("diagnostics"))
      .map((file) => join(folder, file)),
  );
  assert.ok(files.length > 50);
  const pieces = /\/\/.*|\/\*(?:\/\*[^]*?\*\/|[^])*?\*\/|r(#*)"[^]*?"\1|"(?:\\.|[^"\\])*"|#\[.*?\]|(?:r#)?[\p{L}\p{M}\p{N}_]+%?/gu;
  for (const file of files) {
    const text = readFileSync(join(TESTS, file), "utf8");
    const found = await scopes(text);
    for (const { 0: piece, index } of text.matchAll(pieces)) {
      const place = `${file}:${String(text.slice(0, index).split("\n").length)}: ${piece}`;
      for (const end of [index, index + piece.length - 1]) {
        assert.match(found[end] ?? "", expectedScope(text, piece, index), place);
      }
    }
  }
});

void test("a word is a keyword only where the language takes it as one", async () => {
  const cases = {
    "input $state: u32;": "variable.other",
    "when $state within 3 -> A;": "variable.other",
    "when state $within 3 -> A;": "keyword.control",
    "tick { $when = 1; }": "variable.other",
    "tick { $enter(); }": "entity.name.function",
    "state A { $enter { f(); } }": "keyword.control",
    "when a -> $history;": "variable.other",
    "when a -> deep $history A;": "keyword.control",
    "when $in(A) -> B;": "support.function",
    "sensor s: f32 $in 0.. every 1s;": "keyword.control",
    "sensor s: f32 in 0.. $every 1s;": "keyword.control",
    "on claim $never claim;": "keyword.control",
    "on claim never $claim;": "variable.other",
    "can reach every $state;": "keyword.control",
    "after $stop always done;": "keyword.control",
    "never $held(near) > 1s;": "support.function",
    "when $state == 1 -> A;": "variable.other",
    "var x: $time;": "support.type",
    "when $time > 1s {}": "variable.other",
    "after 1$..2 {}": "keyword.operator",
    "/* a /* b */ $c */": "comment.block",
  };
  for (const [text, scope] of Object.entries(cases)) {
    assert.equal((await scopes(text.replace("$", "")))[text.indexOf("$")], `${scope}.fsm`, text);
  }
});
