import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "../../lib/base/random.ts";
import { splitByType } from "../../lib/corpus/splits.ts";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { enumeratePaths } from "../../lib/crf/enumeration.ts";
import { logPartition } from "../../lib/crf/inference.ts";
import { iobesLabels, pathOf } from "../../lib/crf/labels.ts";
import { logScore } from "../../lib/crf/lattice.ts";
import { partialMask, pathMask } from "../../lib/crf/masks.ts";
import { bestPathLikelihood, marginalLikelihood } from "../../lib/crf/methods/loss.ts";
import {
  BRIDGE,
  bridgeJob,
  BridgeRecord,
  type BridgeStage,
  keptStage,
} from "../../lib/experiments/bridge/experiment.ts";
import {
  type BridgeMethod,
  learn,
  type Round,
  splitAnnotations,
} from "../../lib/experiments/bridge/learners.ts";
import { tableFiles } from "../../lib/experiments/table.ts";
import { upgradeRecord } from "../../lib/jobs/identity.ts";
import { fusedOps } from "../../lib/ops/fused/mod.ts";
import { toLattices } from "../../lib/ops/potentials.ts";
import { tf } from "../../lib/ops/tf.ts";
import { createTagger, type Tagger } from "../../lib/tagger/tagger.ts";
import { buildVocabulary } from "../../lib/tagger/vocabulary.ts";
import { assertClose, randomTensor } from "../ops/support.ts";
import { testWithPermissions } from "../support.ts";
import { TINY } from "../training/support.ts";
import fixture from "../fixtures/bridge-record-v1.json" with { type: "json" };

const dataset = toyDataset({ train: 100, devel: 5, test: 5 }), types = [...dataset.types];
const annotations = splitAnnotations(dataset.train, { types, seed: 1, initialEvery: 10 });
const setup = { dataset, recipe: "quick", vectors: "none", seed: 1 } as const;

Deno.test("the annotations are the 5-split, with every n-th sentence of a fold fully typed", () => {
  const { initial, folds, hidden } = annotations;
  const goldOf = new Map(dataset.train.map(({ tokens, spans }) => [tokens, spans]));
  const split = splitByType(dataset.train, types, 1);
  split.forEach(({ sentences }, i) =>
    assert.deepEqual(folds[i].sentences, sentences.filter((_, place) => place % 10 > 0))
  );
  assert.deepEqual(
    initial.sentences,
    split.flatMap(({ sentences }) => [sentences[0], sentences[10]])
      .map(({ tokens }) => ({ tokens, spans: goldOf.get(tokens) })),
  );
  folds.flatMap(({ sentences }) => sentences).forEach(({ tokens, spans }, s) => {
    const both = [...spans, ...hidden[s].spans].sort((a, b) => a.start - b.start);
    assert.deepEqual(both, goldOf.get(tokens));
  });
});

Deno.test("the hardened loss and gradient are those of the best allowed path", () => {
  const labels = iobesLabels(["X", "Y"]), random = seededRandom(1);
  const mask = partialMask(labels, pathOf(labels, ["O", "S-X", "O", "O"]), ["X"]);
  tf.tidy(() => {
    const scores = randomTensor<tf.Rank.R2>(random, [4, labels.pairs.length]);
    const [lattice] = toLattices(scores, labels, [4]);
    const best = enumeratePaths(labels, 4, mask)
      .reduce((a, b) => logScore(lattice, b) > logScore(lattice, a) ? b : a);
    const batch = { labels, lengths: [4], ops: fusedOps, logZ: () => assert.fail("not needed") };
    const [hard, plain] =
      ([[bestPathLikelihood, mask], [marginalLikelihood, pathMask(labels, best)]] as const)
        .map(([loss, allowed]) =>
          tf.valueAndGrad((logPotentials: tf.Tensor2D) =>
            loss({ ...batch, logPotentials, allowed: [allowed] })
          )(scores)
        );
    assertClose(hard.value.dataSync(), [logPartition(lattice) - logScore(lattice, best)], "loss");
    assertClose(hard.grad.dataSync(), plain.grad.dataSync(), "gradient");
  });
});

/** What a method asks to have trained. */
async function trainingsOf(method: BridgeMethod) {
  const vocabulary = buildVocabulary(dataset.train);
  const trainings: (Round & { tagger: Tagger })[] = [];
  let seed = 0;
  await learn({ method, rounds: 2 }, annotations, {
    create: () =>
      createTagger({ types, vocabulary, architecture: TINY.architecture, seed: ++seed }),
    train(tagger, training) {
      trainings.push({ tagger, ...training });
      return Promise.resolve();
    },
  });
  return trainings;
}

Deno.test("every method learns from the same annotations, and SSPAN only narrows them", async () => {
  const [marginal] = await trainingsOf("marginal"), [cold] = await trainingsOf("hard-cold");
  const [start, warm] = await trainingsOf("hard-warm");
  const [initial, ...rounds] = await trainingsOf("sspan");
  assert.equal(marginal.examples.length, 100);
  assert.deepEqual([cold.examples, warm.examples], [marginal.examples, marginal.examples]);
  assert.deepEqual(
    [marginal, cold, warm].map(({ loss }) => loss !== bestPathLikelihood),
    [true, false, false],
  );

  const typed = marginal.examples.slice(0, 10);
  assert.deepEqual(initial.examples, [...typed, ...typed]);
  assert.deepEqual(start.examples, initial.examples);
  assert.equal(warm.tagger.network, start.tagger.network);

  assert.deepEqual(rounds.map(({ round }) => round), [1, 2]);
  for (const { tagger, examples } of rounds) {
    assert.notEqual(tagger.network, initial.tagger.network);
    marginal.examples.forEach(({ tokens, allowed }, s) => {
      const filled = examples[s].allowed;
      assert.equal(examples[s].tokens, tokens);
      assert.equal(filled.reduce((a, b) => a + b), tokens.length);
      assert.ok(filled.every((on, i) => on <= allowed[i]));
    });
  }
});

Deno.test("the plan has each method once a seed, on Partial's recipe", async () => {
  const jobs = [1, 2].flatMap(
    await BRIDGE.plan({ full: false, corpus: "toy", vectors: null, warn() {} }),
  );
  assert.equal(new Set(jobs.map(({ id }) => id)).size, 8);
  assert.deepEqual(jobs.map(({ settings }) => settings.seed), [1, 1, 1, 1, 2, 2, 2, 2]);
  for (const { settings } of jobs) {
    assert.deepEqual(settings.types, types);
    assert.deepEqual([settings.recipe.batchSize, settings.initialRecipe.batchSize], [20, 4]);
  }
});

Deno.test("a version 1 record is read, and rounds are chosen on devel and not on test", () => {
  const marginal = BridgeRecord.parse(upgradeRecord(fixture)), [own] = marginal.stages;
  const stage = (
    round: number,
    f1: number,
    testCounts: BridgeStage["testCounts"],
  ): BridgeStage => ({
    ...own,
    round,
    keptEpoch: 1,
    epochs: [{ ...own.epochs[0], devel: { ...own.test, micro: { ...own.test.micro, f1 } } }],
    testCounts,
  });
  const nothing = own.testCounts.map(([, , gold]): [number, number, number] => [0, 0, gold]);
  const sspan: BridgeRecord = {
    ...marginal,
    settings: { ...marginal.settings, method: "sspan" },
    stages: [stage(0, 10, own.testCounts), stage(1, 30, nothing), stage(2, 20, own.testCounts)],
    surveys: {},
  };
  assert.equal(keptStage(sspan).round, 1);
  const files = tableFiles(BRIDGE.tables, [marginal, sspan]);
  assert.ok(files["bridge.md"].includes(`−${own.test.micro.f1.toFixed(2)} (−`));
  const lines = (name: string) => files[name].trim().split("\n");
  assert.deepEqual(lines("bridge.csv").map((line) => line.split(",")[6]), ["kept", ..."1010"]);
  assert.equal(lines("bridge-bits.csv").length, 1 + 2 * 4);
  assert.match(files["bridge.md"], /^Micro F1 on the TOY corpus/);
  assert.doesNotMatch(tableFiles(BRIDGE.tables, [sspan])["bridge.md"], / to /);
});

testWithPermissions("an interrupted SSPAN job resumes, and keeps every round", async (out) => {
  const { runBridgeJob } = await import("../../lib/experiments/bridge/experiment.ts");
  const job = bridgeJob(setup, "sspan");
  const recipe = { ...TINY, batchSize: 32, epochs: 1 };
  const settings = { ...job.settings, recipe, initialRecipe: recipe, rounds: 1 };
  const trained: string[] = [];
  const run = (stop: boolean) =>
    runBridgeJob({ ...job, settings }, { out }, (event) => {
      if (event.type !== "status") return;
      trained.push(event.text.split(",")[0]);
      if (stop) throw new Error("interrupted");
    });
  await assert.rejects(run(true), /interrupted/);
  const { stages, surveys, sentences } = BridgeRecord.parse({
    ...upgradeRecord(fixture),
    ...await run(false),
  });

  assert.deepEqual(trained, ["round 0", "round 1"]);
  assert.equal(readdirSync(join(out, "checkpoints")).length, 2);
  assert.deepEqual(sentences, { initial: 40, partial: 1960 });
  const { hidden } = splitAnnotations(toyDataset().train, settings);
  assert.deepEqual(
    stages.map(({ filledIn }) => filledIn?.gold),
    [undefined, hidden.flatMap(({ spans }) => spans).length],
  );
  assert.equal(surveys.initial!.sentences, 300);
});
