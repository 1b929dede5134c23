/** From the integration's records to its tables. */
import { markdownTable } from "markdown-table";
import { type Counts, type Score, scoreCounts, sumCounts } from "../../scoring/f1.ts";
import { sortedCsv } from "../csv.ts";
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

export function integrationCsv(records: readonly IntegrationRecord[]): string {
  return sortedCsv(integrationRows(records), [
    "collection",
    "method",
    "recipe",
    "seed",
    "test_corpus",
    "entity_type",
    "supervision",
    "precision",
    "recall",
    "f1",
  ]);
}

/** The runs of one collection and recipe: a line a test set, type and seed. */
export function formatIntegration(records: readonly IntegrationRecord[]): string {
  const rows = integrationRows(records);
  if (rows.length === 0) return "";
  const lines = Map.groupBy(
    rows,
    (row) => [row.supervision === "hidden", row.test_corpus, row.entity_type, row.seed].join(),
  );
  const body = [...lines.keys()].sort().map((key) => {
    const line = lines.get(key)!, { test_corpus, entity_type, supervision, seed } = line[0];
    return [
      test_corpus,
      supervision === "hidden" ? `${entity_type} (hidden in training)` : entity_type,
      `${seed}`,
      ...INTEGRATION_METHODS.map((method) =>
        line.find((row) => row.method === method)?.f1.toFixed(2) ?? ""
      ),
    ];
  });
  const header = ["Test set", "Type", "Seed", ...Object.values(INTEGRATION_TITLES)];
  const table = markdownTable([header, ...body], { align: [..."llrrrr"] });
  const { collection, recipe } = rows[0];
  const title = collection === "toy" ? "TOY corpora (generated)" : "biomedical corpora";
  return `Test F1 on four ${title}, ${recipe} recipe:\n\n${table}\n`;
}
