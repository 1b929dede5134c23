/**
 * False alarms of the types that a text's corpus does not mark. Under Partial, nothing asks for `O`
 * in place of such a type, unless a corpus that marks it has similar text. Two remedies are tried: a
 * small recall, and the `guarded` method. Every score is on devel, since this chose `train`'s default.
 */
import { z } from "zod";
import { seededRandom } from "../base/random.ts";
import {
  allSentences,
  allTypes,
  type Corpus,
  overlap,
  type Span,
  typedCorpus,
} from "../corpus/sentence.ts";
import { recallOfEach } from "../crf/methods/recall.ts";
import { loadDataset } from "../datasets/datasets.ts";
import { scoreEntities } from "../scoring/f1.ts";
import { isBarePunctuation } from "../scoring/punctuation.ts";
import type { Tagger } from "../tagger/tagger.ts";
import { bestSpans } from "../tagger/tagging.ts";
import { guarded } from "../training/method.ts";
import { defineArms, type ScoredRecord, withScores } from "./arms.ts";
import { loadMembers, type Member, merged } from "./members.ts";
import { defineTable, meanAndSeeds } from "./table.ts";
import { runColumns, scoreColumns } from "./tagger_job.ts";

/** One type each. BC5CDR's diseases are hidden, so that its devel set can judge an unmarked type. */
const TAUGHT: Member[] = [
  { name: "BC2GM", types: { GENE: "Gene" } },
  { name: "BC5CDR", types: { Chemical: "Chemical" } },
  { name: "NCBI-disease", types: { Disease: "Disease" } },
  { name: "linnaeus", types: { Species: "Species" } },
];

/** Text of which the tagger learns nothing. */
const CRAFT: Member = {
  name: "CRAFT",
  types: { GGP: "Gene", CHEBI: "Chemical", Taxon: "Species" },
};

/** Each seed draws this many sentences of each corpus, to train on and to choose an epoch. */
const TRAIN_SENTENCES = 1200;
const DEVEL_SENTENCES = 250;

const Arm = z.object({
  /** The corpora, which are those of `TAUGHT`. */
  data: z.literal("four"),
  /** Of each type that a corpus does not annotate. 0 is Partial. */
  recall: z.number(),
  guarded: z.literal(true).optional(),
});
type Arm = z.infer<typeof Arm>;

const REMEDIES = [
  { recall: 0 },
  { recall: 0.01 },
  { recall: 0.05 },
  { recall: 0, guarded: true },
] as const;

const remedyOf = ({ recall, guarded }: Pick<Arm, "recall" | "guarded">) =>
  guarded ? "guarded" : recall > 0 ? `recall ${recall}` : "partial";

function sampleOf(corpus: Corpus, size: number, seed: number): Corpus {
  const sentences = seededRandom(seed, "false alarms").shuffled(corpus.sentences).slice(0, size);
  return { ...corpus, sentences };
}

/** Each corpus, with this recall of every type that only the others annotate. */
function withUnmarkedRecall(corpora: readonly Corpus[], recall: number): Corpus[] {
  return corpora.map((corpus) => {
    const unmarked = allTypes(corpora).filter((type) => !corpus.types.includes(type));
    return { ...corpus, recall: recallOfEach(unmarked, recall) };
  });
}

/**
 * The score on the sets' own types, and two counts: `alarms` are the entities of those types that
 * touch no marked one of their type, and `punctuation` are those of any type with no letter or digit.
 */
export function judgeFalseAlarms(sets: readonly Corpus[], found: readonly (readonly Span[][])[]) {
  const gold = allSentences(sets);
  const predicted = sets.flatMap(({ types }, c) =>
    found[c].map((spans) => spans.filter(({ type }) => types.includes(type)))
  );
  const alarms =
    predicted.flatMap((spans, s) =>
      spans.filter((span) =>
        !gold[s].spans.some((mark) => mark.type === span.type && overlap(span, mark))
      )
    ).length;
  const punctuation =
    found.flat().flatMap((spans, s) =>
      spans.filter(({ start, end }) => isBarePunctuation(gold[s].tokens.slice(start, end).join("")))
    ).length;
  return {
    ...scoreEntities(gold.map(({ spans }) => spans), predicted, allTypes(sets)),
    alarms,
    punctuation,
  };
}

function scoreAll(tagger: Tagger, judges: Record<string, Corpus[]>) {
  const judged = Object.entries(judges).map(([name, sets]) => {
    const found = sets.map(({ sentences }) =>
      bestSpans(tagger, sentences.map(({ tokens }) => tokens))
    );
    return { name, ...judgeFalseAlarms(sets, found) };
  });
  return {
    facts: Object.fromEntries(judged.flatMap(({ name, alarms, punctuation }) => [
      [`false alarms in ${name}`, alarms],
      [`punctuation in ${name}`, punctuation],
    ])),
    // No interval is drawn, so the counts of each sentence are not kept.
    scores: judged.flatMap(({ name, micro, types }) => [
      { name, score: micro, counts: [] },
      ...Object.entries(types)
        .map(([type, score]) => ({ name: `${name}: ${type}`, score, counts: [] })),
    ]),
  };
}

/** A row for each run and each group of devel sets: a key of `SETS`. */
const falseAlarmRows = (records: readonly ScoredRecord<Arm>[]) =>
  records.flatMap((record) =>
    record.scores.filter(({ name }) => !name.includes(":")).map(({ name, score }) => ({
      method: remedyOf(record.settings.trial),
      devel_set: name,
      ...runColumns(record),
      ...scoreColumns(score),
      false_alarms: record.facts[`false alarms in ${name}`],
      punctuation: record.facts[`punctuation in ${name}`],
    }))
  );
type FalseAlarmRow = ReturnType<typeof falseAlarmRows>[number];

/** Seed by seed, since a count may be nothing in one run and hundreds in the next. */
const eachSeed = (column: "false_alarms" | "punctuation") => (line: FalseAlarmRow[]) =>
  line.map((row) => row[column]).join(", ");

/**
 * The groups of whole devel sets. The last two have types that the tagger never saw marked in such
 * text.
 */
const SETS: Record<string, string> = {
  own: "Each corpus's own type",
  hidden: "BC5CDR's hidden diseases",
  CRAFT: "CRAFT, never trained on",
};

const TABLE = defineTable({
  name: "false-alarms",
  rows: falseAlarmRows,
  columns: "all",
  pivot: {
    caption: ({ recipe }) =>
      `Devel scores after training on ${TRAIN_SENTENCES} sentences of each corpus, ${recipe} recipe; counts are seed by seed`,
    lines: { "Devel sets": ({ devel_set }) => SETS[devel_set], Method: ({ method }) => method },
    cells: {
      "F1 (seeds)": meanAndSeeds("f1"),
      "False alarms": eachSeed("false_alarms"),
      Punctuation: eachSeed("punctuation"),
    },
    order: (
      { devel_set, method, seed },
    ) => [Object.keys(SETS).indexOf(devel_set), REMEDIES.map(remedyOf).indexOf(method), seed],
  },
});

export const FALSE_ALARMS = defineArms({
  description: "entities of the types that a corpus does not mark, on devel sets",
  kind: "alarms",
  layout: withScores(Arm),
  refuses: { flags: ["--corpus", "--train"], reason: "has corpora of its own" },
  arms: () => REMEDIES.map((remedy): Arm => ({ data: "four", ...remedy })),
  title: (arm) => `${arm.data} ${remedyOf(arm)}`,
  datasets: () => [...TAUGHT, CRAFT].map(({ name }) => name),
  async prepare(arm, seed) {
    const members = await loadMembers([...TAUGHT, CRAFT]);
    const craft = members.pop()!;
    const samples = members.map(({ train }) => sampleOf(merged(train), TRAIN_SENTENCES, seed));
    const judges = {
      own: members.map(({ devel }) => merged(devel)),
      hidden: [typedCorpus((await loadDataset("BC5CDR")).devel, ["Disease"])],
      CRAFT: [merged(craft.devel)],
    };
    return {
      corpora: arm.recall > 0 ? withUnmarkedRecall(samples, arm.recall) : samples,
      devel: judges.own.map((corpus) => sampleOf(corpus, DEVEL_SENTENCES, seed)),
      tests: Object.values(judges).flat(),
      method: arm.guarded ? guarded(samples) : "partial",
      score: (tagger) => scoreAll(tagger, judges),
    };
  },
  tables: [TABLE],
});
