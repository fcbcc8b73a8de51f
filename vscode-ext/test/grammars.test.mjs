import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const require = createRequire(import.meta.url);
const { grammars } = require("../package.json").contributes;

await oniguruma.loadWASM(await readFile(require.resolve("vscode-oniguruma/release/onig.wasm")));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scope) => require(join("..", grammars.find(({ scopeName }) => scopeName === scope).path)),
});

// Each row is a line, a token in it, and the start of that token's innermost scope.
const expectations = {
  numscript: [
    ["send [USD/2 1_000] (", "send", "keyword.control"],
    ["send [USD/2 1_000] (", "USD/2", "variable.other.constant.asset"],
    ["send [USD/2 1_000] (", "1_000", "constant.numeric"],
    ["2.5% to @platform:fees", "2.5%", "constant.numeric.portion"],
    ["source = @send:max-1", "@send:max-1", "string.unquoted.account"],
    ["source = @users:$id:wallet", "$id", "variable.other"],
    ["source = @users:$id:wallet", ":wallet", "string.unquoted.account"],
    ["@a allowing unbounded overdraft", "overdraft", "keyword.other"],
    ["monetary $m = overdraft(@a, COIN)", "overdraft", "support.function"],
    ["monetary $m = overdraft(@a, COIN)", "monetary", "support.type"],
    ['set_tx_meta("a\\"// b", 1)', '"a\\"// b"', "string.quoted"],
    ["/* a /* b */ send */ save", " send ", "comment.block"],
    ["/* a /* b */ send */ save", "save", "keyword.control"],
    ['#![feature("experimental-oneof")]', "feature", "keyword.control.directive"],
  ],
  "numprove-props": [
    ["prop success: success // why", "success", "entity.name.function"],
    ["prop p: success // why", "success", "constant.language"],
    ["prop p: success // why", "// why", "comment.line"],
    ["assume pricing: true", "pricing", "entity.name.function"],
    ["assume distinct_accounts", "distinct_accounts", "constant.language"],
    ["find f: fails(missing_funds)", "missing_funds", "variable.other.enummember"],
    ["a <=> b", "<=>", "keyword.operator"],
    ["ceil(3% * $amount)", "3%", "constant.numeric.portion"],
    ["7%2", "%", "keyword.operator"],
    ["sum(a in @users:*:wallet: delta(a))", "@users:*:wallet", "string.unquoted.account"],
    ["forall a in @users:**: true", "@users:**", "string.unquoted.account"],
    ["forall x in ints: #![trigger cap(x)] true", "trigger", "keyword.control.directive"],
    ["fn limit(account): int", "account", "support.type"],
    ["asset($m) == USD/2", "asset", "support.function"],
    ["run CAPTURE as first", "CAPTURE", "entity.name.type"],
    ["first.sent(@a)", "sent", "support.function"],
    ["forall $loan in ids: true", "ids", "support.type"],
    ["let ids = 1", "ids", "variable.other"],
    ["let x = if a then 1 else -2", "if", "keyword.control"],
    ["let x = if a then 1 else -2", "else", "keyword.control"],
    ["let x = if(a)then-1 else 2", "then", "keyword.control"],
    ['meta_after(@a, "k")', "meta_after", "support.function"],
    ["invariant i except A, B: true", "except", "keyword.control"],
    ["invariant i except A, B: true", "B", "entity.name.type"],
    ["invariant i except A, B: true", "true", "constant.language"],
    ["for A, B {", "B", "entity.name.type"],
    ["scenario s from empty {", "from empty", "keyword.control"],
    ["run any of A, B up to 4 times sharing $order", "any of", "keyword.control"],
    ["run any of A, B up to 4 times sharing $order", "B", "entity.name.type"],
    ["run any of A, B up to 4 times sharing $order", "up to", "keyword.control"],
    ["run any of A, B up to 4 times sharing $order", "times", "keyword.control"],
    ["run any of A, B up to 4 times sharing $order", "sharing", "keyword.control"],
    ["runtime machine", "machine", "constant.language"],
  ],
};

for (const { language, scopeName } of grammars) {
  test(`${language} is highlighted`, async () => {
    const grammar = await registry.loadGrammar(scopeName);
    for (const [line, text, scope] of expectations[language]) {
      const { tokens } = grammar.tokenizeLine(line, textmate.INITIAL);
      const token = tokens.find(({ startIndex, endIndex }) => line.slice(startIndex, endIndex) === text);
      assert.equal(token?.scopes.at(-1).slice(0, scope.length), scope, `${text} in ${line}`);
    }
  });
}
