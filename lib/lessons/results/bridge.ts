/** The stored runs of the bridge experiment, as lesson 12 asks for them. */
import { type DataFrame, table } from "../output/tables.ts";
import { BELIEFS, BRIDGE_TITLES, stageRows } from "../../experiments/bridge/experiment.ts";
import { BRIDGE_METHODS } from "../../experiments/bridge/learners.ts";
import { pairedGap } from "../../experiments/gaps.ts";
import { sortedBy, where } from "../../experiments/table.ts";
import { type CostedScheme, type Effort, schemeEfforts, type Survey } from "../../theory/costs.ts";
import { storedRecords } from "./stored.ts";

/** What annotating a devel sentence would yield, under one seed's `model` of the paths. */
export interface BridgeSurvey extends Survey {
  readonly model: typeof BELIEFS[number];
  /** The bits, labels and tokens of each way to annotate it. */
  readonly efforts: Record<CostedScheme, Effort>;
}

export interface Bridge {
  /** The data, the recipe and the seeds, in a sentence. */
  readonly setting: string;
  readonly surveys: BridgeSurvey[];
  /** A row for each method, seed and epoch. SSPAN's epochs are added up over its rounds. */
  readonly curves: DataFrame;
  /** A row for each method and seed, where devel was best. `gaps` compares them. */
  readonly scores: DataFrame;
  /** Test F1 less marginal likelihood's, with a paired bootstrap's 95% interval. */
  gaps(): DataFrame;
}

/** The committed runs on JNLPBA: every seed of the `quick` recipe that has all four methods. */
export async function storedBridge(): Promise<Bridge> {
  const all = (await storedRecords("bridge"))
    .filter(({ identity, settings }) =>
      settings.corpus === "jnlpba" && identity.recipe === "quick"
    );
  const seeds = [...Map.groupBy(all, ({ settings }) => settings.seed).values()]
    .filter(({ length }) => length === BRIDGE_METHODS.length);
  const runs = sortedBy(
    seeds.flat(),
    ({ settings: s }) => [s.seed, BRIDGE_METHODS.indexOf(s.method)],
  );
  const { sentences, settings } = runs.find((run) => run.settings.method === "sspan")!;
  const kept = where(stageRows(runs), { kept: 1 });
  const curves = runs.flatMap(({ settings: { method, seed }, stages }) =>
    stages.filter(({ round }) => round > 0).flatMap(({ epochs }) => epochs).map(({ devel }, i) => (
      { method: BRIDGE_TITLES[method], seed, epoch: i + 1, devel: devel.micro.f1 }
    ))
  );
  return {
    setting: `${sentences.initial} fully typed and ${sentences.partial.toLocaleString("en-GB")} ` +
      `single-type sentences of JNLPBA; the quick recipe, of ${settings.recipe.epochs} ` +
      `epochs; up to ${settings.rounds} rounds of SSPAN; ` +
      `${seeds.length === 1 ? "one seed" : `${seeds.length} seeds`}.`,
    surveys: BELIEFS.flatMap((model) =>
      runs.flatMap(({ surveys: { [model]: survey } }) =>
        survey ? [{ ...survey, model, efforts: schemeEfforts(survey) }] : []
      )
    ),
    curves: table(curves),
    scores: table(kept.map(({ method, seed, devel_f1: devel, precision, recall, f1 }) => (
      { method: BRIDGE_TITLES[method], seed, devel, precision, recall, f1 }
    ))),
    gaps() {
      const marginal = where(kept, { method: "marginal" });
      const rows = BRIDGE_METHODS.filter((method) => method !== "marginal").map((method) => {
        const { gap, low, high } = pairedGap(where(kept, { method }), marginal)!;
        return { method: BRIDGE_TITLES[method], gap, low, high };
      });
      const caption = "Test F1 less marginal likelihood's, with a 95% interval";
      return table(rows, { caption, digits: 2 });
    },
  };
}
