/** The rows, files and text that are derived from the bridge's records. */
import jstat from "jstat";
import { datasetTitle } from "../../corpus/datasets.ts";
import { pairedBootstrap } from "../../scoring/bootstrap.ts";
import { bitsPerCost, COST_MODELS, schemeEfforts } from "../../theory/costs.ts";
import { asMarkdown, type Grid, meanAndSpread, signed, sortedCsv } from "../grid.ts";
import {
  BELIEFS,
  BRIDGE_METHODS,
  type BridgeMethod,
  type BridgeRecord,
  type Comparison,
  develF1,
  groupRuns,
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

/** Each hard method's test F1 less marginal likelihood's, with a 95% interval over these seeds. */
export function gapRows(...seeds: readonly Comparison[]) {
  return BRIDGE_METHODS.flatMap((method) => {
    const both = seeds.filter(({ runs }) => method !== "marginal" && runs[method] && runs.marginal);
    const counts = (name: BridgeMethod) =>
      both.map(({ runs }) => keptStage(runs[name]!).testCounts);
    return both.length > 0
      ? [{ method, ...pairedBootstrap(counts(method), counts("marginal")) }]
      : [];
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

/** Means over the seeds of one corpus and recipe. */
export function bridgeGrids(seeds: readonly Comparison[]): Grid[] {
  const { corpus, recipe } = seeds[0], gaps = gapRows(...seeds);
  const scores = BRIDGE_METHODS.flatMap((method) => {
    const rows = seeds.flatMap(stageRows).filter((row) => row.method === method);
    const byRound = Map.groupBy(rows, ({ round }) => `round ${round}`);
    const lines = byRound.size > 1 ? [...byRound] : [];
    lines.push(["best on devel", rows.filter(({ kept }) => kept)]);
    return lines.filter(([, line]) => line.length > 0).map(([name, line]) => [
      ...[BRIDGE_TITLES[method], name, `${line.length}`],
      ...(["devel_f1", "f1"] as const).map((key) => meanAndSpread(line.map((row) => row[key]))),
      ...gaps.filter((gap) => gap.method === method && name === "best on devel")
        .map(({ difference, low, high }) =>
          `${signed(difference)} (${signed(low)} to ${signed(high)})`
        ),
    ]);
  });
  const kinds = Map.groupBy(seeds.flatMap(bitsRows), (row) => row.distribution + row.scheme);
  const bits = [...kinds.values()].map((rows) => {
    const { distribution, scheme } = rows[0], complete = kinds.get(`${distribution}complete`)!;
    const mean = (group: typeof rows, key: "bits" | "bits_per_label" | "bits_per_token") =>
      jstat.mean(group.map((row) => row[key]));
    const ratios = (["bits_per_label", "bits_per_token"] as const)
      .map((key) => (mean(rows, key) / mean(complete, key)).toFixed(2));
    return [distribution, scheme, mean(rows, "bits").toFixed(2), ...ratios];
  });
  return [{
    caption: `Micro F1 on ${
      datasetTitle(corpus)
    }, ${recipe} recipe. Round 0 is the initial set alone`,
    header: ["Method", "Model", "Seeds", "Devel", "Test", "Less marginal likelihood (95%)"],
    rows: scores,
    textColumns: 2,
  }, {
    caption:
      "Bits from annotating a devel sentence, and bits for each cost relative to complete annotation",
    header: ["Paths", "Annotation", "Bits", "A label placed", "A token read"],
    rows: bits,
    textColumns: 2,
  }];
}

export function formatBridge(records: readonly BridgeRecord[]): string {
  const blocks = Map.groupBy(groupRuns(records), ({ corpus, recipe }) => `${corpus} ${recipe}`);
  return [...blocks.values()].flatMap(bridgeGrids).map(asMarkdown).join("\n");
}

export function bridgeFiles(records: readonly BridgeRecord[]): Record<string, string> {
  const csv = <Row extends object>(name: string, rows: Row[]) =>
    rows[0] && { [name]: sortedCsv(rows, Object.keys(rows[0]) as (keyof Row & string)[]) };
  return {
    ...csv("bridge.csv", groupRuns(records).flatMap(stageRows)),
    ...csv("bridge-bits.csv", groupRuns(records).flatMap(bitsRows)),
    "bridge.md": formatBridge(records),
  };
}
