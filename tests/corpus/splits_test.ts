import assert from "node:assert/strict";
import * as fc from "fast-check";
import { allTypes } from "../../lib/corpus/sentence.ts";
import { foldIndices, splitByType } from "../../lib/corpus/splits.ts";
import { toyDataset } from "../../lib/corpus/toy.ts";

Deno.test("folds hold every index once, and differ in size by at most one", async () => {
  await fc.assert(
    fc.property(fc.nat(60), fc.integer({ min: 1, max: 7 }), fc.nat(), (count, number, seed) => {
      const folds = foldIndices(count, number, seed), sizes = folds.map((fold) => fold.length);
      assert.equal(folds.length, number);
      assert.deepEqual(folds.flat().sort((a, b) => a - b), [...Array(count).keys()]);
      assert.ok(Math.max(...sizes) - Math.min(...sizes) <= 1);
    }),
    { seed: 1 },
  );
  assert.throws(() => foldIndices(5, 0, 1), RangeError);
});

Deno.test("a seed names one split for good, as run records rely on it", () => {
  assert.deepEqual(foldIndices(8, 3, 1), [[2, 3, 4], [0, 1, 6], [5, 7]]);
  assert.notDeepEqual(foldIndices(8, 3, 2), foldIndices(8, 3, 1));
});

Deno.test("fold i keeps every entity of type i, and no other", () => {
  const { train, types } = toyDataset({ train: 100, devel: 0, test: 0 });
  const corpora = splitByType(train, types.slice(0, 3), 4);
  assert.deepEqual(allTypes(corpora), ["protein", "DNA", "cell_type"]);
  foldIndices(100, 3, 4).forEach((fold, i) => {
    const sentences = fold.map((index) => train[index])
      .map(({ tokens, spans }) => ({ tokens, spans: spans.filter((s) => s.type === types[i]) }));
    assert.deepEqual(corpora[i], { types: [types[i]], sentences });
  });
});
