/** What a pretrained encoder buys, and costs, a user who has few sentences. */
import jstat from "jstat";
import { z } from "zod";
import { seededRandom } from "../base/random.ts";
import { datasetTitle, loadDataset } from "../corpus/datasets.ts";
import { countTokens, typedCorpus } from "../corpus/sentence.ts";
import { storeOf } from "../features/store.ts";
import { METHODS } from "../methods/mod.ts";
import { resolveRecipe } from "../training/recipes.ts";
import { formatGap, pairedGap } from "./gaps.ts";
import { asMarkdown, type Grid, meanAndSpread, sortedCsv, tableFiles } from "./grid.ts";
import { encoderTitle, parseRecipeName } from "./tagger_job.ts";
import { defineTrials, ownOrToy, scoreOn, type TrialRecord } from "./trials.ts";

const Trial = z.object({
  corpus: z.enum(["NCBI-disease", "CoNLL-2000", "toy"]),
  sentences: z.int(),
  pretrained: z.boolean(),
});
type Trial = z.infer<typeof Trial>;

const SIZES = [100, 500, 2000], DEVEL_SENTENCES = 300;

/** A line of `little-data.csv`. Both times include the encoder's. */
function rowsOf(records: readonly TrialRecord<Trial>[]) {
  return records.map(({ settings, epochs, facts, scores: [{ score, counts }] }) => {
    const encoding = (tokens: number) => settings.encoder ? tokens / facts.encodedASecond : 0;
    const learning = jstat.sum(epochs.map(({ seconds, develSeconds }) => seconds + develSeconds));
    return {
      corpus: settings.trial.corpus,
      sentences: settings.sentences,
      encoder: settings.encoder ? encoderTitle(settings.encoder) : "none",
      recipe: parseRecipeName(settings)?.recipe ?? settings.recipe.name,
      ...{ seed: settings.seed, f1: score.f1, counts },
      train_seconds: learning + encoding(facts.learntTokens),
      tagged_tokens_a_second: facts.testTokens / (facts.testSeconds + encoding(facts.testTokens)),
    };
  });
}
type Row = ReturnType<typeof rowsOf>[number];

function littleDataGrids(records: readonly TrialRecord<Trial>[]): Grid[] {
  const all = rowsOf(records), pretrained = all.filter(({ encoder }) => encoder !== "none");
  const setting = ({ corpus, sentences, recipe }: Row) => `${corpus} ${sentences} ${recipe}`;
  const plain = Map.groupBy(all.filter(({ encoder }) => encoder === "none"), setting);
  const blocks = Map.groupBy(pretrained, (row) => `${row.encoder}, ${row.recipe} recipe`);
  return [...blocks].map(([name, rows]) => ({
    caption: `Test F1 and cost, without and with ${name}`,
    header: ["Corpus", "Sentences", "Seeds", "Without", "With", "Gain"]
      .concat("Seconds to train", "Tokens tagged a second"),
    rows: [...Map.groupBy(rows.sort((a, b) => a.sentences - b.sentences), setting)]
      .sort(([, a], [, b]) => b[0].corpus.localeCompare(a[0].corpus))
      .flatMap(([key, own]) => {
        if (!plain.has(key)) return [];
        const sides = [plain.get(key)!, own];
        const both = (value: (row: Row) => number) =>
          sides.map((side) =>
            jstat.mean(side.map(value)).toLocaleString("en", { maximumSignificantDigits: 2 })
          ).join(" → ");
        return [[
          ...[datasetTitle(own[0].corpus), `${own[0].sentences}`],
          `${Math.min(...sides.map(({ length }) => length))}`,
          ...sides.map((side) => meanAndSpread(side.map(({ f1 }) => f1))),
          formatGap(pairedGap(own, sides[0])),
          ...[both((row) => row.train_seconds), both((row) => row.tagged_tokens_a_second)],
        ]];
      }),
    textColumns: 1,
  }));
}

export const LITTLE_DATA = defineTrials<Trial>({
  description: "100 to 2,000 sentences, with and without an --encoder (3 seeds by default)",
  kind: "little",
  resultsVersion: 1,
  seeds: 3,
  trial: Trial,
  trials(request) {
    return ownOrToy("little-data", ["NCBI-disease", "CoNLL-2000"], request).flatMap((corpus) =>
      SIZES.flatMap((sentences) =>
        [true, false].map((pretrained) => ({ corpus, sentences, pretrained }))
      )
    );
  },
  readsEncoder: ({ pretrained }) => pretrained,
  title: ({ corpus, sentences }) => `${corpus} ${sentences}`,
  datasets: ({ corpus }) => [corpus],
  // As `train --subwords` has it.
  recipe: (_, base, sentences) => resolveRecipe(base, { sentences, subwords: true, oneFold: true }),
  async prepare({ corpus, sentences }, seed) {
    const { types, ...parts } = await loadDataset(corpus), fixed = seededRandom(1, "little data");
    // Each seed draws its smaller samples from the same largest one, which is encoded once.
    const pool = fixed.shuffled(parts.train).slice(0, Math.max(...SIZES));
    const [train, devel, test] = [
      seededRandom(seed, "little data").shuffled(pool).slice(0, sentences),
      fixed.shuffled(parts.devel).slice(0, DEVEL_SENTENCES),
      parts.test,
    ].map((part) => typedCorpus(part, types));
    return {
      corpora: [train],
      devel: [devel],
      tests: [test],
      method: METHODS.partial,
      score(tagger) {
        const start = performance.now(), scores = [scoreOn("test", tagger, test)];
        const facts = {
          testSeconds: (performance.now() - start) / 1000,
          testTokens: countTokens(test.sentences),
          learntTokens: countTokens([...train.sentences, ...devel.sentences]),
          ...tagger.features && { encodedASecond: storeOf(tagger.features.id).speed() },
        };
        return { facts, scores };
      },
    };
  },
  tables(records) {
    const run = ["corpus", "sentences", "encoder", "recipe", "seed"] as const;
    const csv = sortedCsv(rowsOf(records), [
      ...run,
      "f1",
      "train_seconds",
      "tagged_tokens_a_second",
    ]);
    return tableFiles("little-data", csv, littleDataGrids(records));
  },
  summary: (records) => littleDataGrids(records).map(asMarkdown).join("\n"),
});
