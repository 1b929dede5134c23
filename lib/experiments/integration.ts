/** One tagger from four corpora that were annotated apart, beside four taggers from one each. */
import { z } from "zod";
import type { Dataset } from "../corpus/parts.ts";
import {
  allSentences,
  type Corpus,
  countTokens,
  overlap,
  type Sentence,
  type Span,
  typedCorpus,
} from "../corpus/sentence.ts";
import { type DatasetName, loadDataset } from "../datasets/datasets.ts";
import { CountsBySentence, StoredCounts } from "../jobs/records.ts";
import { countTriples } from "../scoring/bootstrap.ts";
import { countMatches, scoreCounts, sumCounts } from "../scoring/f1.ts";
import type { Tagger } from "../tagger/tagger.ts";
import { bestSpans } from "../tagger/tagging.ts";
import { wordsOf } from "../tagger/vocabulary.ts";
import { ArmRecord, defineArms, ownOrToy } from "./arms.ts";
import { defineTable, meanAndSeeds } from "./table.ts";
import { packSpans } from "./table2/record.ts";
import { runColumns, scoreColumns } from "./tagger_job.ts";

/** `separate` is the ordinary CRF on one corpus, with that corpus's type alone. */
export const INTEGRATION_METHODS = ["separate", "concat", "partial"] as const;
type IntegrationMethod = typeof INTEGRATION_METHODS[number];

const IntegrationArm = z.object({
  collection: z.enum(["biomedical", "toy"]),
  method: z.enum(INTEGRATION_METHODS),
  /** What it learns from. Each corpus supervises one type. */
  corpora: z.array(z.object({ name: z.string(), type: z.string() })),
});
type IntegrationArm = z.infer<typeof IntegrationArm>;

const count = z.int().nonnegative();

/**
 * What the training corpus of a type did with a phrase, ignoring case. It `marked` the phrase as
 * an entity at least once; or else left it `unmarked` at least once; or else had it only as part of
 * an entity, or overlapping one (`nested`); or never met it (`absent`). The middle two point to
 * guidelines, and the last to domain.
 */
const PRECEDENTS = ["marked", "unmarked", "nested", "absent"] as const;
type Precedent = typeof PRECEDENTS[number];

/** One type of one test set. */
const TypeScores = z.object({
  type: z.string(),
  /** Whether this corpus's training and devel sets were shown without the type. */
  hidden: z.boolean(),
  counts: CountsBySentence,
  /** Each gold entity was found, found with other boundaries, given another type, or missed. */
  outcomes: z.object({ exact: count, boundary: count, otherType: count, missed: count }),
  precedents: z.record(z.enum(PRECEDENTS), StoredCounts),
});
type TypeScores = z.infer<typeof TypeScores>;

/** What a tagger made of one corpus's test set, whether or not it learnt from that corpus. */
const CorpusScores = z.object({
  corpus: z.string(),
  sentences: count,
  tokens: count,
  /** Tokens that are nowhere in this tagger's training text, ignoring case. */
  unseenTokens: count,
  /** Sentences that also stand in this tagger's training text, ignoring case and spaces. */
  seenSentences: count,
  /** Entities found, for each of the tagger's types. Most have no gold to be judged by. */
  predicted: z.record(z.string(), count),
  /** Sentence by sentence: start, end, and the type's place in `settings.corpora`, for each span. */
  spans: z.array(z.array(count)),
  /** The types that both the test set and the tagger have. */
  scored: z.array(TypeScores),
});
type CorpusScores = z.infer<typeof CorpusScores>;

/** It holds no corpus text or gold span. */
export const IntegrationRecord = ArmRecord.extend({
  settings: ArmRecord.shape.settings.extend(IntegrationArm.shape),
  /** In the order of `settings.corpora`. */
  training: z.array(z.object({ sentences: count, tokens: count, entities: count })),
  tests: z.array(CorpusScores),
});
export type IntegrationRecord = z.infer<typeof IntegrationRecord>;

const lowered = (tokens: readonly string[]) => tokens.map((token) => token.toLowerCase());

/** Looks phrases up in a training set that marks one type. */
export function precedentsIn(train: readonly Sentence[]): (phrase: readonly string[]) => Precedent {
  const places = Map.groupBy(
    train.flatMap(({ tokens, spans }) =>
      lowered(tokens).map((_, start, words) => ({ words, spans, start }))
    ),
    ({ words, start }) => words[start],
  );
  return (tokens) => {
    const phrase = lowered(tokens);
    let precedent: Precedent = "absent";
    for (const { words, spans, start } of places.get(phrase[0]) ?? []) {
      if (!phrase.every((word, i) => words[start + i] === word)) continue;
      const end = start + phrase.length;
      if (spans.some((span) => span.start === start && span.end === end)) return "marked";
      if (!spans.some((span) => overlap({ start, end }, span))) precedent = "unmarked";
      else if (precedent === "absent") precedent = "nested";
    }
    return precedent;
  };
}

function outcomeOf(gold: Span, predicted: readonly Span[]): keyof TypeScores["outcomes"] {
  if (countMatches([gold], predicted).correct > 0) return "exact";
  const touching = predicted.filter((span) => overlap(gold, span));
  if (touching.some(({ type }) => type === gold.type)) return "boundary";
  return touching.length > 0 ? "otherType" : "missed";
}

/**
 * Scores one type on a test set, and sorts its errors. `predicted` has entities of every type, and
 * `train` is the corpus that taught the tagger `type`.
 */
export function scoreType(
  type: string,
  test: readonly Sentence[],
  predicted: readonly (readonly Span[])[],
  train: readonly Sentence[],
): Omit<TypeScores, "hidden"> {
  const precedentOf = precedentsIn(train);
  const outcomes = { exact: 0, boundary: 0, otherType: 0, missed: 0 };
  const precedents = Object.fromEntries(
    PRECEDENTS.map((name) => [name, { correct: 0, predicted: 0, gold: 0 }]),
  ) as TypeScores["precedents"];
  test.forEach(({ tokens, spans }, s) => {
    const tally = ({ start, end }: Span) => precedents[precedentOf(tokens.slice(start, end))];
    for (const span of predicted[s]) if (span.type === type) tally(span).predicted++;
    for (const span of spans.filter((span) => span.type === type)) {
      const outcome = outcomeOf(span, predicted[s]);
      const counts = tally(span);
      outcomes[outcome]++;
      counts.gold++;
      if (outcome === "exact") counts.correct++;
    }
  });
  const ofType = predicted.map((spans) => spans.filter((span) => span.type === type));
  const counts = countTriples(typedCorpus(test, [type]).sentences, ofType);
  return { type, counts, outcomes, precedents };
}

export const INTEGRATION_TITLES: Record<IntegrationMethod, string> = {
  separate: "Separate",
  concat: "Concat",
  partial: "Partial",
};

/** A row for each tagger, test set and type that both have: a line of `integration.csv`. */
export function integrationRows(records: readonly IntegrationRecord[]) {
  return records.flatMap((record) =>
    record.tests.flatMap(({ corpus, scored }) =>
      scored.map((scored) => ({
        collection: record.settings.collection,
        method: record.settings.method,
        ...runColumns(record),
        test_corpus: corpus,
        entity_type: scored.type,
        /** `own` if this corpus taught the type, and `hidden` if another one did. */
        supervision: scored.hidden ? "hidden" : "own",
        ...scoreColumns(scoreCounts(sumCounts(Object.values(scored.precedents)))),
        scored,
        counts: () => scored.counts,
      }))
    )
  );
}

export const INTEGRATION_TABLE = defineTable({
  name: "integration",
  rows: integrationRows,
  columns: "all",
  pivot: {
    caption({ collection, recipe }) {
      const data = collection === "toy" ? "TOY corpora (generated)" : "biomedical corpora";
      return `Test F1 on four ${data}, ${recipe} recipe without subword vectors, ` +
        "as mean ± standard deviation (seeds)";
    },
    lines: {
      "Test set": ({ test_corpus }) => test_corpus,
      Type: ({ entity_type, scored }) =>
        entity_type + (scored.hidden ? " (hidden in training)" : ""),
    },
    cells: {
      Separate: meanAndSeeds("f1", { method: "separate" }),
      Concat: meanAndSeeds("f1", { method: "concat" }),
      Partial: meanAndSeeds("f1", { method: "partial" }),
    },
    order: ({ scored, test_corpus }) => [+scored.hidden, test_corpus],
  },
});

interface CollectionMember {
  readonly name: DatasetName;
  /** The one type that a tagger sees, in train and in devel. */
  readonly type: string;
  /** A type that its files mark too, and that only its test set is scored on. */
  readonly hidden?: string;
}

/** The toy collection has the real one's shape, and proves the pipeline in seconds. */
const COLLECTIONS: Record<IntegrationArm["collection"], CollectionMember[]> = {
  biomedical: [
    { name: "BC2GM", type: "GENE" },
    { name: "BC5CDR", type: "Chemical", hidden: "Disease" },
    { name: "NCBI-disease", type: "Disease" },
    { name: "linnaeus", type: "Species" },
  ],
  toy: [
    { name: "toy-1", type: "protein" },
    { name: "toy-2", type: "DNA", hidden: "cell_type" },
    { name: "toy-3", type: "cell_type" },
    { name: "toy-4", type: "cell_line" },
  ],
};

/** A member's files, with its hidden type still marked in all three. */
type MemberData = CollectionMember & Omit<Dataset, "name">;

export function loadCollection(name: IntegrationArm["collection"]): Promise<MemberData[]> {
  return Array.fromAsync(
    COLLECTIONS[name],
    async (member) => ({ ...await loadDataset(member.name), ...member }),
  );
}

function testOn(member: MemberData, tagger: Tagger, corpora: readonly Corpus[]): CorpusScores {
  const { name, test, hidden } = member;
  const tokens = test.map(({ tokens }) => tokens);
  const predicted = bestSpans(tagger, tokens);
  const all = predicted.flat();
  const train = allSentences(corpora);
  const seen = wordsOf(train);
  const letters = ({ tokens }: Sentence) => tokens.join("").toLowerCase();
  const seenTexts = new Set(train.map(letters));
  return {
    corpus: name,
    sentences: test.length,
    tokens: countTokens(test),
    unseenTokens: tokens.flat().filter((token) => !seen.has(token.toLowerCase())).length,
    seenSentences: test.filter((sentence) => seenTexts.has(letters(sentence))).length,
    predicted: Object.fromEntries(
      tagger.types.map((type) => [type, all.filter((span) => span.type === type).length]),
    ),
    spans: predicted.map((spans) => packSpans(spans, tagger.types)),
    scored: corpora.flatMap(({ types: [type], sentences }) =>
      member.types.includes(type)
        ? [{ ...scoreType(type, test, predicted, sentences), hidden: type === hidden }]
        : []
    ),
  };
}

export const INTEGRATION = defineArms<IntegrationArm, IntegrationRecord>({
  description: "one tagger from BC2GM, BC5CDR, NCBI-disease and linnaeus",
  kind: "integration",
  layout: {
    record: IntegrationRecord,
    settingsOf: (arm) => arm,
    armOf: (settings) => IntegrationArm.parse(settings),
    sentencesOf: ({ training }) => training.reduce((sum, { sentences }) => sum + sentences, 0),
  },
  arms(request) {
    const [collection] = ownOrToy(["biomedical"], request);
    const corpora = COLLECTIONS[collection].map(({ name, type }) => ({ name, type }));
    return [
      { collection, method: "partial", corpora },
      { collection, method: "concat", corpora },
      ...corpora.map((one): IntegrationArm => ({ collection, method: "separate", corpora: [one] })),
    ];
  },
  title: ({ collection, method, corpora }) =>
    `${method === "separate" ? corpora[0].name : collection} ${method}`,
  // Every tagger meets every test set.
  datasets: ({ collection }) => COLLECTIONS[collection].map(({ name }) => name),
  circumstances: ({ method }) => ({ subwords: false, slowStart: method === "concat" }),
  async prepare(arm) {
    const members = await loadCollection(arm.collection);
    const shown = (part: "train" | "devel") =>
      arm.corpora.map(({ name, type }) =>
        typedCorpus(members.find((member) => member.name === name)![part], [type])
      );
    const corpora = shown("train");
    return {
      corpora,
      devel: shown("devel"),
      tests: members.map(({ test, types }) => ({ types, sentences: test })),
      method: arm.method === "partial" ? "partial" : "concat",
      score: (tagger) => ({
        training: corpora.map(({ sentences }) => ({
          sentences: sentences.length,
          tokens: countTokens(sentences),
          entities: sentences.flatMap(({ spans }) => spans).length,
        })),
        tests: members.map((member) => testOn(member, tagger, corpora)),
      }),
    };
  },
  tables: [INTEGRATION_TABLE],
});
