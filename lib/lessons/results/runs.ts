/** The stored runs on Table 2's splits, chosen by a filter, and the claims judged on them. */
import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { checkOptions, FLAG, option } from "../../base/options.ts";
import { type DataFrame, table } from "../output/tables.ts";
import { type Finding, judgeNing, judgeZhi } from "../../experiments/claims.ts";
import { type PairedGap, pairedGap, type TestResult } from "../../experiments/gaps.ts";
import { NONE, recipeName } from "../../jobs/identity.ts";
import type { Table2Record } from "../../experiments/table2/record.ts";
import { type RunRow, runRows } from "../../experiments/table2/tables.ts";
import { requireKnown, storedRecords } from "./stored.ts";

/** Each key keeps the runs with that value, or with any value of a list. */
export interface RunFilter {
  corpus?: string | string[];
  /** `quick`, `fast`, `paper` or `strong`. */
  recipe?: string | string[];
  /** The N of the N-split, or 1 for 1-Type. */
  types?: number | number[];
  method?: string | string[];
  seed?: number | number[];
  /** An ablation or a change of the forensics, or `any`. Default: `none`. */
  variant?: string | string[];
  /** The share of Table 2's annotation budget, or `any`. Default: 1. */
  share?: number | number[] | "any";
  /** The reader's runs in place of the committed ones. */
  yours?: boolean;
}

const oneOrList = (expected: string, one: z.ZodType) =>
  option(`${expected}, or a list of them`, z.union([one, z.array(one)]));

const FILTER: Record<keyof RunFilter, z.ZodType> = {
  corpus: oneOrList("a corpus's name", z.string()),
  recipe: oneOrList("a recipe's name", z.string()),
  types: oneOrList("a number of types", z.int()),
  method: oneOrList("a method's name", z.string()),
  seed: oneOrList("a seed", z.int()),
  variant: oneOrList("a variant's name", z.string()),
  share: oneOrList('"any", a share', z.union([z.number(), z.literal("any")])),
  yours: FLAG,
};

/** Every run, with its variant left out of the name in `recipe`, since a filter has a key for each. */
async function filterableRuns(yours?: boolean): Promise<RunRow[]> {
  return runRows(await storedRecords("table2", { yours })).map((run) => (
    { ...run, recipe: recipeName({ ...run.record.identity, variant: undefined }) }
  ));
}

async function selectRuns(caller: string, given: RunFilter): Promise<RunRow[]> {
  checkOptions(caller, FILTER, given);
  const { yours, variant = NONE, share = 1, ...filter } = given;
  const runs = await filterableRuns(yours);
  const wanted = Object.entries({ ...filter, variant, share })
    .filter(([, value]) => value !== "any" && value !== undefined)
    .map(([key, value]): [string, unknown[]] => [key, [value].flat()]);
  // A name is known if our runs or the reader's have it, or if it is the toy corpus's.
  const all = [...await filterableRuns(), ...runs, { corpus: "toy" }];
  for (const [key, values] of wanted) {
    const known = all.flatMap((run) => Reflect.get(run, key) ?? []).sort();
    for (const value of values) if (typeof value === "string") requireKnown(key, value, known);
  }
  return runs.filter((run) =>
    wanted.every(([key, values]) => values.includes(Reflect.get(run, key)))
  );
}

/**
 * The runs on Table 2's splits as a danfojs frame, a row a run. `precision`, `recall` and `f1` are
 * test micro scores, `devel` is the best devel F1, and `paper` is the paper's F1 where it has one.
 */
export async function storedRuns(filter: RunFilter = {}): Promise<DataFrame> {
  return table((await selectRuns("storedRuns", filter)).map((run) => {
    const { corpus, recipe, types, method, variant, share, seed, sentences } = run;
    const { devel_f1: devel, precision, recall, f1, paper } = run;
    const setting = { corpus, recipe, types, method, variant, share, seed, sentences };
    return { ...setting, devel, precision, recall, f1, paper };
  }));
}

/** The whole record of the one run that `filter` names. */
export async function storedRun(filter: RunFilter): Promise<Table2Record> {
  const runs = await selectRuns("storedRun", filter);
  if (runs.length === 1) return runs[0].record;
  throw new UserError(`Expected one stored run of ${JSON.stringify(filter)}: found ${runs.length}`);
}

/** The paired gap of `a` over `b`. Each must have one run a seed, and share a seed with the other. */
export function requireGap(a: TestResult[], b: TestResult[], subject: string): PairedGap {
  const seeds = [a, b].map((side) => side.map(({ seed }) => seed));
  const gap = seeds.every((side) => new Set(side).size === side.length) && pairedGap(a, b);
  if (gap) return gap;
  const found = seeds.map((side) => `[${side.join(", ")}]`).join(" and ");
  throw new UserError(`Cannot pair ${subject} seed by seed: their runs have the seeds ${found}`);
}

/**
 * The test F1 of the runs `first` less that of `second`, with a 95% interval from resampling seeds
 * and JNLPBA's test abstracts in pairs. Each filter must leave one run a seed.
 */
export async function storedGap(first: RunFilter, second: RunFilter): Promise<PairedGap> {
  return requireGap(
    await selectRuns("storedGap", first),
    await selectRuns("storedGap", second),
    `${JSON.stringify(first)} with ${JSON.stringify(second)}`,
  );
}

/**
 * Both papers' claims, judged on the committed runs, or with `yours` on those that
 * `deno task reproduce` left on this machine. Zhi et al.'s are on JNLPBA and `recipe`.
 */
export async function storedFindings(
  recipe = "fast",
  options: { yours?: boolean } = {},
): Promise<Finding[]> {
  const runs = await storedRecords("table2", options);
  const { yours } = options;
  await selectRuns("storedFindings", { recipe, yours });
  // One seed cannot show how much training varies, so that is taken from the committed `fast` runs.
  const needsNoise = yours ? runs.length > 0 : recipe !== "fast";
  const committed = needsNoise ? judgeZhi(await storedRecords("table2"), "fast") : [];
  return [
    ...judgeZhi(runs, recipe, committed),
    ...judgeNing(await storedRecords("espa", { yours })),
  ];
}
