/** The experiments on simulated splits of a fully typed corpus. */
import { UserError } from "../../base/errors.ts";
import type { Dataset } from "../../corpus/parts.ts";
import { datasetTitle, loadDataset } from "../../datasets/datasets.ts";
import { CorpusUnavailable, NoNetwork } from "../../datasets/fetch.ts";
import { encoderAndRecipe, NONE } from "../../jobs/identity.ts";
import type { RecipeName } from "../../training/recipes.ts";
import type { Experiment, Request } from "../experiment.ts";
import { describeIntervals, gapCell } from "../gaps.ts";
import { defineTable, meanOf, type Pivot, seedCount, where } from "../table.ts";
import { chooseVectors } from "../tagger_job.ts";
import { METHOD_TITLES, PUBLISHED_METHODS } from "./data.ts";
import { ABLATIONS, currentJob, planRuns, type Run, type Setup, table2Runs } from "./plan.ts";
import { Table2Record } from "./record.ts";
import { runTable2Job } from "./run.ts";
import {
  paperCell,
  RUN_COLUMNS,
  type RunRow,
  runRows,
  SCORE_COLUMNS,
  type ScoreRow,
  scoreRows,
  TABLE2_TABLE,
  table2Order,
  table2Rows,
} from "./tables.ts";

/** JNLPBA, or the toy corpus on a machine with no network, if the user did not ask for it by name. */
export async function chooseDataset(
  { corpus, warn }: Pick<Request, "corpus" | "warn">,
): Promise<Dataset> {
  if (typeof corpus === "object") return corpus;
  try {
    return await loadDataset(corpus ?? "jnlpba");
  } catch (error) {
    if (corpus || !(error instanceof CorpusUnavailable)) throw error;
    if (!(error instanceof NoNetwork)) {
      throw new CorpusUnavailable(`${error.message}. Or try a generated corpus with --corpus toy`);
    }
    warn(
      "JNLPBA is not available, so this run uses the TOY corpus, whose scores say nothing about " +
        `the paper.\n${error.message}`,
    );
    return await loadDataset("toy");
  }
}

/** All of a seed's setup but the seed. */
export async function prepareSplits(
  request: Request,
  recipe: RecipeName,
): Promise<Omit<Setup, "seed">> {
  const dataset = await chooseDataset(request);
  const vectors = await chooseVectors(request.vectors, dataset.train);
  request.encoder?.willRead([...dataset.train, ...dataset.devel, ...dataset.test]);
  return { dataset, vectors, encoder: request.encoder?.id, recipe: request.recipe ?? recipe };
}

interface SplitsDeclaration
  extends
    Pick<Experiment<Table2Record>, "description" | "seeds" | "needsEncoder">,
    Partial<Pick<Experiment<Table2Record>, "tables" | "remark">> {
  /** Without `--recipe`. Default: `fast`. */
  recipe?(request: Request): RecipeName;
  runs(setup: Setup, request: Request): Run[];
}

/** An experiment whose runs are rows of Table 2, or variants of them. */
export function onSplits({ recipe, runs, ...rest }: SplitsDeclaration): Experiment<Table2Record> {
  return {
    kind: "table2",
    record: Table2Record,
    async plan(request) {
      const setup = await prepareSplits(request, recipe?.(request) ?? "fast");
      const wanted = ({ method }: Run) => request.methods?.includes(method) ?? true;
      if (!runs({ ...setup, seed: 1 }, request).some(wanted)) {
        throw new UserError(`This experiment has no row of ${request.methods!.join(" or ")}`);
      }
      return (seed) =>
        planRuns({ ...setup, seed }, runs({ ...setup, seed }, request).filter(wanted));
    },
    run: runTable2Job,
    current: currentJob,
    tables: [TABLE2_TABLE],
    ...rest,
  };
}

const rows = (...methods: Run["method"][]) => () => methods.map((method) => ({ method }));

export const TABLE2 = onSplits({
  description: "Table 2 of Zhi et al.",
  recipe: ({ full }) => full ? "fast" : "quick",
  runs: (setup, { full, methods }) => table2Runs(setup, full, methods && true),
});

export const APPENDIX = onSplits({
  description: "four rows of the 5-split on the paper's own recipe",
  recipe: () => "paper",
  runs: rows("partial", "standard-all", "concat", "standard-small"),
});

export const STRONG = onSplits({
  description: "Partial and both Standards of the 5-split on our own strong recipe",
  recipe: () => "strong",
  runs: rows("partial", "standard-small", "standard-all"),
});

/** A line for each configuration, for the experiments that the paper has no table for. */
function byConfiguration(caption: string): Pivot<ScoreRow> {
  return {
    caption: () => caption,
    lines: {
      Corpus: ({ corpus }) => corpus,
      Method: ({ method }) => method,
      Recipe: ({ recipe }) => recipe,
      Budget: ({ share }) => `${share}`,
    },
    cells: {
      Seeds: seedCount,
      Sentences: ([{ sentences }]) => `${sentences}`,
      "Devel F1": meanOf("devel_f1"),
      "Test F1": meanOf("f1"),
    },
    order: (row) => [...table2Order(row), row.share],
    shown: ({ entity_type }) => entity_type === "micro",
  };
}

const BUDGET_TABLE = defineTable({
  name: "budget",
  /** The runs at smaller budgets, and the runs at Table 2's budget that continue their curves. */
  rows(records: readonly Table2Record[]) {
    const runs = where(runRows(records), { variant: NONE });
    const curve = (run: RunRow) => JSON.stringify([table2Order(run), run.seed]);
    const swept = new Set(runs.filter(({ share }) => share < 1).map(curve));
    return runs.filter((run) => swept.has(curve(run))).flatMap(scoreRows).map((row) => (
      { ...row, entities: Object.values(row.record.training.entities).reduce((a, b) => a + b) }
    ));
  },
  columns: [...RUN_COLUMNS, "share", "sentences", "entities", ...SCORE_COLUMNS],
  pivot: byConfiguration("Micro F1 against annotation budget"),
});

const ABLATIONS_TABLE = defineTable({
  name: "ablations",
  rows: (records: readonly Table2Record[]) =>
    where(runRows(records), { method: "partial" })
      .filter(({ variant }) => ABLATIONS.includes(variant)).flatMap(scoreRows),
  columns: [...RUN_COLUMNS, ...SCORE_COLUMNS],
  pivot: byConfiguration("Micro F1 with one part taken away"),
});

export const BUDGET = onSplits({
  description: "F1 against annotation budget",
  runs: () =>
    [1 / 8, 1 / 4, 1 / 2, 1].flatMap((share): Run[] => [
      { method: "partial", share },
      { method: "standard-small", share },
    ]),
  tables: [BUDGET_TABLE],
});

export const ABLATION = onSplits({
  description: "Partial less one part at a time",
  runs: () => [undefined, ...ABLATIONS].map((variant) => ({ method: "partial", variant })),
  tables: [ABLATIONS_TABLE],
});

/** The runs with an encoder. `recipe` leaves it out, and `without` are the same runs without it. */
function pretrainedRows(records: readonly Table2Record[]) {
  const all = table2Rows(records);
  return all.filter(({ record }) => record.identity.encoder).map((run) => {
    const { corpus, types, method } = run;
    const { encoder, recipe } = encoderAndRecipe(run.record.identity);
    return { ...run, encoder, recipe, without: where(all, { corpus, types, method, recipe }) };
  });
}

const PRETRAINED_TABLE = defineTable({
  name: "pretrained",
  rows: pretrainedRows,
  columns: ["corpus", "encoder", "recipe", "method", "seed", "devel_f1", "f1"],
  pivot: {
    caption: (run) =>
      `Test micro F1 on ${datasetTitle(run.corpus)} with ${run.encoder}, and ` +
      describeIntervals(run),
    lines: { Recipe: ({ recipe }) => recipe, Method: ({ method }) => METHOD_TITLES[method] },
    cells: {
      Seeds: seedCount,
      F1: meanOf("f1"),
      "The encoder's gain": (line) => gapCell(line, line[0].without),
      "Partial's lead": (line, grid) =>
        gapCell(where(grid, { recipe: line[0].recipe, method: "partial" }), line),
      "The paper": paperCell,
    },
    order: table2Order,
  },
});

/** Does the paper hold with a pretrained encoder under every method? */
export const PRETRAINED = onSplits({
  description: "the 5-split with a pretrained --encoder",
  seeds: 3,
  needsEncoder: true,
  runs: rows(...PUBLISHED_METHODS),
  tables: [PRETRAINED_TABLE],
});
