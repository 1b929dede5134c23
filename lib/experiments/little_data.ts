/** What a pretrained encoder, or unannotated text, buys a user who has few sentences. */
import { z } from "zod";
import { meanAndSpread } from "../base/grid.ts";
import { sum } from "../base/numbers.ts";
import { seededRandom } from "../base/random.ts";
import { countTokens, typedCorpus } from "../corpus/sentence.ts";
import { datasetTitle, loadDataset } from "../datasets/datasets.ts";
import { featureStoreOf } from "../features/store.ts";
import { encoderAndRecipe, NONE } from "../jobs/identity.ts";
import { defineArms, ownOrToy, type ScoredRecord, scoreOn, withScores } from "./arms.ts";
import { describeIntervals, gapCell } from "./gaps.ts";
import { columnMean, defineTable, meanOf, seedCount, where } from "./table.ts";

const Arm = z.object({
  corpus: z.enum(["NCBI-disease", "CoNLL-2000", "toy"]),
  sentences: z.int(),
  pretrained: z.boolean(),
  /** How many of the other training sentences it self-trains on, without their annotation. */
  text: z.int().optional(),
});
type Arm = z.infer<typeof Arm>;

const SIZES = [100, 500, 2000];
const DEVEL_SENTENCES = 300;
const TEXT_SENTENCES = 4900;

/** A line of `little-data.csv`. Both times include the encoder's. */
function littleDataRows(records: readonly ScoredRecord<Arm>[]) {
  return records.map(({ identity, settings, epochs, facts, scores: [{ score, counts }] }) => {
    const encoding = (tokens: number) => settings.encoder ? tokens / facts.encodedASecond : 0;
    const learning = sum(epochs.map(({ seconds, develSeconds }) => seconds + develSeconds));
    return {
      corpus: settings.trial.corpus,
      sentences: settings.sentences,
      ...encoderAndRecipe(identity),
      seed: settings.seed,
      f1: score.f1,
      counts: () => counts,
      train_seconds: learning + encoding(facts.learntTokens),
      tagged_tokens_a_second: facts.testTokens / (facts.testSeconds + encoding(facts.testTokens)),
    };
  });
}
type LittleDataRow = ReturnType<typeof littleDataRows>[number];

/** Each row also has the runs of its corpus, size and recipe `without` an encoder. */
function pairedRows(records: readonly ScoredRecord<Arm>[]) {
  const rows = littleDataRows(records.filter(({ settings }) => !settings.trial.text));
  return rows.map((row) => {
    const { corpus, sentences, recipe } = row;
    return { ...row, without: where(rows, { corpus, sentences, recipe, encoder: NONE }) };
  });
}

/** A cell with the mean of one column without the encoder, and then with it. */
const change = (column: "train_seconds" | "tagged_tokens_a_second") => (line: PairedRow[]) =>
  [line[0].without, line].map((side: LittleDataRow[]) =>
    columnMean(side, column).toLocaleString("en", { maximumSignificantDigits: 2 })
  ).join(" → ");
type PairedRow = LittleDataRow & { without: LittleDataRow[] };

const TABLE = defineTable({
  name: "little-data",
  rows: pairedRows,
  columns: "all",
  pivot: {
    caption: (run) =>
      `Test F1 and cost, without and with ${run.encoder}, ${run.recipe} recipe, and ` +
      describeIntervals(run),
    lines: {
      Corpus: ({ corpus }) => datasetTitle(corpus),
      Sentences: ({ sentences }) => `${sentences}`,
    },
    cells: {
      Seeds: (line) => `${Math.min(line.length, line[0].without.length)}`,
      Without: ([{ without }]) => meanAndSpread(without.map(({ f1 }) => f1)),
      With: meanOf("f1"),
      Gain: (line) => gapCell(line, line[0].without),
      "Seconds to train": change("train_seconds"),
      "Tokens tagged a second": change("tagged_tokens_a_second"),
    },
    order: ({ corpus, sentences }) => [Arm.shape.corpus.options.indexOf(corpus), sentences],
    shown: ({ encoder, without }) => encoder !== NONE && without.length > 0,
  },
});

/** A line of `text.csv`. A run without text has one only beside a run with it. */
function textRows(records: readonly ScoredRecord<Arm>[]) {
  const plain = records.filter(({ settings }) => !settings.encoder);
  const rows = littleDataRows(plain).map((row, i) => ({
    ...row,
    text: plain[i].settings.trial.text ?? 0,
  }));
  return rows.filter(({ corpus, sentences, recipe, seed }) =>
    where(rows, { corpus, sentences, recipe, seed }).some(({ text }) => text > 0)
  );
}

const TEXT_TABLE = defineTable({
  name: "text",
  rows: textRows,
  columns: ["corpus", "sentences", "text", "recipe", "seed", "f1", "train_seconds"],
  pivot: {
    caption: (run) =>
      `Test F1 on ${datasetTitle(run.corpus)}, without and with unannotated text, ${run.recipe} ` +
      `recipe, and ${describeIntervals(run)}`,
    lines: { Sentences: ({ sentences }) => `${sentences}`, "Of text": ({ text }) => `${text}` },
    cells: {
      Seeds: seedCount,
      Without: ([{ sentences }], grid) =>
        meanAndSpread(where(grid, { sentences, text: 0 }).map(({ f1 }) => f1)),
      With: meanOf("f1"),
      Gain: (line, grid) => gapCell(line, where(grid, { sentences: line[0].sentences, text: 0 })),
    },
    order: ({ sentences }) => [sentences],
    shown: ({ text }) => text > 0,
  },
});

const DECLARED: Parameters<typeof defineArms<Arm, ScoredRecord<Arm>>>[0] = {
  description: "100 to 2,000 sentences, with and without an --encoder",
  kind: "little",
  seeds: 3,
  layout: withScores(Arm),
  arms(request) {
    return ownOrToy(["NCBI-disease", "CoNLL-2000"], request).flatMap((corpus) =>
      SIZES.flatMap((sentences) =>
        [true, false].map((pretrained) => ({ corpus, sentences, pretrained }))
      )
    );
  },
  readsEncoder: ({ pretrained }) => pretrained,
  title: ({ corpus, sentences, text }) => `${corpus} ${sentences}${text ? " text" : ""}`,
  circumstances: ({ text }) => ({ text }),
  datasets: ({ corpus }) => [corpus],
  async prepare({ corpus, sentences, text }, seed) {
    const { types, ...parts } = await loadDataset(corpus);
    const fixed = seededRandom(1, "little data");
    // Each seed draws its smaller samples from the same largest one, which is encoded once.
    const all = fixed.shuffled(parts.train);
    const pool = all.slice(0, Math.max(...SIZES));
    const drawn = seededRandom(seed, "little data").shuffled(pool);
    const others = [...drawn.slice(sentences), ...all.slice(pool.length)];
    const [train, devel, test] = [
      drawn.slice(0, sentences),
      fixed.shuffled(parts.devel).slice(0, DEVEL_SENTENCES),
      parts.test,
    ].map((part) => typedCorpus(part, types));
    return {
      corpora: [train],
      devel: [devel],
      tests: [test],
      unlabelled: text ? others.slice(0, text).map(({ tokens }) => tokens) : undefined,
      score(tagger) {
        const start = performance.now();
        const scores = [scoreOn("test", tagger, test)];
        const facts = {
          testSeconds: (performance.now() - start) / 1000,
          testTokens: countTokens(test.sentences),
          learntTokens: countTokens([...train.sentences, ...devel.sentences]),
          ...tagger.features && { encodedASecond: featureStoreOf(tagger.features.id).speed() },
        };
        return { facts, scores };
      },
    };
  },
  tables: [TABLE],
};

export const LITTLE_DATA = defineArms(DECLARED);

/** Its runs without text are `little-data`'s. */
export const TEXT = defineArms({
  ...DECLARED,
  description: "100 and 500 sentences, with and without unannotated text",
  arms(request) {
    const [corpus] = ownOrToy(["NCBI-disease"], request);
    return [100, 500].flatMap((sentences) => [
      { corpus, sentences, pretrained: false },
      { corpus, sentences, pretrained: false, text: TEXT_SENTENCES },
    ]);
  },
  readsEncoder: undefined,
  tables: [TEXT_TABLE],
});
