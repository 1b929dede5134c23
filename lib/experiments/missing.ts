/** Missing entities: a corpus with only some of its mentions marked. */
import { z } from "zod";
import { meanAndSpread } from "../base/grid.ts";
import { seededRandom } from "../base/random.ts";
import { type Corpus, countEntities, type Sentence, typedCorpus } from "../corpus/sentence.ts";
import { markTerms, TERMS_RECALL } from "../corpus/terms.ts";
import { buildDictionary, keepMentions, matchDictionary } from "../corpus/thinning.ts";
import { entityRatioOf } from "../crf/methods/estimate.ts";
import { incomplete } from "../crf/methods/incomplete.ts";
import type { Method } from "../crf/methods/method.ts";
import { METHODS } from "../crf/methods/mod.ts";
import { RATIO_PENALTY, ratioHinge } from "../crf/methods/ratio_hinge.ts";
import { recallOfEach } from "../crf/methods/recall.ts";
import { datasetTitle, loadDataset } from "../datasets/datasets.ts";
import { recipeName } from "../jobs/identity.ts";
import { scoreSentences } from "../scoring/f1.ts";
import { tuneEntityBias } from "../training/assess.ts";
import { defineArms, ownOrToy, type ScoredRecord, scoreOn, withScores } from "./arms.ts";
import { describeIntervals, gapCell, testDocumentsOf } from "./gaps.ts";
import { defineTable, meanOf, seedCount, where } from "./table.ts";
import { scoreColumns } from "./tagger_job.ts";

/**
 * Each method's title, in the order of the table. In records and in `missing.csv`, `incomplete` is
 * the ratio's hinge, `recall-estimated` is what `train --method incomplete` does, and `terms` what
 * `train --terms` does.
 */
const TITLES = {
  terms: "Recall, with matches grown",
  "terms-plain": "Recall, with plain matches",
  "recall-estimated": "Recall, estimated",
  recall: "Recall, true",
  "recall-low": "Recall, a third too low",
  "recall-high": "Recall, a third too high",
  concat: "O at its word",
  incomplete: "Ratio hinge",
  "incomplete-low": "Ratio hinge, a third too low",
  "incomplete-high": "Ratio hinge, a third too high",
};
type MissingMethod = keyof typeof TITLES;

/** What a method multiplies the true recall by, or the devel set's entity ratio. */
const ERRORS: Partial<Record<MissingMethod, number>> = {
  "recall-low": 2 / 3,
  "recall-high": 4 / 3,
  "incomplete-low": 2 / 3,
  "incomplete-high": 4 / 3,
};

const hasTerms = (method: MissingMethod) => method.startsWith("terms");
const hasHinge = (method: MissingMethod) => method.startsWith("incomplete");
/** Baselines are scored a second time, with a bias that was tuned on devel. */
const isBaseline = (method: MissingMethod) => method === "concat" || hasHinge(method);

const Arm = z.object({
  corpus: z.enum(["jnlpba", "toy"]),
  /** The share of mentions that are kept at random, or else only a dictionary's matches are marked. */
  kept: z.union([z.number(), z.literal("dictionary")]),
  method: z.enum(Object.keys(TITLES) as MissingMethod[]),
  penalty: z.object({ weight: z.number(), low: z.number(), high: z.number() }).optional(),
});
type Arm = z.infer<typeof Arm>;

/** The methods that are run at each marking, in the order of the table. */
const PLAN = new Map<Arm["kept"], MissingMethod[]>([
  [1, ["concat", "incomplete"]],
  [0.5, Arm.shape.method.options.filter((method) => !hasTerms(method))],
  [0.2, ["recall-estimated", "recall", "concat", "incomplete"]],
  ["dictionary", ["terms", "terms-plain", "concat", "incomplete"]],
]);

/** The dictionary holds the names in this share of the training sentences. */
const DICTIONARY_SHARE = 0.1;

function mark(train: readonly Sentence[], { kept, method }: Arm, seed: number): Sentence[] {
  if (kept !== "dictionary") return keepMentions(train, kept, seed);
  const sample = seededRandom(seed, "dictionary").shuffled(train).slice(
    0,
    DICTIONARY_SHARE * train.length,
  );
  return (method === "terms" ? markTerms : matchDictionary)(buildDictionary(sample), train);
}

const withPenalty = (arm: Arm): Arm =>
  hasHinge(arm.method) ? { ...arm, penalty: RATIO_PENALTY } : arm;

/** How an arm learns from the marked sentences, and the numbers that it is given. */
function supervise({ kept, method, penalty }: Arm, marked: Corpus, devel: Corpus): {
  corpora: Corpus[];
  method: Method;
  facts?: Record<string, number>;
} {
  const corpora = [marked];
  const error = ERRORS[method] ?? 1;
  if (method === "concat") return { corpora, method: METHODS.concat };
  if (hasHinge(method)) {
    const entityRatio = error * entityRatioOf([devel], marked.types)!;
    return { corpora, method: ratioHinge(entityRatio, penalty), facts: { entityRatio } };
  }
  const recall = method === "recall-estimated"
    ? incomplete([devel]).recalls!(corpora)[0]
    : recallOfEach(marked.types, kept === "dictionary" ? TERMS_RECALL : error * kept);
  const facts = Object.fromEntries(marked.types.map((type) => [`recall of ${type}`, recall[type]]));
  return { corpora: [{ ...marked, recall }], method: METHODS.partial, facts };
}

const markingTitle = (kept: Arm["kept"]) => kept === "dictionary" ? kept : `${100 * kept}%`;

/** A line of `missing.csv`. A baseline gives two: as it was trained, and with its bias tuned. */
export function missingRows(records: readonly ScoredRecord<Arm>[]) {
  return records.flatMap(({ identity, settings: { trial: arm, seed }, facts, scores }) =>
    scores.map(({ name, score, counts }) => ({
      corpus: arm.corpus,
      kept_share: arm.kept === "dictionary" ? facts.markedRecall / 100 : arm.kept,
      method: name === "biased" ? `${arm.method}+bias` : arm.method,
      seed,
      ...scoreColumns(score),
      marking: markingTitle(arm.kept),
      recipe: recipeName(identity),
      counts: () => counts,
      documents: testDocumentsOf(arm.corpus),
    }))
  );
}

const TABLE = defineTable({
  name: "missing",
  rows: missingRows,
  columns: "all",
  pivot: {
    caption: (run) =>
      `Test scores on ${datasetTitle(run.corpus)}, ${run.recipe} recipe, by the mentions that ` +
      `training sees, with ${describeIntervals(run)}`,
    lines: {
      Marked: ({ marking }) => marking,
      Method: ({ method }) => TITLES[method as MissingMethod],
    },
    cells: {
      Seeds: seedCount,
      Precision: meanOf("precision"),
      Recall: meanOf("recall"),
      F1: meanOf("f1"),
      "Less full annotation": (line, grid) =>
        gapCell(line, where(grid, { marking: "100%", method: "concat" })),
      "F1, bias tuned": ([{ marking, method }], grid) =>
        meanAndSpread(where(grid, { marking, method: `${method}+bias` }).map(({ f1 }) => f1)),
    },
    order: ({ marking, method }) => [
      [...PLAN.keys()].map(markingTitle).indexOf(marking),
      Object.keys(TITLES).indexOf(method),
    ],
    shown: ({ method }) => method in TITLES,
  },
});

export const MISSING = defineArms({
  description: "JNLPBA with only some mentions marked",
  kind: "missing",
  seeds: 3,
  layout: withScores(Arm),
  arms(request) {
    const [corpus] = ownOrToy(["jnlpba"], request);
    return [...PLAN].flatMap(([kept, methods]) =>
      methods.map((method) => withPenalty({ corpus, kept, method }))
    );
  },
  current: withPenalty,
  title: ({ corpus, kept, method }) => `${corpus} ${kept} ${method}`,
  datasets: ({ corpus }) => [corpus],
  circumstances: ({ kept, method }) => ({ slowStart: method === "concat" && kept !== 1 }),
  async prepare(arm, seed) {
    const { train, types, ...rest } = await loadDataset(arm.corpus);
    const marked = mark(train, arm, seed);
    const [devel, test] = [rest.devel, rest.test].map((part): Corpus => typedCorpus(part, types));
    const { precision, recall } = scoreSentences(train, marked, types).micro;
    const learning = supervise(arm, typedCorpus(marked, types), devel);
    const facts = {
      ...learning.facts,
      marked: countEntities(learning.corpora, types),
      markedPrecision: precision,
      markedRecall: recall,
    };
    return {
      corpora: learning.corpora,
      method: learning.method,
      devel: [devel],
      tests: [test],
      score(tagger) {
        const plain = scoreOn("plain", tagger, test);
        if (!isBaseline(arm.method)) return { facts, scores: [plain] };
        const { bias } = tuneEntityBias(tagger, [devel]);
        return { facts: { ...facts, bias }, scores: [plain, scoreOn("biased", tagger, test)] };
      },
    };
  },
  tables: [TABLE],
});
