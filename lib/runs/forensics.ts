/** What would give the published gaps? One change at a time, on the split of all the types. */
import jstat from "jstat";
import { datasetTitle, isDatasetName } from "../corpus/datasets.ts";
import { formatGap, pairedGap } from "./gaps.ts";
import { asMarkdown, type Grid, meanAndSpread, sortedCsv, tableFiles } from "./grid.ts";
import { ROWS, type Table2Method } from "./table2/data.ts";
import { onSplits } from "./table2/experiments.ts";
import { paperF1 } from "./table2/published.ts";
import type { Table2Record } from "./table2/record.ts";
import { variantOf } from "./table2/rows.ts";

/** The variant that changes nothing: Table 2's own run, on folds of random sentences. */
const PLAIN = "sentences";

/** Each method's variants, which `table2/plan.ts` defines. */
const TRIED: [Table2Method, string[]][] = [
  ["standard-small", [PLAIN, "abstracts", "first", "last", "no-subwords"]],
  ["partial", [PLAIN, "abstracts", "no-subwords"]],
  ["propagate", [PLAIN, "weak-teachers"]],
  ["concat", [PLAIN, "50-epochs"]],
];

const DESCRIPTIONS: Record<string, string> = {
  [PLAIN]: "none: random sentences",
  abstracts: "random whole abstracts",
  first: "the first S sentences",
  last: "the last S sentences",
  "no-subwords": "no subword vectors",
  "weak-teachers": "teachers of one epoch",
  "50-epochs": "50 epochs, not 15",
};

/** One method under one change: a run a seed. */
export interface Trial {
  readonly method: Table2Method;
  readonly variant: string;
  readonly runs: Table2Record[];
}

/**
 * The trials of one corpus and recipe, since the table has no column for those: of the first that
 * has runs on blocks of the file, which only this experiment makes, JNLPBA and `fast` before others.
 */
export function trials(records: readonly Table2Record[]): Trial[] {
  const block = (run: Table2Record) => {
    const { corpus, types, share, recipe } = run.settings;
    return JSON.stringify([corpus, types, share, recipe.name.replace(`-${variantOf(run)}`, "")]);
  };
  const blocks = records.filter(({ settings }) => settings.sample).map(block).sort();
  const chosen = blocks.find((name) => name.startsWith('["jnlpba"')) ?? blocks[0];
  const runs = records.filter((run) => block(run) === chosen);
  const seeds = new Set(runs.filter((run) => run.settings.sample).map((run) => run.settings.seed));
  return TRIED.flatMap(([method, variants]) =>
    variants.map((variant) => ({
      method,
      variant,
      runs: runs.filter((run) =>
        run.settings.method === method && (variantOf(run) ?? PLAIN) === variant &&
        seeds.has(run.settings.seed)
      ),
    }))
  ).filter(({ runs }) => runs.length > 0);
}

/** The gap in test F1 from `b` to `a`. */
export function trialGap(a?: Trial, b?: Trial) {
  const [first, second] = [a, b].map((trial) =>
    trial?.runs.map(({ settings: { seed }, testCounts: counts }) => ({ seed, counts })) ?? []
  );
  return pairedGap(first, second);
}

export function forensicsGrid(records: readonly Table2Record[]): Grid {
  const all = trials(records), { corpus = "", types = [] } = all[0]?.runs[0].settings ?? {};
  const find = (method: string, variant: string) =>
    all.find((trial) => trial.method === method && trial.variant === variant);
  const gap = (a?: Trial, b?: Trial) => a === b ? "" : formatGap(trialGap(a, b));
  const paper = (method: string) => corpus === "jnlpba" ? paperF1(types.length, method) : undefined;
  return {
    caption: `Test micro F1 on ${
      datasetTitle(corpus)
    } under one change at a time, with 95% intervals`,
    header: [
      "Method",
      "Change",
      "Seeds",
      "F1",
      "The change's effect",
      "Partial's lead",
      "The paper",
    ],
    rows: all.map((trial) => {
      const { method, variant, runs } = trial;
      return [
        ROWS[method].title,
        DESCRIPTIONS[variant],
        `${runs.length}`,
        meanAndSpread(runs.map(({ test }) => test.micro.f1)),
        gap(trial, find(method, PLAIN)),
        // Like with like: Partial under the same change, where it has been tried.
        gap(find("partial", variant) ?? find("partial", PLAIN), trial),
        paper(method)?.toFixed(2) ?? "",
      ];
    }),
    textColumns: 2,
  };
}

/** The likeliest reasons for the published gaps, in two sentences. */
export function forensicsSentence(records: readonly Table2Record[]): string {
  const all = trials(records);
  const scoreOf = (method: Table2Method) => (variant: string) => {
    const { runs } = all.find((trial) => trial.method === method && trial.variant === variant)!;
    return jstat.mean(runs.map(({ test }) => test.micro.f1)).toFixed(1);
  };
  const small = scoreOf("standard-small"), propagate = scoreOf("propagate");
  const paper = (method: Table2Method) => `the paper has ${paperF1(5, method)!.toFixed(1)}`;
  return `On the 5-split, that full annotation scores ${small(PLAIN)} F1 from random sentences, ` +
    `${small("abstracts")} from random whole abstracts, and ${small("first")} or ${
      small("last")
    } ` +
    `from the start or the end of the file; ${paper("standard-small")}. Propagate scores ` +
    `${propagate(PLAIN)}, and ${propagate("weak-teachers")} if its teachers train for one epoch; ` +
    `${paper("propagate")}.`;
}

export const FORENSICS = onSplits({
  description: "what would give the paper's gaps: one change at a time (3 seeds by default)",
  seeds: 3,
  runs({ dataset: { name, types, train } }) {
    const hasAbstracts = isDatasetName(name) ||
      new Set(train.map((s) => s.document)).size >= types.length;
    return TRIED.flatMap(([method, variants]) =>
      variants.filter((variant) => hasAbstracts || variant !== "abstracts")
        .map((variant) => ({ method, variant: variant === PLAIN ? undefined : variant }))
    );
  },
  tables(records) {
    const rows = trials(records).flatMap(({ method, variant, runs }) =>
      runs.map(({ settings: { seed }, test }) => ({ variant, method, seed, f1: test.micro.f1 }))
    );
    const csv = sortedCsv(rows, ["variant", "method", "seed", "f1"]);
    return tableFiles("forensics", csv, [forensicsGrid(records)]);
  },
  summary: (records) =>
    `${asMarkdown(forensicsGrid(records))}\nA change that gives the paper's number is a possible ` +
    "explanation, and no proof of what its authors did.\n",
});
