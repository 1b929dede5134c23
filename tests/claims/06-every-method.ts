import { claim, mean, rowsOf } from "partial-ner/course";
import { requireStored } from "../tests/stored_counts.ts";

type Result = { method: string; precision: number; recall: number; f1: number };
const meanOf = (method: string, key: "precision" | "recall" | "f1") =>
  mean(rowsOf<Result>(results).filter((row) => row.method === method).map((row) => row[key]));
const gap = (a: string, b: string, key: "precision" | "recall" | "f1" = "f1") =>
  meanOf(a, key) - meanOf(b, key);

agree("the false masks", masks.map(([, mask]) => +isFalse(labels, mask, truth)), [1, 0, 0, 1, 0]);
claim("Concat hardly speaks", meanOf("concat", "recall") < 10);
claim("Concat is usually right", meanOf("concat", "precision") > 55);
claim("Partial and Propagate are close", Math.abs(gap("partial", "propagate")) < 2);
claim("Propagate is the more precise", gap("propagate", "partial", "precision") > 0);
claim("Partial finds more", gap("partial", "propagate", "recall") > 0);
claim("Partial is level with the small Standard", Math.abs(gap("partial", "standard-small")) < 1.5);
claim("Five times the annotation buys a few points", gap("standard-all", "standard-small") < 5);

const onType = (name: string, wanted: string) =>
  mean(
    byType.filter(({ method, type }) => method === name && type === wanted).map((r) =>
      r["Test F1"]
    ),
  );
for (const type of toy.types) {
  const leads = ["partial", "standard-small"].map((m) => onType(m, type) - onType("teacher", type));
  if (["cell_line", "RNA"].includes(type)) claim(`${type}'s teacher lags`, Math.min(...leads) > 0);
  else claim(`${type}'s three are level`, leads.every((lead) => Math.abs(lead) < 3.5));
}

const believed = (inside: boolean) =>
  mean(beliefs.filter(({ inEntity }) => inEntity === inside).map(({ p }) => p));
claim("Concat believes about one in five", Math.abs(believed(true) - 0.2) < 0.06);
claim("It believes little of other tokens", believed(false) < 0.03);
claim("Recall takes off past 4", rescued[1].recall < 10 && rescued[3].recall > 40);
claim("The sceptic's precision collapses", bySceptic.devel.precision < 40);
claim("Partial's does not", byPartial.devel.precision > 70);

agree("the first seed", runs.find(({ method }) => method === "propagate")!.seed, 1);
agree("the masks, by falsehood", falseMasks["method"].values, [
  "partial",
  "propagate",
  "propagate-hard",
  "concat",
]);
agree("Partial's false masks", falseMasks["false_mean"].values[0], 0);
const hard = runs.filter(({ method }) => method === "propagate-hard");
claim("Hard is no worse", mean(hard.map((r) => r.test.micro.f1)) > meanOf("propagate", "f1") - 0.5);

const leastLoss = (method: string) => epochs.query(epochs["method"].eq(method))["loss"].min();
claim("Concat's loss is unremarkable", leastLoss("concat") < 1.5 * leastLoss("standard-all"));
agree(
  "the entities found, by us and in the records",
  finders.map((method) => fates[method].eq("right").sum()),
  finders.map((method) => runs.find((run) => run.method === method)!.test.micro.correct),
);
claim("Propagate misses most", mistakes.every(({ Entities }) => Entities <= mistakes[0].Entities));
const saved = partialsErrors["standard-all"].eq("right").sum() / partialsErrors.shape[0];
claim("Standard gets about a quarter right", Math.abs(saved - 0.25) < 0.06);

requireStored("masks", audit);
requireStored("fates", rowsOf(fates));
