/** Does the paper hold with a pretrained encoder under every method? */
import jstat from "jstat";
import { datasetTitle } from "../corpus/datasets.ts";
import { formatGap, pairedGap } from "./gaps.ts";
import { type Grid, meanAndSpread, sortedCsv, tableFiles } from "./grid.ts";
import { onSplits } from "./table2/experiments.ts";
import { PUBLISHED_METHODS } from "./table2/headline.ts";
import { paperF1 } from "./table2/published.ts";
import type { Table2Record } from "./table2/record.ts";
import { isTable2Run, METHOD_TITLES } from "./table2/rows.ts";
import { encoderTitle, parseRecipeName, recipeName } from "./tagger_job.ts";

const outcomes = (runs: Table2Record[]) =>
  runs.map(({ settings: { seed }, testCounts: counts }) => ({ seed, counts }));

/** The name that a run's recipe would have without its encoder. */
const plainName = ({ settings }: Table2Record) =>
  recipeName({ ...parseRecipeName(settings)!, encoder: undefined });

const withEncoder = (records: readonly Table2Record[]) =>
  records.filter((run) => isTable2Run(run) && run.settings.encoder);

const develF1 = ({ epochs, keptEpoch }: Table2Record) => epochs[keptEpoch - 1].devel.micro.f1;

const splitOf = ({ settings }: Table2Record) => JSON.stringify([settings.corpus, settings.types]);

/** One for each split and encoder. A gain needs the same run without the encoder in `records`. */
function pretrainedGrids(records: readonly Table2Record[]): Grid[] {
  const all = records.filter(isTable2Run);
  const blocks = Map.groupBy(
    withEncoder(records),
    (run) => splitOf(run) + run.settings.encoder!.revision,
  );
  return [...blocks.values()].map((block) => {
    const { corpus, types, encoder } = block[0].settings;
    const find = (recipe: string, method: string) =>
      all.filter((run) =>
        splitOf(run) === splitOf(block[0]) && run.settings.recipe.name === recipe &&
        run.settings.method === method
      );
    const recipes = new Map(block.map((run) => [run.settings.recipe.name, plainName(run)]));
    const rows = [...recipes].sort().flatMap(([recipe, plain]) =>
      PUBLISHED_METHODS.flatMap((method) => {
        const runs = find(recipe, method), own = outcomes(runs);
        if (runs.length === 0) return [];
        const partial = method === "partial" ? [] : outcomes(find(recipe, "partial"));
        return [[
          ...[plain, METHOD_TITLES[method], `${runs.length}`],
          meanAndSpread(runs.map(({ test }) => test.micro.f1)),
          formatGap(pairedGap(own, outcomes(find(plain, method)))),
          formatGap(pairedGap(partial, own)),
          (corpus === "jnlpba" && paperF1(types.length, method)?.toFixed(2)) || "",
        ]];
      })
    );
    return {
      caption: `Test micro F1 on ${datasetTitle(corpus)} with ${encoderTitle(encoder!)}`,
      header: ["Recipe", "Method", "Seeds", "F1"]
        .concat("The encoder's gain", "Partial's lead", "The paper"),
      rows,
      textColumns: 2,
    };
  });
}

/** The README's figures: JNLPBA's 5-split, under the encoder and recipe that are best on devel. */
export function pretrainedSentence(records: readonly Table2Record[]): string {
  const runs = withEncoder(records)
    .filter(({ settings }) => settings.corpus === "jnlpba" && settings.types.length === 5);
  const of = (method: string, recipe: string) =>
    runs.filter(({ settings }) => settings.method === method && settings.recipe.name === recipe);
  const onDevel = (recipe: string) => jstat.mean(of("partial", recipe).map(develF1));
  const [best] = runs.map(({ settings }) => settings.recipe.name)
    .filter((recipe) => of("partial", recipe).length && of("standard-small", recipe).length)
    .sort((a, b) => onDevel(b) - onDevel(a));
  const score = (method: string) =>
    jstat.mean(of(method, best).map(({ test }) => test.micro.f1)).toFixed(2);
  return `With it and the \`${plainName(of("partial", best)[0])}\` recipe, Partial scores ` +
    `${score("partial")} on the 5-split and full annotation at the same budget ` +
    `${score("standard-small")}, where the paper has ${paperF1(5, "standard-all")} from five ` +
    `times the labels.`;
}

export const PRETRAINED = onSplits({
  description: "the 5-split with a pretrained --encoder (3 seeds by default)",
  seeds: 3,
  needsEncoder: true,
  runs: () => PUBLISHED_METHODS.map((method) => ({ method })),
  tables(records) {
    const rows = withEncoder(records).map((run) => {
      const { corpus, encoder, method, seed } = run.settings;
      return {
        ...{ corpus, encoder: encoderTitle(encoder!), recipe: plainName(run), method, seed },
        devel_f1: develF1(run),
        f1: run.test.micro.f1,
      };
    });
    const columns = ["corpus", "encoder", "recipe", "method", "seed", "devel_f1", "f1"] as const;
    return tableFiles("pretrained", sortedCsv(rows, [...columns]), pretrainedGrids(records));
  },
});
