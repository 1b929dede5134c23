import assert from "node:assert/strict";
import { sha256 } from "../../lib/base/hash.ts";
import type { Sentence, Span } from "../../lib/corpus/sentence.ts";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { scoreEntities } from "../../lib/scoring/f1.ts";

const toy = toyDataset();
const mentions = (sentences: readonly Sentence[]) =>
  sentences.flatMap(({ tokens, spans }) =>
    spans.map(({ start, end, type }) => ({ text: tokens.slice(start, end).join(" "), type }))
  );

Deno.test("the default toy corpus never changes, as run records name it", () => {
  assert.deepEqual(toy.hashes, {
    train: "f4e82c5b594f4733759aac0190e7bbd99c52fa86c7c6db3ea4d4c7465c8668a9",
    devel: "eef148d0823d401390d867bd08fa7f549ff1f33f89fbc11728f0a277227642f0",
    test: "55eabab17bc835fe8f2414e3948f65eeae7b6b363cdd190c26fbee775a1fd127",
  });
  assert.equal(sha256(JSON.stringify(toy.test)), toy.hashes.test);
});

Deno.test("a smaller toy corpus begins the larger one, and another seed gives another", () => {
  const sizes = { train: 20, devel: 0, test: 5 }, small = toyDataset(sizes);
  assert.deepEqual([small.train, small.test], [toy.train.slice(0, 20), toy.test.slice(0, 5)]);
  assert.notEqual(toyDataset({ ...sizes, seed: 2 }).hashes.train, small.hashes.train);
});

Deno.test("toy spans are in order, and every type has short and long ones", () => {
  for (const { tokens, spans } of toy.train) {
    assert.ok(tokens.every((token) => /^[^<>| ]+$/.test(token)), tokens.join(" "));
    spans.forEach(({ start, end }, i) =>
      assert.ok(start >= (spans[i - 1]?.end ?? 0) && start < end && end <= tokens.length)
    );
  }
  for (const type of toy.types) {
    const texts = mentions(toy.train).filter((m) => m.type === type).map((m) => m.text);
    assert.ok(new Set(texts.map((text) => text.split(" ").length)).size > 1, type);
  }
});

Deno.test("one toy name is a protein, DNA, RNA or nothing, and some test names are new", () => {
  const usesOf = (name: string) =>
    toy.train.flatMap(({ tokens, spans }) =>
      tokens.flatMap((token, t) =>
        token !== name ? [] : spans.find((s) => s.start <= t && t < s.end)?.type ?? "O"
      )
    );
  assert.ok(new Set(usesOf("p14")).isSupersetOf(new Set(["protein", "DNA", "RNA", "O"])));
  const seen = new Set(toy.train.flatMap(({ tokens }) => tokens)), all = mentions(toy.test);
  const unseen = all.filter(({ text }) => text.split(" ").some((token) => !seen.has(token)));
  assert.ok(unseen.length > 0.09 * all.length, `${unseen.length} of ${all.length}`);
});

Deno.test("a dictionary of the training entities scores under 50 F1", () => {
  const byText = Map.groupBy(mentions(toy.train), ({ text }) => text);
  const commonestType = (text: string) =>
    [...Map.groupBy(byText.get(text) ?? [], ({ type }) => type)]
      .sort(([, a], [, b]) => b.length - a.length)[0]?.[0];
  const longestMatches = ({ tokens }: Sentence) => {
    const spans: Span[] = [];
    for (let start = 0; start < tokens.length; start++) {
      for (let end = tokens.length; end > start; end--) {
        const type = commonestType(tokens.slice(start, end).join(" "));
        if (!type) continue;
        spans.push({ start, end, type });
        start = end - 1;
        break;
      }
    }
    return spans;
  };
  const gold = toy.test.map(({ spans }) => spans);
  const { f1 } = scoreEntities(gold, toy.test.map(longestMatches), toy.types).micro;
  assert.ok(f1 > 40 && f1 < 50, `F1 ${f1}`);
});
