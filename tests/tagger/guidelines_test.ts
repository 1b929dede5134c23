import assert from "node:assert/strict";
import { seededRandom } from "../../lib/base/random.ts";
import { type Corpus, type Sentence, typedCorpus } from "../../lib/corpus/sentence.ts";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { moveConsensus } from "../../lib/tagger/consensus.ts";
import { guidelinesOf } from "../../lib/tagger/guidelines.ts";
import { decodeModel, encodeModel } from "../../lib/tagger/model_format.ts";
import { readWeights, writeWeights } from "../../lib/tagger/tagger.ts";
import { bestSpans } from "../../lib/tagger/tagging.ts";
import { asCorpus } from "../../lib/tagger/views.ts";
import { assess } from "../../lib/training/assess.ts";
import { fitTagger } from "../../lib/training/fit.ts";
import { computeGradients } from "../../lib/training/step.ts";
import { TINY, tinyProblem } from "../training/support.ts";

const toy = toyDataset({ train: 400, devel: 80, test: 1 });
const whole = (sentences: readonly Sentence[]): Corpus => (
  { ...typedCorpus(sentences, ["DNA", "protein"]), guideline: "whole" }
);
/** Marks only an entity's first token. */
const short = (sentences: readonly Sentence[]): Corpus => ({
  guideline: "short",
  types: ["DNA"],
  sentences: typedCorpus(sentences, ["DNA"]).sentences.map(({ tokens, spans }) => (
    { tokens, spans: spans.map((span) => ({ ...span, end: span.start + 1 })) }
  )),
});
const problem = {
  corpora: [whole(toy.train.slice(0, 200)), short(toy.train.slice(200))],
  devel: [whole(toy.devel), short(toy.devel)],
  recipe: { ...TINY, batchSize: 8, epochs: 5 },
};

Deno.test("a guideline may depart only on types that another has too", () => {
  const [a, b] = problem.corpora, c = { types: ["RNA"], sentences: [], guideline: "alone" };
  assert.deepEqual(guidelinesOf([a, b, c, { ...c, types: ["protein"], guideline: "whole" }]), [
    { name: "whole", types: ["DNA"] },
    { name: "short", types: ["DNA"] },
    { name: "alone", types: [] },
  ]);
});

Deno.test("the gradient of a batch of mixed guidelines matches finite differences", () => {
  const guidelines = ["a", "b"].map((name) => ({ name, types: ["protein"] }));
  const { tagger, examples } = tinyProblem(6, { guidelines });
  const batch = examples.map((example, i) => ({
    ...example,
    guideline: ["a", "b", undefined][i % 3],
  }));
  const run = () =>
    computeGradients(tagger, batch, { dropout: 0, wordDropout: 0, batchSize: 6 }, seededRandom(1));
  const weights = readWeights(tagger.network), { gradients } = run(), names = [...weights.keys()];
  for (const name of ["guideline1.weights", "guideline2.bias", "crf.weights", "wordLstm2.bias"]) {
    const gradient = gradients[names.indexOf(name)], values = weights.get(name)!;
    const i = gradient.map(Math.abs).indexOf(Math.max(...gradient.map(Math.abs))), x = values[i];
    const [up, down] = [0.01, -0.01, 0].map((step) => {
      values[i] = x + step;
      writeWeights(tagger.network, weights);
      return run().loss;
    });
    assert(Math.abs((up - down) / 0.02 / gradient[i] - 1) < 0.01, name);
  }
});

Deno.test("the consensus can move to one guideline, and each guideline tags as it did", async () => {
  const { tagger } = await fitTagger(problem), sentences = toy.devel.map(({ tokens }) => tokens);
  const byRule = () =>
    ["whole", "short"].map((rule) => bestSpans(asCorpus(tagger, rule), sentences));
  const before = byRule();
  assert.notDeepEqual(before[0], before[1]);
  ["whole", "short"].forEach((rule, r) => {
    moveConsensus(tagger, { DNA: rule });
    assert.deepEqual(bestSpans(tagger, sentences), before[r]);
    assert.deepEqual(byRule(), before);
  });
});

Deno.test("one tagger follows either guideline, resumes exactly, and survives its file", async () => {
  const { tagger } = await fitTagger(problem);
  for (const set of problem.devel) {
    const [own, other] = [true, false].map((same) => {
      const { guideline } = problem.devel.find((each) => (each === set) === same)!;
      return assess(tagger, [{ ...set, guideline }]).assessment.types.DNA.f1;
    });
    assert(own > 60 && other < 30, `${own} and ${other}`);
  }
  const offset = readWeights(tagger.network).get("guideline1.bias")!;
  tagger.labels.pairs.forEach(({ from, to }, p) => {
    if (![from, to].some((y) => tagger.labels.typeOf[y] === "DNA")) {
      assert(Math.abs(offset[p]) < 1e-12);
    }
  });

  const checkpoint = { name: "run", store: new Map() };
  const onEpoch = ({ epoch }: { epoch: number }) => assert(epoch < 2, "stopped");
  await assert.rejects(fitTagger({ ...problem, checkpoint, onEpoch }), /stopped/);
  const bytes = encodeModel((await fitTagger({ ...problem, checkpoint })).tagger);
  assert.deepEqual(bytes, encodeModel(tagger));

  const loaded = decodeModel(bytes).tagger, sentences = toy.devel.map(({ tokens }) => tokens);
  assert.deepEqual(
    bestSpans(asCorpus(loaded, "data/Short.tsv"), sentences),
    bestSpans(asCorpus(tagger, "short"), sentences),
  );
  assert.notDeepEqual(
    bestSpans(asCorpus(loaded, "whole"), sentences),
    bestSpans(asCorpus(loaded, "short"), sentences),
  );
  assert.throws(() => asCorpus(loaded, "long"), /knows the guidelines of "whole", "short"/);
});

Deno.test("more shrinkage leaves a smaller offset", async () => {
  const sizes = await Array.fromAsync([0, 10], async (shrinkage) => {
    const { tagger } = await fitTagger({
      ...problem,
      recipe: { ...problem.recipe, epochs: 1, shrinkage },
    });
    return Math.hypot(...readWeights(tagger.network).get("guideline2.weights")!);
  });
  assert(sizes[1] < sizes[0] / 3, `${sizes}`);
});
