/** From the integration's records to its tables. */
import { type Counts, type Score, scoreCounts, sumCounts } from "../../scoring/f1.ts";
import { asMarkdown, type Grid, meanAndSpread, sortedCsv, tableFiles } from "../grid.ts";
import {
  INTEGRATION_METHODS,
  type IntegrationMethod,
  type IntegrationRecord,
  type Scored,
} from "./record.ts";

export const INTEGRATION_TITLES: Record<IntegrationMethod, string> = {
  separate: "Separate",
  concat: "Concat",
  partial: "Partial",
};

/** One type of one test set under one tagger: a line of `integration.csv`. */
export interface IntegrationRow extends Score {
  collection: string;
  method: IntegrationMethod;
  recipe: string;
  seed: number;
  test_corpus: string;
  entity_type: string;
  /** `own` if this corpus taught the type, `hidden` if another one did. */
  supervision: "own" | "hidden";
  /** The details behind the score, which the CSV leaves out. */
  scored: Scored;
}

function sentenceCounts({ counts }: Scored): Counts[] {
  return counts.map(([correct, predicted, gold]) => ({ correct, predicted, gold }));
}

export function integrationRows(records: readonly IntegrationRecord[]): IntegrationRow[] {
  return records.flatMap(({ settings: { collection, method, recipe, seed }, tests }) =>
    tests.flatMap(({ corpus, scored }) =>
      scored.map((scored): IntegrationRow => ({
        ...{ collection, method, recipe: recipe.name, seed, test_corpus: corpus, scored },
        entity_type: scored.type,
        supervision: scored.hidden ? "hidden" : "own",
        ...scoreCounts(sumCounts(sentenceCounts(scored))),
      }))
    )
  );
}

/** For each collection and recipe, a line a test set and type. */
export function integrationGrids(records: readonly IntegrationRecord[]): Grid[] {
  const blocks = Map.groupBy(integrationRows(records), (row) => `${row.collection} ${row.recipe}`);
  return [...blocks.values()].map((rows) => {
    const lines = Map.groupBy(
      rows,
      (row) => [row.supervision === "hidden", row.test_corpus, row.entity_type].join(),
    );
    const title = rows[0].collection === "toy" ? "TOY corpora (generated)" : "biomedical corpora";
    return {
      caption: `Test F1 on four ${title}, ${
        rows[0].recipe
      } recipe, as mean ± standard deviation (seeds)`,
      header: ["Test set", "Type", ...Object.values(INTEGRATION_TITLES)],
      rows: [...lines.keys()].sort().map((key) => {
        const line = lines.get(key)!, { test_corpus, entity_type, supervision } = line[0];
        return [
          test_corpus,
          supervision === "hidden" ? `${entity_type} (hidden in training)` : entity_type,
          ...INTEGRATION_METHODS.map((method) => {
            const scores = line.filter((row) => row.method === method).map(({ f1 }) => f1);
            return scores.length > 0 ? `${meanAndSpread(scores)} (${scores.length})` : "";
          }),
        ];
      }),
      textColumns: 2,
    };
  });
}

export function formatIntegration(records: readonly IntegrationRecord[]): string {
  return integrationGrids(records).map(asMarkdown).join("\n");
}

export function integrationFiles(records: readonly IntegrationRecord[]): Record<string, string> {
  const run = ["collection", "method", "recipe", "seed", "test_corpus", "entity_type"] as const;
  const csv = sortedCsv(integrationRows(records), [
    ...run,
    "supervision",
    "precision",
    "recall",
    "f1",
  ]);
  return tableFiles("integration", csv, integrationGrids(records));
}
