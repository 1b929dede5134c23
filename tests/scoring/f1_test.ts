import assert from "node:assert/strict";
import { type Scheme, strictSpans, tagsToSpans } from "../../lib/corpus/schemes.ts";
import type { Span } from "../../lib/corpus/sentence.ts";
import { countMatches, scoreCounts, scoreEntities, scoreSentences } from "../../lib/scoring/f1.ts";
import seqeval from "../fixtures/seqeval.json" with { type: "json" };

const spansOf = (tags: string) => tagsToSpans(tags.split(" "));
const spelt = (spans: Span[]) => spans.map((s) => `${s.type}:${s.start}:${s.end}`).join(" ");

for (const { scheme, cases, ...answers } of seqeval) {
  const strict = (tags: string) => strictSpans(tags.split(" "), scheme as Scheme);

  Deno.test(`${scheme}: both readings find seqeval's spans`, () => {
    for (const [tags, , lenientAnswer, strictAnswer] of cases) {
      assert.equal(spelt(spansOf(tags)), lenientAnswer, tags);
      assert.equal(spelt(strict(tags)), strictAnswer, tags);
    }
  });

  for (const [mode, read] of [["conlleval", spansOf], ["strict", strict]] as const) {
    Deno.test(`${scheme}: ${mode} scores are seqeval's`, () => {
      const column = (c: number) => cases.map((row) => read(row[c]));
      const { micro, types } = scoreEntities(column(0), column(1), ["X", "Y"]);
      for (const [name, expected] of Object.entries(answers[mode])) {
        const { precision, recall, f1 } = types[name] ?? micro;
        [precision, recall, f1].forEach((value, i) =>
          assert.ok(Math.abs(value - 100 * expected[i]) < 1e-9, `${name}: ${value}`)
        );
      }
    });
  }
}

Deno.test("an ill-formed prediction scores 100 leniently and 0 strictly", () => {
  const f1 = (spans: Span[]) => scoreEntities([spansOf("B-X I-X")], [spans], ["X"]).micro.f1;
  assert.equal(f1(spansOf("I-X I-X")), 100);
  assert.equal(f1(strictSpans(["I-X", "I-X"], "iob2")), 0);
});

Deno.test("nothing predicted, or nothing to find, scores 0", () => {
  const zeros = { precision: 0, recall: 0, f1: 0, correct: 0, predicted: 0 };
  assert.deepEqual(scoreEntities([spansOf("O O B-X")], [[]], ["X"]).micro, { ...zeros, gold: 1 });
  assert.deepEqual(scoreCounts({ correct: 0, predicted: 0, gold: 0 }), { ...zeros, gold: 0 });
});

Deno.test("a match needs start, end and type, and counts once, in any order", () => {
  const gold = spansOf("B-X I-X B-Y B-X"), predicted = spansOf("B-X O B-X B-X");
  assert.deepEqual(countMatches(gold, predicted), { correct: 1, predicted: 3, gold: 3 });
  assert.deepEqual(countMatches(gold, predicted, "Y"), { correct: 0, predicted: 0, gold: 1 });
  assert.equal(countMatches(gold, [...gold.toReversed(), ...gold]).correct, 3);
});

Deno.test("other types are ignored on both sides, and object keys are ordinary types", () => {
  const gold = spansOf("B-__proto__ B-constructor B-Y O");
  const predicted = spansOf("B-__proto__ O O B-Z");
  const { micro, types } = scoreEntities([gold], [predicted], ["__proto__", "constructor"]);
  assert.deepEqual([micro.correct, micro.predicted, micro.gold], [1, 1, 2]);
  assert.deepEqual(
    Object.entries(JSON.parse(JSON.stringify(types)) as typeof types).map(([k, v]) => [k, v.f1]),
    [["__proto__", 100], ["constructor", 0]],
  );
});

Deno.test("corpora of different lengths are refused", () => {
  assert.throws(() => scoreEntities([[]], [], ["X"]), RangeError);
});

Deno.test("sentences that do not pair up are the caller's mistake, and say which", () => {
  const [a, b] = [["a"], ["b"]].map((tokens) => ({ tokens, spans: [] }));
  assert.throws(
    () => scoreSentences([a], [a, b]),
    /^UserError: Cannot score 2 sentences against 1/,
  );
  assert.throws(
    () => scoreSentences([a, b], [a]),
    /^UserError: Cannot score 1 sentences against 2/,
  );
  assert.throws(() => scoreSentences([a, a], [a, b]), /^UserError: Cannot score sentence 2/);
});
