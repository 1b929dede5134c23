/** Missing entities: a corpus with only some of its mentions marked. */
import { z } from "zod";
import { seededRandom } from "../base/random.ts";
import { datasetTitle, loadDataset } from "../corpus/datasets.ts";
import { type Corpus, countEntities, type Sentence, typedCorpus } from "../corpus/sentence.ts";
import { buildDictionary, keepMentions, matchDictionary } from "../corpus/thinning.ts";
import { entityRatioOf, incomplete, RATIO_PENALTY } from "../methods/incomplete.ts";
import { METHODS } from "../methods/mod.ts";
import { scoreSentences } from "../scoring/f1.ts";
import { tuneEntityBias } from "../training/entity_bias.ts";
import { resolveRecipe } from "../training/recipes.ts";
import { formatGap, pairedGap } from "./gaps.ts";
import { asMarkdown, type Grid, meanAndSpread, sortedCsv, tableFiles } from "./grid.ts";
import { defineTrials, ownOrToy, scoreOn, type TrialRecord } from "./trials.ts";

/** What each multiplies the devel set's entity ratio by. Concat has no use for it. */
const RATIO_FACTORS = {
  concat: 0,
  incomplete: 1,
  "incomplete-low": 2 / 3,
  "incomplete-high": 4 / 3,
};
type MissingMethod = keyof typeof RATIO_FACTORS;

const Trial = z.object({
  corpus: z.enum(["jnlpba", "toy"]),
  /** The share of mentions that are kept at random, or else only a dictionary's matches are marked. */
  kept: z.union([z.number(), z.literal("dictionary")]),
  method: z.enum(Object.keys(RATIO_FACTORS) as MissingMethod[]),
  penalty: z.object({ weight: z.number(), low: z.number(), high: z.number() }).optional(),
});
type Trial = z.infer<typeof Trial>;

const MARKINGS = [1, 0.5, 0.2, "dictionary"] as const;
/** The dictionary holds the names in this share of the training sentences. */
const DICTIONARY_SHARE = 0.1;

function mark(train: readonly Sentence[], kept: Trial["kept"], seed: number): Sentence[] {
  if (kept !== "dictionary") return keepMentions(train, kept, seed);
  const sample = seededRandom(seed, "dictionary").shuffled(train).slice(
    0,
    DICTIONARY_SHARE * train.length,
  );
  const dictionary = buildDictionary(sample);
  return train.map((sentence) => matchDictionary(dictionary, sentence));
}

const withPenalty = (trial: Trial): Trial =>
  trial.method === "concat" ? trial : { ...trial, penalty: RATIO_PENALTY };

/** A line of `missing.csv`. Each run gives two: as it was trained, and with its bias tuned on devel. */
export function missingRows(records: readonly TrialRecord<Trial>[]) {
  return records.flatMap(({ settings: { trial, recipe, seed }, facts, scores }) =>
    scores.map(({ name, score: { precision, recall, f1 }, counts }) => ({
      corpus: trial.corpus,
      kept_share: trial.kept === "dictionary" ? facts.markedRecall / 100 : trial.kept,
      method: name === "biased" ? `${trial.method}+bias` : trial.method,
      ...{ seed, precision, recall, f1, counts },
      marking: trial.kept === "dictionary" ? "dictionary" : `${100 * trial.kept}%`,
      recipe: recipe.name,
    }))
  );
}

const TITLES: Record<MissingMethod, string> = {
  concat: "O at its word",
  incomplete: "Incomplete",
  "incomplete-low": "Incomplete, ratio a third too low",
  "incomplete-high": "Incomplete, ratio a third too high",
};

function missingGrids(records: readonly TrialRecord<Trial>[]): Grid[] {
  const blocks = Map.groupBy(missingRows(records), ({ corpus, recipe }) => `${corpus} ${recipe}`);
  return [...blocks.values()].map((rows) => {
    const find = (marking: string, method: string) =>
      rows.filter((row) => row.marking === marking && row.method === method);
    const cell = (some: typeof rows, key: "precision" | "recall" | "f1") =>
      meanAndSpread(some.map((row) => row[key]));
    const full = find("100%", "concat");
    return {
      caption: `Test scores on ${datasetTitle(rows[0].corpus)}, ${
        rows[0].recipe
      } recipe, by the mentions that training sees`,
      header: [
        "Marked",
        "Method",
        "Seeds",
        "Precision",
        "Recall",
        "F1",
        "Less full annotation",
        "F1, bias tuned",
      ],
      rows: MARKINGS.map((kept) => kept === "dictionary" ? kept : `${100 * kept}%`).flatMap((
        marking,
      ) =>
        Object.entries(TITLES).flatMap(([method, title]) => {
          const own = find(marking, method);
          return own.length === 0 ? [] : [[
            ...[marking, title, `${own.length}`],
            ...[cell(own, "precision"), cell(own, "recall"), cell(own, "f1")],
            own[0] === full[0] ? "" : formatGap(pairedGap(own, full)),
            cell(find(marking, `${method}+bias`), "f1"),
          ]];
        })
      ),
      textColumns: 2,
    };
  });
}

export const MISSING = defineTrials<Trial>({
  description: "JNLPBA with only some mentions marked (3 seeds by default)",
  kind: "missing",
  resultsVersion: 1,
  seeds: 3,
  trial: Trial,
  trials(request) {
    const [corpus] = ownOrToy("missing", ["jnlpba"], request);
    return MARKINGS.flatMap((kept) =>
      Trial.shape.method.options.filter((method) => kept === 0.5 || !method.includes("-"))
        .map((method) => withPenalty({ corpus, kept, method }))
    );
  },
  current: withPenalty,
  title: ({ corpus, kept, method }) => `${corpus} ${kept} ${method}`,
  datasets: ({ corpus }) => [corpus],
  recipe: ({ kept, method }, base, sentences) =>
    resolveRecipe(base, {
      sentences,
      subwords: true,
      slowStart: method === "concat" && kept !== 1,
    }),
  async prepare({ corpus, kept, method, penalty }, seed) {
    const { train, types, ...rest } = await loadDataset(corpus), marked = mark(train, kept, seed);
    const [devel, test] = [rest.devel, rest.test].map((part): Corpus => typedCorpus(part, types));
    const corpora = [typedCorpus(marked, types)];
    const entityRatio = RATIO_FACTORS[method] * entityRatioOf([devel], types)!;
    return {
      corpora,
      devel: [devel],
      tests: [test],
      method: method === "concat" ? METHODS.concat : incomplete(entityRatio, penalty),
      score(tagger) {
        const plain = scoreOn("plain", tagger, test), { bias } = tuneEntityBias(tagger, [devel]);
        const { precision, recall } = scoreSentences(train, marked, types).micro;
        return {
          facts: {
            entityRatio,
            bias,
            marked: countEntities(corpora, types),
            markedPrecision: precision,
            markedRecall: recall,
          },
          scores: [plain, scoreOn("biased", tagger, test)],
        };
      },
    };
  },
  tables(records) {
    const columns = [
      "corpus",
      "kept_share",
      "method",
      "seed",
      "precision",
      "recall",
      "f1",
    ] as const;
    const csv = sortedCsv(missingRows(records), [...columns, "marking", "recipe"]);
    return tableFiles("missing", csv, missingGrids(records));
  },
  summary: (records) => missingGrids(records).map(asMarkdown).join("\n"),
});
