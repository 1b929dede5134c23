/** The stored runs, as lessons ask for them. */
import { type DataFrame, table } from "../display/tables.ts";
import { type Finding, judgeNing, judgeZhi } from "../runs/claims.ts";
import { type Experiment, loadRuns } from "../runs/experiment.ts";
import { EXPERIMENTS } from "../runs/experiments.ts";
import { ownFolder, REFERENCE_FOLDER } from "../runs/records.ts";
import { paperF1 } from "../runs/table2/published.ts";
import { variantOf } from "../runs/table2/rows.ts";

type Kind = "table2" | "espa" | "bridge" | "integration";
type RecordOf<K extends Kind> = typeof EXPERIMENTS[K] extends Experiment<infer R> ? R : never;

/** The committed runs never change while a lesson runs. The reader's may. */
const reference = new Map<Kind, Promise<unknown[]>>();

/**
 * Every record of one kind of run, whole: the committed ones, or with `yours` those that
 * `deno task reproduce` left on this machine. `table2` has the teachers and the variants too.
 */
export async function storedRecords<K extends Kind>(
  kind: K,
  { yours = false }: { yours?: boolean } = {},
): Promise<RecordOf<K>[]> {
  const load = (folder: string) => loadRuns(EXPERIMENTS[kind] as Experiment, folder);
  if (!yours && !reference.has(kind)) reference.set(kind, load(REFERENCE_FOLDER));
  return [...await (yours ? load(ownFolder()) : reference.get(kind)!)] as RecordOf<K>[];
}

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

/**
 * The runs on Table 2's splits as a danfojs frame, a row a run. `precision`, `recall` and `f1` are
 * test micro scores, `devel` is the best devel F1, and `paper` is the paper's F1 where it has one.
 */
export async function storedRuns({ yours, ...filter }: RunFilter = {}): Promise<DataFrame> {
  const wanted = Object.entries({ variant: "none", share: 1, ...filter })
    .filter(([, value]) => value !== "any" && value !== undefined);
  const rows = (await storedRecords("table2", { yours })).map((run) => {
    const { corpus, types: { length: types }, method, recipe, seed, share } = run.settings;
    const { precision, recall, f1 } = run.test.micro, variant = variantOf(run);
    return {
      ...{ corpus, recipe: recipe.name.replace(`-${variant}`, ""), types, method },
      ...{ variant: variant ?? "none", share, seed, sentences: run.training.sentences },
      ...{ devel: run.epochs[run.keptEpoch - 1].devel.micro.f1, precision, recall, f1 },
      paper: corpus === "jnlpba" ? paperF1(types, method) : undefined,
    };
  });
  return table(rows.filter((row) =>
    row.method !== "teacher" &&
    wanted.every(([key, value]) => [value].flat().includes(row[key as keyof typeof row]!))
  ));
}

/** Both papers' claims, judged on the committed runs. Zhi et al.'s are on `recipe`. */
export async function storedFindings(recipe = "fast"): Promise<Finding[]> {
  const runs = await storedRecords("table2"), fast = judgeZhi(runs, "fast");
  return [
    ...recipe === "fast" ? fast : judgeZhi(runs, recipe, fast),
    ...judgeNing(await storedRecords("espa")),
  ];
}
