import { deepEqual, ok } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, type IOnigLib, type IRawGrammar, Registry, parseRawGrammar } from "vscode-textmate";

const wasm = readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"));
const registry = new Registry({
  onigLib: loadWASM(wasm).then((): IOnigLib => ({ createOnigScanner, createOnigString })),
  loadGrammar: async (scope): Promise<IRawGrammar> => {
    const path = `syntaxes/${scope === "source.osl" ? "osl" : "catalogue"}.json`;
    return parseRawGrammar(readFileSync(path, "utf8"), path);
  },
});

/** Each token that has a scope, after the first word of its innermost one. */
async function highlight(scope: string, text: string): Promise<string[]> {
  const grammar = await registry.loadGrammar(scope);
  ok(grammar);
  let state = INITIAL;
  return text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens
      .filter((token) => token.scopes.length > 1)
      .map((token) => `${token.scopes.at(-1)?.split(".")[0]} ${line.slice(token.startIndex, token.endIndex).trim()}`);
  });
}

const SCRIPTS: [string, string[]][] = [
  ["scene: año # note", ["keyword scene:", "entity año", "comment # note"]],
  ["x = 2d6 + Max(d3x, 'Sea)", ["keyword =", "constant 2d6", "keyword +", "entity Max", "string 'Sea"]],
  ['text: If "so" # not {', ["keyword text:", 'string If "so" # not {']],
  ["Response 1: Pay <gold> <a/b>", ["keyword Response 1:", "string Pay", "variable <gold>", "string ", "meta <", "string a", "meta /", "string b", "meta >"]],
  ["[Default] Do not go. [12]", ["keyword Default", "string Do not go.", "constant [12]"]],
  ["[poor] text: See [1]", ["keyword text:", "string See [1]"]],
  ["text: <open\nbreak", ["keyword text:", "string ", "meta <", "string open", "keyword break"]],
  ["@start", ["entity @start"]],
];

for (const [text, tokens] of SCRIPTS) {
  void test(`script: ${text}`, async () => {
    deepEqual(await highlight("source.osl", text), tokens);
  });
}

void test("catalogue", async () => {
  const text = 'prop_type "a" { // note\nRANGE 4 when [NOT x] do {\ntext: a } b\n} ME “<self>” }';
  deepEqual(await highlight("source.thorp-catalogue", text), [
    ...["storage prop_type", 'string "', "string a", 'string "', "comment // note"],
    ...["variable RANGE", "constant 4", "keyword when", "keyword NOT", "keyword do"],
    ...["keyword text:", "string a } b", "variable ME", "string “", "variable <self>", "string ”"],
  ]);
});
