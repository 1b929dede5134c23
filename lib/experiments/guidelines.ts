/** Differing guidelines: two corpora that mark one type by different rules. */
import { z } from "zod";
import { SHRINKAGE } from "../training/recipes.ts";
import { defineArms, ownOrToy, type ScoredRecord, scoreOn, withScores } from "./arms.ts";
import { gapCell, testDocumentsOf } from "./gaps.ts";
import { loadMembers, type Member, merged, removedFrom } from "./members.ts";
import { defineTable, meanOf, where } from "./table.ts";
import { runColumns, scoreColumns } from "./tagger_job.ts";

const PAIRS: Record<"disease" | "gene" | "toy", Member[]> = {
  disease: [
    { name: "BC5CDR", types: { Disease: "Disease" } },
    { name: "NCBI-disease", types: { Disease: "Disease" } },
  ],
  gene: [
    { name: "BC2GM", types: { GENE: "Gene" } },
    { name: "jnlpba", types: { protein: "Gene" } },
  ],
  toy: [{ name: "toy-1", types: { protein: "gene" } }, { name: "toy-2", types: { DNA: "gene" } }],
};

const Arm = z.object({
  pair: z.enum(["disease", "gene", "toy"]),
  method: z.enum(["separate", "merged", "guidelines"]),
  /** Which of the two a separate tagger learns from. */
  member: z.int().optional(),
});
type Arm = z.infer<typeof Arm>;

const CONSENSUS = " by consensus";

/**
 * A line of `guidelines.csv`. Besides the three methods, `consensus` is the guidelines' tagger with
 * no offset, and `other` is the separate tagger of the other corpus.
 */
export function guidelineRows(records: readonly ScoredRecord<Arm>[]) {
  return records.flatMap((record) =>
    record.scores.map(({ name, score, counts }) => {
      const { pair, member, method } = record.settings.trial;
      const test_corpus = name.replace(CONSENSUS, "");
      const tagger = member !== undefined && PAIRS[pair][member].name !== name ? "other" : method;
      return {
        pair,
        test_corpus,
        method: name.endsWith(CONSENSUS) ? "consensus" : tagger,
        ...runColumns(record),
        ...scoreColumns(score),
        counts: () => counts,
        documents: testDocumentsOf(test_corpus),
      };
    })
  );
}
type GuidelineRow = ReturnType<typeof guidelineRows>[number];

const leadOver = (method: string) => (line: GuidelineRow[]) =>
  gapCell(where(line, { method: "guidelines" }), where(line, { method }));

const TABLE = defineTable({
  name: "guidelines",
  rows: guidelineRows,
  columns: "all",
  pivot: {
    caption({ pair, recipe }) {
      const data = pair === "toy" ? "TOY corpora (generated)" : "corpora that share a type";
      return `Test F1 on ${data}, ${recipe} recipe without subword vectors, and the lead of ` +
        "Guidelines, with 95% intervals over seeds and test sentences (documents for JNLPBA)";
    },
    lines: { "Test set": ({ test_corpus, pair }) => `${test_corpus}: ${pair}` },
    cells: {
      Seeds(line) {
        const methods = Map.groupBy(line, ({ method }) => method).values();
        return `${Math.min(...methods.map(({ length }) => length))}`;
      },
      "The other's tagger": meanOf("f1", { method: "other" }),
      Separate: meanOf("f1", { method: "separate" }),
      Merged: meanOf("f1", { method: "merged" }),
      Consensus: meanOf("f1", { method: "consensus" }),
      Guidelines: meanOf("f1", { method: "guidelines" }),
      "Over Separate": leadOver("separate"),
      "Over Merged": leadOver("merged"),
    },
    order: ({ pair, test_corpus }) => [pair, test_corpus],
  },
});

export const GUIDELINES = defineArms({
  description: "corpora that mark one type by different rules",
  kind: "guidelines",
  seeds: 3,
  layout: withScores(Arm),
  arms(request) {
    return ownOrToy(["disease", "gene"], request).flatMap((pair): Arm[] => [
      { pair, method: "guidelines" },
      { pair, method: "merged" },
      ...[0, 1].map((member) => ({ pair, method: "separate" as const, member })),
    ]);
  },
  title: ({ pair, method, member }) => [pair, method, PAIRS[pair][member!]?.name].join(" ").trim(),
  datasets: ({ pair }) => PAIRS[pair].map(({ name }) => name),
  circumstances: ({ method }) => ({
    subwords: false,
    shrinkage: method === "guidelines" ? SHRINKAGE : undefined,
  }),
  async prepare({ pair, method, member }) {
    const both = await loadMembers(PAIRS[pair]);
    const taught = member === undefined ? both : [both[member]];
    return {
      corpora: taught.map(({ train }) => method === "guidelines" ? train : merged(train)),
      devel: taught.map(({ devel }) => devel),
      tests: both.map(({ test }) => test),
      score: (tagger) => ({
        facts: removedFrom(both),
        scores: both.flatMap(({ name, test }) => [
          scoreOn(name, tagger, test),
          ...method === "guidelines" ? [scoreOn(name + CONSENSUS, tagger, merged(test))] : [],
        ]),
      }),
    };
  },
  tables: [TABLE],
});
