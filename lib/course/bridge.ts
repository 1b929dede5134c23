/** The stored runs of the bridge experiment, as lesson 12 asks for them. */
import { sum } from "../display/numbers.ts";
import { type DataFrame, table } from "../display/tables.ts";
import { BELIEFS, BRIDGE_METHODS, groupRuns } from "../runs/bridge/record.ts";
import { BRIDGE_TITLES, gapRows, stageRows } from "../runs/bridge/tables.ts";
import { type Effort, type Scheme, schemeEfforts, type Survey } from "../theory/costs.ts";
import { storedRecords } from "./stored.ts";

/** What annotating a devel sentence would yield, under one seed's `model` of the paths. */
export interface BridgeSurvey extends Survey {
  readonly model: typeof BELIEFS[number];
  /** The bits, labels and tokens of each way to annotate it. */
  readonly efforts: Record<Scheme, Effort>;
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

/** The committed runs on JNLPBA: every seed that has all four methods, on the longest recipe. */
export async function storedBridge(): Promise<Bridge> {
  const whole = groupRuns(await storedRecords("bridge")).filter(({ corpus, runs }) =>
    corpus === "jnlpba" && BRIDGE_METHODS.every((method) => runs[method])
  );
  const epochsOf = ({ runs }: typeof whole[number]) => runs.marginal!.settings.recipe.epochs;
  const longest = whole.reduce((a, b) => epochsOf(b) > epochsOf(a) ? b : a);
  const seeds = whole.filter(({ recipe }) => recipe === longest.recipe);
  const { sentences, settings } = longest.runs.sspan!;
  const curves = seeds.flatMap(({ seed, runs }) =>
    BRIDGE_METHODS.flatMap((method) =>
      runs[method]!.stages.filter(({ round }) => round > 0).flatMap(({ epochs }, s, stages) => {
        const before = sum(stages.slice(0, s).map((stage) => stage.epochs.length));
        return epochs.map(({ epoch, devel }) => (
          { method: BRIDGE_TITLES[method], seed, epoch: before + epoch, devel: devel.micro.f1 }
        ));
      })
    )
  );
  return {
    setting: `${sentences.initial} fully typed and ${sentences.partial.toLocaleString("en-GB")} ` +
      `single-type sentences of JNLPBA; the ${longest.recipe} recipe, of ${epochsOf(longest)} ` +
      `epochs; up to ${settings.rounds} rounds of SSPAN; ` +
      `${seeds.length === 1 ? "one seed" : `${seeds.length} seeds`}.`,
    surveys: BELIEFS.flatMap((model) =>
      seeds.flatMap(({ surveys: { [model]: survey } }) =>
        survey ? [{ ...survey, model, efforts: schemeEfforts(survey) }] : []
      )
    ),
    curves: table(curves),
    scores: table(
      seeds.flatMap(stageRows).filter(({ kept }) => kept)
        .map(({ method, seed, devel_f1: devel, precision, recall, f1 }) => (
          { method: BRIDGE_TITLES[method], seed, devel, precision, recall, f1 }
        )),
    ),
    gaps: () =>
      table(
        gapRows(...seeds).map(({ method, difference, low, high }) => (
          { method: BRIDGE_TITLES[method], gap: difference, low, high }
        )),
        { caption: "Test F1 less marginal likelihood's, with a 95% interval", digits: 2 },
      ),
  };
}
