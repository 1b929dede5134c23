/** The rows, files and text that are derived from the bridge's records. */
import { markdownTable } from "markdown-table";
import { pairedBootstrap } from "../../scoring/bootstrap.ts";
import { bitsPerCost, COST_MODELS, schemeEfforts } from "../../theory/costs.ts";
import { sortedCsv } from "../csv.ts";
import {
  BELIEFS,
  BRIDGE_METHODS,
  type BridgeMethod,
  type Comparison,
  develF1,
  keptStage,
} from "./record.ts";

export const BRIDGE_TITLES: Record<BridgeMethod, string> = {
  marginal: "Marginal likelihood",
  sspan: "SSPAN",
  "hard-warm": "Batchwise hard EM, warm start",
  "hard-cold": "Batchwise hard EM, cold start",
};

/** One training: a line of `bridge.csv`. `kept` marks the round that devel chose. */
export function stageRows({ corpus, recipe, seed, runs }: Comparison) {
  return BRIDGE_METHODS.flatMap((method) => {
    const record = runs[method];
    return record?.stages.map((stage) => {
      const { round, keptEpoch: epoch, test: { micro: { precision, recall, f1 } } } = stage;
      const kept = stage === keptStage(record) ? 1 : 0, devel_f1 = develF1(stage);
      return { corpus, recipe, seed, method, round, epoch, kept, devel_f1, precision, recall, f1 };
    }) ?? [];
  });
}

/** Each hard method's test F1 less marginal likelihood's, with a 95% interval over sentences. */
export function gapRows({ runs }: Comparison) {
  return BRIDGE_METHODS.flatMap((method) => {
    const own = runs[method];
    if (method === "marginal" || !own || !runs.marginal) return [];
    const gap = pairedBootstrap([keptStage(own).testCounts], [keptStage(runs.marginal).testCounts]);
    return [{ method, ...gap }];
  });
}

/** One scheme under one distribution, for a devel sentence: a line of `bridge-bits.csv`. */
function bitsRows({ corpus, recipe, seed, surveys }: Comparison) {
  return BELIEFS.flatMap((distribution) => {
    const survey = surveys[distribution];
    return Object.entries(survey ? schemeEfforts(survey) : {}).map(([scheme, effort]) => ({
      ...{ corpus, recipe, seed, distribution, scheme, ...effort },
      bits_per_label: bitsPerCost(effort, COST_MODELS["label placed"]),
      bits_per_token: bitsPerCost(effort, COST_MODELS["token read"]),
    }));
  });
}

/** Contents by file name. A table without a row has no file. */
export function bridgeFiles(comparisons: readonly Comparison[]): Map<string, string> {
  const files = new Map<string, string>();
  function addCsv<Row extends object>(name: string, rows: Row[]): void {
    if (rows.length === 0) return;
    files.set(name, sortedCsv(rows, Object.keys(rows[0]) as (keyof Row & string)[]));
  }
  addCsv("bridge.csv", comparisons.flatMap(stageRows));
  addCsv("bridge-bits.csv", comparisons.flatMap(bitsRows));
  if (comparisons.length > 0) files.set("bridge.md", formatBridge(comparisons));
  return files;
}

function formatTable(header: string[], textColumns: number, rows: string[][]): string {
  const align = header.map((_, i) => i < textColumns ? "l" : "r");
  return markdownTable([header, ...rows], { align });
}

function formatComparison(comparison: Comparison): string {
  const { corpus, recipe, seed } = comparison;
  const scores = stageRows(comparison).map((row) => [
    BRIDGE_TITLES[row.method],
    `${row.round}${row.kept ? " (kept)" : ""}`,
    ...[row.devel_f1, row.precision, row.recall, row.f1].map((value) => value.toFixed(2)),
  ]);
  const gaps = gapRows(comparison).map(({ method, difference, low, high }) => [
    BRIDGE_TITLES[method],
    difference.toFixed(2),
    `${low.toFixed(2)} to ${high.toFixed(2)}`,
  ]);
  const bits = bitsRows(comparison).map((row) => [
    row.distribution,
    row.scheme,
    ...[row.bits, row.bits_per_label, row.bits_per_token].map((value) => value.toFixed(3)),
  ]);
  return [
    `${corpus === "toy" ? "TOY corpus (generated)" : "JNLPBA"}, ${recipe} recipe, seed ${seed}. ` +
    "Round 0 is the fully typed initial set alone.",
    formatTable(["Method", "Round", "Devel F1", "Test P", "Test R", "Test F1"], 2, scores),
    "Test F1 less marginal likelihood's. The interval resamples test sentences, not seeds:",
    formatTable(["Method", "Difference", "95% interval"], 1, gaps),
    "Bits from annotating a devel sentence:",
    formatTable(["Paths", "Annotation", "Bits", "A label placed", "A token read"], 2, bits),
  ].join("\n\n") + "\n";
}

export function formatBridge(comparisons: readonly Comparison[]): string {
  return comparisons.map(formatComparison).join("\n");
}
