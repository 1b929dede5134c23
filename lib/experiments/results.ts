/**
 * All that follows from a folder of records: every experiment's tables, and the verdicts on the
 * papers' claims.
 */
import { claimsCsv, type Finding, judgeNing, judgeZhi } from "./claims.ts";
import type { EspaRecord } from "./espa.ts";
import { type Experiment, loadRuns, type RunRecord } from "./experiment.ts";
import { EXPERIMENTS } from "./experiments.ts";
import { REFERENCE_FOLDER } from "../jobs/records.ts";
import { tableFiles, where } from "./table.ts";
import type { Table2Record } from "./table2/record.ts";
import { table2Rows } from "./table2/tables.ts";

export interface FolderResults {
  /** By kind. */
  readonly runs: ReadonlyMap<string, RunRecord[]>;
  /** On every recipe that has been run on JNLPBA. */
  readonly findings: Finding[];
  /** Zhi et al.'s claims on the committed runs of `fast`. */
  readonly reference: Finding[];
  /** Contents by file name. */
  readonly tables: Record<string, string>;
}

function jnlpbaRecipes(records: readonly RunRecord[]): Set<string> {
  const onSplits = records.filter(({ kind }) => kind === "table2") as Table2Record[];
  return new Set(where(table2Rows(onSplits), { corpus: "jnlpba" }).map(({ recipe }) => recipe));
}

export async function resultsIn(out: string): Promise<FolderResults> {
  const runs = new Map<string, RunRecord[]>();
  const tables: Record<string, string> = {};
  const kinds = Map.groupBy(Object.values<Experiment>(EXPERIMENTS), ({ kind }) => kind);
  for (const [kind, experiments] of kinds) {
    const records = await loadRuns(experiments[0], out);
    const declared = new Set(experiments.flatMap(({ tables }) => tables));
    runs.set(kind, records);
    Object.assign(tables, tableFiles([...declared], records));
  }
  const table2 = runs.get("table2") as Table2Record[];
  const recipes = jnlpbaRecipes(table2);
  const reference = recipes.size === 0
    ? []
    : judgeZhi(await loadRuns(EXPERIMENTS.table2, REFERENCE_FOLDER), "fast");
  const findings = [
    ...[...recipes].flatMap((recipe) => judgeZhi(table2, recipe, reference)),
    ...judgeNing(runs.get("espa") as EspaRecord[]),
  ];
  if (findings.length > 0) tables["claims.csv"] = claimsCsv(findings);
  return { runs, findings, reference, tables };
}

const bullets = (findings: Finding[]) => findings.map(({ sentence }) => `- ${sentence}\n`).join("");
const seedsOf = (findings: Finding[]) =>
  Math.max(...findings.flatMap(({ comparisons }) => comparisons.map((c) => c.bySeed.length)));

/** What `reproduce` says of the claims, after it has run `records`. */
export function formatFindings(
  { findings, reference }: FolderResults,
  records: RunRecord[],
): string {
  const recipes = jnlpbaRecipes(records);
  const ranEspa = records.some(({ kind }) => kind === "espa");
  const yours = findings.filter(({ paper, recipe }) =>
    paper === "ning" ? ranEspa : recipes.has(recipe)
  );
  if (yours.length === 0) return "";
  const heading = "The claims, on your runs (Zhi et al.'s by resampling test abstracts)";
  const text = `${heading}:\n${bullets(yours)}`;
  const zhi = yours.filter(({ paper }) => paper === "zhi");
  if (zhi.length === 0 || seedsOf(zhi) > 1) return text;
  const noise = reference.find(({ claim }) => claim === "same-budget-better")!.noise.toFixed(1);
  const early = recipes.has("quick") ? ",\nand quick stops every method early" : "";
  return `${text}\nOne seed shows little: its luck alone moves a gap by up to ${noise} F1, which these ` +
    `verdicts allow for${early}. On the committed runs, with up to ${
      seedsOf(reference)
    } seeds of ` +
    `fast:\n${bullets(reference)}`;
}
