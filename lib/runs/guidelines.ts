/** Differing guidelines: two corpora that mark one type by different rules. */
import { z } from "zod";
import { METHODS } from "../methods/mod.ts";
import { FOLD_SENTENCES, resolveRecipe, SHRINKAGE } from "../training/recipes.ts";
import { formatGap, pairedGap } from "./gaps.ts";
import { asMarkdown, type Grid, meanAndSpread, sortedCsv, tableFiles } from "./grid.ts";
import { loadMembers, type Member, merged } from "./members.ts";
import { defineTrials, ownOrToy, scoreOn, type TrialRecord } from "./trials.ts";

export const PAIRS: Record<"disease" | "gene" | "toy", Member[]> = {
  disease: [
    { name: "BC5CDR", types: { Disease: "Disease" } },
    { name: "NCBI-disease", types: { Disease: "Disease" } },
  ],
  gene: [{ name: "BC2GM", types: { GENE: "Gene" } }, {
    name: "jnlpba",
    types: { protein: "Gene" },
  }],
  toy: [{ name: "toy-1", types: { protein: "gene" } }, { name: "toy-2", types: { DNA: "gene" } }],
};

const Trial = z.object({
  pair: z.enum(["disease", "gene", "toy"]),
  method: z.enum(["separate", "merged", "guidelines"]),
  /** Which of the two a separate tagger learns from. */
  member: z.int().optional(),
});
type Trial = z.infer<typeof Trial>;

const CONSENSUS = " by consensus";

/**
 * A line of `guidelines.csv`. Besides the three methods, `consensus` is the guidelines' tagger with
 * no offset, and `other` is the separate tagger of the other corpus.
 */
export function guidelineRows(records: readonly TrialRecord<Trial>[]) {
  return records.flatMap((
    { settings: { trial: { pair, method, member }, recipe, seed }, scores },
  ) =>
    scores.map(({ name, score: { precision, recall, f1 }, counts }) => ({
      pair,
      test_corpus: name.replace(CONSENSUS, ""),
      method: name.endsWith(CONSENSUS)
        ? "consensus"
        : member !== undefined && PAIRS[pair][member].name !== name
        ? "other"
        : method,
      ...{ recipe: recipe.name, seed, precision, recall, f1, counts },
    }))
  );
}

const TITLES = {
  other: "The other's tagger",
  separate: "Separate",
  merged: "Merged",
  consensus: "Consensus",
  guidelines: "Guidelines",
};

function guidelineGrids(records: readonly TrialRecord<Trial>[]): Grid[] {
  const blocks = Map.groupBy(
    guidelineRows(records),
    ({ pair, recipe }) => `${pair === "toy"} ${recipe}`,
  );
  return [...blocks.values()].map((rows) => ({
    caption: `Test F1 on ${
      rows[0].pair === "toy" ? "TOY corpora (generated)" : "corpora that share a type"
    }, ${rows[0].recipe} recipe, and the lead of Guidelines`,
    header: ["Test set", "Seeds", ...Object.values(TITLES), "Over Separate", "Over Merged"],
    rows: [...Map.groupBy(rows, (row) => `${row.test_corpus}: ${row.pair}`)].map(([name, own]) => {
      const of = (method: string) => own.filter((row) => row.method === method);
      return [
        name,
        `${Math.min(...Object.keys(TITLES).map((method) => of(method).length))}`,
        ...Object.keys(TITLES).map((method) => meanAndSpread(of(method).map(({ f1 }) => f1))),
        ...["separate", "merged"].map((rival) => formatGap(pairedGap(of("guidelines"), of(rival)))),
      ];
    }).sort(),
    textColumns: 1,
  }));
}

export const GUIDELINES = defineTrials<Trial>({
  description: "corpora that mark one type by different rules (3 seeds by default)",
  kind: "guidelines",
  resultsVersion: 1,
  seeds: 3,
  trial: Trial,
  trials(request) {
    return ownOrToy("guidelines", ["disease", "gene"], request).flatMap((pair): Trial[] => [
      { pair, method: "guidelines" },
      { pair, method: "merged" },
      ...[0, 1].map((member) => ({ pair, method: "separate" as const, member })),
    ]);
  },
  title: ({ pair, method, member }) => [pair, method, PAIRS[pair][member!]?.name].join(" ").trim(),
  datasets: ({ pair }) => PAIRS[pair].map(({ name }) => name),
  recipe: ({ method }, base, sentences) => ({
    ...resolveRecipe(base, { sentences, oneFold: sentences <= FOLD_SENTENCES }),
    ...method === "guidelines" && { shrinkage: SHRINKAGE },
  }),
  async prepare({ pair, method, member }) {
    const both = await loadMembers(PAIRS[pair]),
      taught = member === undefined ? both : [both[member]];
    return {
      corpora: taught.map(({ train }) => method === "guidelines" ? train : merged(train)),
      devel: taught.map(({ devel }) => devel),
      tests: both.map(({ test }) => test),
      method: METHODS.partial,
      score: (tagger) => ({
        facts: Object.fromEntries(
          both.map(({ name, removed }) => [`removed from ${name}`, removed]),
        ),
        scores: both.flatMap(({ name, test }) => [
          scoreOn(name, tagger, test),
          ...method === "guidelines" ? [scoreOn(name + CONSENSUS, tagger, merged(test))] : [],
        ]),
      }),
    };
  },
  tables(records) {
    const columns = [
      "pair",
      "test_corpus",
      "method",
      "recipe",
      "seed",
      "precision",
      "recall",
      "f1",
    ] as const;
    return tableFiles(
      "guidelines",
      sortedCsv(guidelineRows(records), columns),
      guidelineGrids(records),
    );
  },
  summary: (records) => guidelineGrids(records).map(asMarkdown).join("\n"),
});
