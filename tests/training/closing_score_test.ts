import assert from "node:assert/strict";
import type { Sentence } from "../../lib/corpus/sentence.ts";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { sentencesAsConll } from "../../lib/formats/write.ts";
import { evaluateFiles } from "../../lib/scoring/files.ts";
import { readModel } from "../../lib/tagger/model_file.ts";
import { closingScore, type Provenance } from "../../lib/training/save.ts";
import { readCorpus } from "../../lib/training/sources.ts";
import { printed, task, writeFiles } from "../cli/support.ts";
import { testWithPermissions } from "../support.ts";
import { tinyProblem } from "./support.ts";

const { train, devel } = toyDataset({ train: 100, devel: 120, test: 1 });

testWithPermissions("train closes with the figures that evaluate gives", async (folder) => {
  await writeFiles(folder, { "a.tsv": sentencesAsConll(train), "b.tsv": sentencesAsConll(devel) });
  const output = await printed(
    task(folder, "train --corpus a.tsv --dev b.tsv --vectors none --epochs 8 --out m"),
  );
  await printed(task(folder, "tag --model m b.tsv --out p.tsv"));
  const { micro, interval, unseen } = await evaluateFiles(`${folder}/b.tsv`, `${folder}/p.tsv`, {
    train: [`${folder}/a.tsv`],
  });
  const { develScores } = (await readModel(`${folder}/m`)).provenance as unknown as Provenance;
  assert.deepEqual([develScores.interval, develScores.unseen?.micro], [interval, unseen]);
  assert.ok(0 < unseen!.gold && unseen!.gold < micro.gold && interval.low < interval.high);
  assert.match(output, /^F1 is .* 95% interval .* of 120 sentences\)\.$/m);
  assert.ok(output.includes(`unseen in training, F1 is ${unseen!.f1.toFixed(2)}, with a 95%`));
});

Deno.test("held-out sentences are resampled by document, or else by passage", async () => {
  const { tagger } = tinyProblem(1), corpora = [await readCorpus({ sentences: train })];
  async function resampled(sentences: readonly Sentence[], selection: "held-out" | "training") {
    const devel = [await readCorpus({ sentences })];
    const { interval } = closingScore(tagger, { corpora, devel, selection });
    return interval && `${interval.units} ${interval.unit}`;
  }
  const inDocumentsOf = (size: number) =>
    devel.map((sentence, s) => ({ ...sentence, document: `${Math.floor(s / size)}` }));
  assert.equal(await resampled(inDocumentsOf(6), "held-out"), "20 document");
  assert.equal(await resampled(inDocumentsOf(60), "held-out"), "12 passage");
  assert.equal(await resampled(devel.slice(0, 20), "held-out"), "4 passage");
  assert.equal(await resampled(devel, "training"), undefined);
});
