import assert from "node:assert/strict";
import { type Corpus, typedCorpus } from "../../lib/corpus/sentence.ts";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { holdOut, MOST_HELD } from "../../lib/training/hold_out.ts";
import { RECIPES } from "../../lib/training/recipes.ts";
import { resolveRecipe } from "../../lib/training/schedule.ts";
import { readCorpus } from "../../lib/training/sources.ts";
import { METHODS } from "../../lib/crf/methods/mod.ts";
import { planStage, planTeachers } from "../../lib/training/stages.ts";

const { train } = toyDataset({ train: 400, devel: 1, test: 1 });
const texts = (corpora: Corpus[]) =>
  new Set(corpora.flatMap(({ sentences }) => sentences.map(({ tokens }) => tokens.join(" "))));
const toy = (types: string[], size = 400) => readCorpus({ sentences: train.slice(0, size), types });

/** Distinct sentences, of which every `every`-th has an entity. */
function numbered(count: number, every: number): Corpus {
  const sentences = Array.from({ length: count }, (_, i) => ({
    tokens: [`${i}`],
    spans: i % every === every - 1 ? [{ start: 0, end: 1, type: "X" }] : [],
  }));
  return { types: ["X"], sentences };
}

Deno.test("a tenth is held out, with its share of a rare type, up to a cap", () => {
  for (const seed of [1, 2, 3]) {
    const { corpora: [kept], devel: [held] } = holdOut([numbered(1000, 50)], seed);
    assert.deepEqual([kept.sentences.length, held.sentences.length], [900, 100]);
    assert.equal(held.sentences.flatMap(({ spans }) => spans).length, 2);
  }
  assert.equal(holdOut([numbered(30_000, 2)], 1).devel[0].sentences.length, MOST_HELD);
});

Deno.test("a sentence that two corpora share is held out of both or neither", () => {
  const { corpora, devel } = holdOut(
    [typedCorpus(train, ["protein"]), typedCorpus(train.toReversed(), ["DNA"])],
    1,
  );
  assert(texts(corpora).isDisjointFrom(texts(devel)));
  for (const { sentences } of devel) assert(Math.abs(sentences.length - 40) <= 2);
});

Deno.test("a type's only entity stays in training, which then judges itself", async () => {
  const corpus = await readCorpus(numbered(50, 50));
  const stage = planStage([corpus], [], { method: METHODS.partial, seed: 1 });
  assert.deepEqual([stage.selection, stage.corpora], ["training", [corpus]]);
});

Deno.test("fast is fitted to small corpora only, and --epochs is exact", async () => {
  const small = [await toy(["protein"], 200)], large = [await readCorpus(numbered(6001, 2))];
  const recipeOf = (corpora: typeof small, schedule = {}) =>
    planStage(corpora, corpora, { method: METHODS.partial, seed: 1, ...schedule }).recipe;
  assert.deepEqual(recipeOf(large), RECIPES.fast);
  assert.deepEqual(recipeOf(small, { recipe: "paper" }), RECIPES.paper);
  const { batchSize, epochs } = recipeOf(small), exact = recipeOf(small, { epochs: 7 });
  assert(epochs * 200 / batchSize >= 1500);
  assert.deepEqual([exact.epochs, exact.patience], [7, null]);
});

Deno.test("a corpus gets a teacher if another lacks its types, and a judge of its own", async () => {
  const [a, b, c] = await Promise.all(
    [["protein"], ["protein", "DNA"], ["protein", "RNA"]].map((t) => toy(t)),
  );
  const teachersOf = (method: "partial" | "propagate") =>
    planTeachers(planStage([a, b, c], [devel], { method: METHODS[method], seed: 1 }), { seed: 1 });
  const devel = await toy(["DNA"]);
  assert.equal(teachersOf("partial").length, 0);
  assert.deepEqual(
    teachersOf("propagate").map(({ corpora, selection }) => [corpora[0].types, selection]),
    [[b.types, "given"], [c.types, "held-out"]],
  );
});

Deno.test("however few its epochs, a self-trained run reaches the annotation", () => {
  for (const sentences of [50, 20_000]) {
    for (let epochs = 1; epochs < 16; epochs++) {
      const { selfTraining } = resolveRecipe("strong", { sentences, epochs });
      assert((selfTraining?.epochs ?? 0) < epochs, `${epochs} epochs of ${sentences} sentences`);
    }
  }
  assert.deepEqual(
    resolveRecipe("strong", { epochs: 4 }).selfTraining,
    RECIPES.strong.selfTraining,
  );
});
