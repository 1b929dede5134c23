import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { keepTypes } from "../../lib/corpus/sentence.ts";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { resolveRecipe } from "../../lib/training/schedule.ts";
import { dryRun, trainOnCorpora } from "../../lib/training/train_on_corpora.ts";
import type { TrainOptions } from "../../lib/training/options.ts";

import { testWithPermissions } from "../support.ts";
import { TINY } from "./support.ts";

const toy = toyDataset({ train: 160, devel: 1, test: 1 });
const annotated = { sentences: toy.train.slice(0, 60).map((s) => keepTypes(s, ["protein"])) };
const text = [{ sentences: toy.train.slice(60).map(({ tokens }) => tokens) }];
const names = toy.train.flatMap(({ tokens, spans }) =>
  spans.filter(({ type }) => type === "DNA").map(({ start, end }) =>
    tokens.slice(start, end).join(" ")
  )
);
const terms = [{ terms: names, type: "DNA" }];

const plan = (given: TrainOptions) => dryRun({ vectors: null, onWarning() {}, ...given });

testWithPermissions("a list as a spreadsheet saves it marks running text", async (folder) => {
  const [list, prose, other] = ["list.txt", "prose.txt", "other.txt"].map((f) => join(folder, f));
  writeFileSync(list, "\uFEFFaspirin\t\r\n\r\n poly(A) \r\nlead\r\n");
  writeFileSync(other, "lead\ngout\n");
  writeFileSync(prose, "Aspirin binds poly(A). They lead to gout.\n");
  const { corpora: [corpus], warnings } = await plan({
    text: [prose],
    terms: [`${list}=drug`, { path: other, type: "disease", recall: 0.3 }],
  });
  const marks = corpus.sentences.flatMap(({ tokens, spans }) =>
    spans.map(({ start, end, type }) => `${tokens.slice(start, end).join("")}/${type}`)
  );
  assert.deepEqual(marks, ["Aspirin/drug", "poly(A)/drug", "gout/disease"]);
  assert.deepEqual(corpus.recall, { drug: 0.6, disease: 0.3 });
  assert.match(warnings.join(), /under two types are left out: 1, such as "lead"/);

  await assert.rejects(plan({ text: [prose], terms: [`${list}=drug`], out: list }), /list\.txt/);
  await assert.rejects(plan({ text: [prose], terms: [list] }), /state their one type/);
  await assert.rejects(plan({ terms: [`${list}=drug`] }), /without --text/);
  await assert.rejects(plan({ text: [prose] }), /without a corpus/);
  writeFileSync(list, "aspirin\nibuprofen\tD007052\n");
  await assert.rejects(plan({ text: [prose], terms: [`${list}=drug`] }), /line 2.*several columns/);
  writeFileSync(list, "ibuprofen\n");
  await assert.rejects(plan({ text: [prose], terms: [`${list}=drug`] }), /none of its terms/);
});

Deno.test("matches are not held out where annotated sentences can be", async () => {
  const { model } = await plan({ corpora: [annotated], text, terms });
  assert.equal(model.selection, "held-out");
  assert.deepEqual(model.devel.map(({ types }) => types), [["protein"]]);
  assert.equal(model.corpora[1].sentences.length, 100);
});

Deno.test("with only matches to judge by, a long text is read about once", async () => {
  const long = [{
    sentences: toyDataset({ train: 9000, devel: 1, test: 1 }).train.map((s) => s.tokens),
  }];
  const epochs = async (more: TrainOptions) =>
    (await plan({ text: long, terms, ...more })).model.recipe.epochs;
  assert.deepEqual([await epochs({}), await epochs({ epochs: 5 })], [2, 5]);
});

Deno.test("a model of terms alone reports no score", async () => {
  const recipe = { ...TINY, epochs: 1 }, onWarning = () => {};
  const { provenance, history } = await trainOnCorpora({
    text,
    terms,
    recipe,
    vectors: null,
    onWarning,
  });
  assert.equal(provenance.selection, "matches");
  assert.deepEqual([history, provenance.develScores.types, provenance.develScores.micro.gold], [
    [],
    {},
    0,
  ]);
});

Deno.test("text makes any named recipe self-train, in batches that suit the text", async () => {
  const { model } = await plan({ corpora: [annotated], text, recipe: "quick" });
  assert.equal(model.unlabelled!.length, 100);
  assert(model.recipe.selfTraining);
  const { batchSize, selfTraining } = resolveRecipe("fast", { sentences: 100, text: 20_000 });
  assert.deepEqual([batchSize, selfTraining!.batchSize, selfTraining!.epochs], [4, 32, 3]);
  await assert.rejects(plan({ corpora: [annotated], text, epochs: 1 }), /two epochs or more/);
});
