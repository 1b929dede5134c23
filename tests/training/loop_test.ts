import assert from "node:assert/strict";
import { join } from "node:path";
import { typedCorpus } from "../../lib/corpus/sentence.ts";
import { splitByType } from "../../lib/corpus/splits.ts";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { readWeights } from "../../lib/tagger/tagger.ts";
import { bestSpans } from "../../lib/tagger/tagging.ts";
import { assess } from "../../lib/training/assess.ts";
import { checkpointFile } from "../../lib/training/checkpoint_files.ts";
import { fitTagger } from "../../lib/training/fit.ts";
import { isFinished, type LoopOptions, train } from "../../lib/training/loop.ts";
import { RECIPES } from "../../lib/training/recipes.ts";
import type { EpochReport } from "../../lib/training/reports.ts";
import { assertClose } from "../ops/support.ts";
import { testWithPermissions } from "../support.ts";
import { TINY, tinyProblem } from "./support.ts";

Deno.test("on the toy split Partial finds the entities that Concat learns to miss", async () => {
  const toy = toyDataset({ train: 900, devel: 100, test: 1 }), types = toy.types.slice(0, 3);
  const architecture = { ...TINY.architecture, wordDimensions: 24, wordUnits: 16, wordLayers: 1 };
  const devel = [typedCorpus(toy.devel, types)];
  const fit = (method: "partial" | "concat") =>
    fitTagger({
      corpora: splitByType(toy.train, types, 1),
      method,
      devel,
      recipe: { ...TINY, architecture, batchSize: 16, epochs: 6 },
    });
  const partial = await fit("partial"), concat = await fit("concat");
  assert.ok(partial.best.devel.micro.f1 > 55, `Partial F1 is ${partial.best.devel.micro.f1}`);
  assert.ok(concat.best.devel.micro.recall < partial.best.devel.micro.recall / 2);

  // The tagger is left at the kept epoch, and its sentence errors are those of its predictions.
  const { assessment } = assess(partial.tagger, devel);
  assert.deepEqual(assessment, partial.best.devel);
  const predicted = bestSpans(partial.tagger, toy.devel.map(({ tokens }) => tokens));
  const wrongAbout = (judged: readonly string[]) =>
    devel[0].sentences.filter(({ spans }, s) => {
      const [a, b] = [spans, predicted[s]].map((own) =>
        own.filter(({ type }) => judged.includes(type)).map((x) => [x.start, x.end, x.type]).join()
      );
      return a !== b;
    }).length / 100;
  assert.equal(assessment.errorRates.all, wrongAbout(types));
  for (const type of types) assert.equal(assessment.errorRates.types[type], wrongAbout([type]));

  // A partially-typed corpus judges its own type as the fully-typed one does, and no other.
  const narrow = assess(partial.tagger, [typedCorpus(toy.devel, ["DNA"])]).assessment;
  assert.deepEqual(narrow.micro, assessment.types.DNA);
  assert.deepEqual(narrow.errorRates, { all: null, types: { DNA: wrongAbout(["DNA"]) } });
});

Deno.test("patience counts from the best epoch, once anything is found", () => {
  const finished = (...scores: number[]) =>
    isFinished(
      scores.map((f1, i) => ({ epoch: i + 1, devel: { micro: { f1 } } }) as EpochReport),
      RECIPES.fast,
    );
  assert.equal(finished(50, 60, 59, 60), false);
  assert.equal(finished(50, 60, 59, 60, 58), true);
  assert.equal(finished(0, 0, 0, 0, 0), false);
  assert.equal(finished(...Array.from({ length: 15 }, (_, i) => i)), true);
});

async function run(options: Partial<LoopOptions>) {
  const { tagger, examples, devel } = tinyProblem(120);
  const history = await train(tagger, examples, { recipe: TINY, devel, ...options });
  return {
    history: history.map(({ loss, devel }) => ({ loss, devel })),
    weights: readWeights(tagger.network).set("words", tagger.wordTable),
  };
}

const stopAfterTwo = ({ epoch }: EpochReport) => assert.ok(epoch < 2, "interrupted");

testWithPermissions("a resumed run ends exactly as an undisturbed one", async (folder) => {
  const checkpoint = checkpointFile(join(folder, "run.safetensors")), epochs: number[] = [];
  await assert.rejects(run({ checkpoint, onEpoch: stopAfterTwo }), /interrupted/);
  const resumed = await run({ checkpoint, onEpoch: ({ epoch }) => epochs.push(epoch) });
  assert.deepEqual(epochs, [3, 4]);
  assert.deepEqual(resumed, await run({}));
});

testWithPermissions("a damaged checkpoint is named, and its run redone", async (folder) => {
  const checkpoint = checkpointFile(join(folder, "run.safetensors")), warnings: string[] = [];
  await assert.rejects(run({ checkpoint, onEpoch: stopAfterTwo }), /interrupted/);
  const bytes = await Deno.readFile(checkpoint.name);
  bytes[bytes.length - 9] ^= 1;
  await Deno.writeFile(checkpoint.name, bytes);
  assert.deepEqual(await run({ checkpoint, onWarning: (w) => warnings.push(w) }), await run({}));
  assert.ok(warnings.length === 1 && warnings[0].includes(checkpoint.name));
});

testWithPermissions("a version 1 checkpoint resumes", async (folder) => {
  const checkpoint = checkpointFile(join(folder, "run.safetensors")), epochs: number[] = [];
  await Deno.copyFile(
    new URL("../fixtures/checkpoint-v1.safetensors", import.meta.url),
    checkpoint.name,
  );
  const resumed = await run({ checkpoint, onEpoch: ({ epoch }) => epochs.push(epoch) });
  assert.deepEqual(epochs, [3, 4]);
  // It was saved on another processor, perhaps, which may round differently.
  const losses = ({ history }: typeof resumed) => history.map(({ loss }) => loss);
  assertClose(losses(resumed), losses(await run({})), "losses", 1e-3);
});
