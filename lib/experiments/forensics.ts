/** What would give the published gaps? One change at a time, on the split of all the types. */
import { datasetTitle, isDatasetName } from "../datasets/datasets.ts";
import { NONE, recipeName } from "../jobs/identity.ts";
import { describeIntervals, gapCell } from "./gaps.ts";
import { defineTable, meanOf, seedCount, where } from "./table.ts";
import { METHOD_TITLES, type Table2Method } from "./table2/data.ts";
import { onSplits } from "./table2/experiments.ts";
import type { Table2Record } from "./table2/record.ts";
import { paperCell, type RunRow, runRows } from "./table2/tables.ts";

/** The variant that changes nothing: Table 2's own run, on folds of random sentences. */
export const PLAIN = "sentences";

/** Each method's variants, which `table2/plan.ts` defines. */
const TRIED: [Table2Method, string[]][] = [
  ["standard-small", [PLAIN, "abstracts", "first", "last", "no-subwords"]],
  ["partial", [PLAIN, "abstracts", "no-subwords"]],
  ["propagate", [PLAIN, "weak-teachers"]],
  ["concat", [PLAIN, "50-epochs"]],
];

export const CHANGES: Record<string, string> = {
  [PLAIN]: "none: random sentences",
  abstracts: "random whole abstracts",
  first: "the first S sentences",
  last: "the last S sentences",
  "no-subwords": "no subword vectors",
  "weak-teachers": "teachers of one epoch",
  "50-epochs": "50 epochs, not 15",
};

/**
 * The runs of one corpus and recipe, since the table has no column for those: of the first that has
 * runs on blocks of the file, which only this experiment makes, JNLPBA and `fast` before others.
 */
export function forensicsRows(records: readonly Table2Record[]): RunRow[] {
  const setting = ({ corpus, types, share, record: { identity } }: RunRow) =>
    JSON.stringify([corpus, types, share, recipeName({ ...identity, variant: undefined })]);
  const all = runRows(records).map((run) =>
    run.variant === NONE ? { ...run, variant: PLAIN } : run
  );
  const sampled = all.filter(({ variant, record }) => variant in CHANGES && record.settings.sample);
  const settings = sampled.map(setting).sort();
  const chosen = settings.find((name) => name.startsWith('["jnlpba"')) ?? settings[0];
  const seeds = new Set(sampled.filter((run) => setting(run) === chosen).map(({ seed }) => seed));
  const runs = all.filter((run) => setting(run) === chosen && seeds.has(run.seed));
  return TRIED.flatMap(([method, variants]) =>
    variants.flatMap((variant) => where(runs, { method, variant }))
  );
}

/** Like with like: Partial under the same change, where that has been tried. */
export function partialUnder(variant: string, rows: readonly RunRow[]): RunRow[] {
  const changed = where(rows, { method: "partial", variant });
  return changed.length > 0 ? changed : where(rows, { method: "partial", variant: PLAIN });
}

const TABLE = defineTable({
  name: "forensics",
  rows: forensicsRows,
  columns: ["variant", "method", "seed", "f1"],
  pivot: {
    caption: (run) =>
      `Test micro F1 on ${datasetTitle(run.corpus)} under one change at a time, with ` +
      describeIntervals(run),
    lines: {
      Method: ({ method }) => METHOD_TITLES[method],
      Change: ({ variant }) => CHANGES[variant],
    },
    cells: {
      Seeds: seedCount,
      F1: meanOf("f1"),
      "The change's effect": (line, grid) =>
        gapCell(line, where(grid, { method: line[0].method, variant: PLAIN })),
      "Partial's lead": (line, grid) => gapCell(partialUnder(line[0].variant, grid), line),
      "The paper": paperCell,
    },
  },
});

export const FORENSICS = onSplits({
  description: "what would give the paper's gaps: one change at a time",
  seeds: 3,
  runs({ dataset: { name, types, train } }) {
    const hasAbstracts = isDatasetName(name) ||
      new Set(train.map((s) => s.document)).size >= types.length;
    return TRIED.flatMap(([method, variants]) =>
      variants.filter((variant) => hasAbstracts || variant !== "abstracts")
        .map((variant) => ({ method, variant: variant === PLAIN ? undefined : variant }))
    );
  },
  tables: [TABLE],
  remark: "A change that gives the paper's number is a possible explanation, and no proof of " +
    "what its authors did.",
});
