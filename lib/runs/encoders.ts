/** The search for the `pretrained` experiment's encoder and recipe. It never reads the test set. */
import { z } from "zod";
import { seededRandom } from "../base/random.ts";
import { datasetTitle, loadDataset } from "../corpus/datasets.ts";
import { typedCorpus } from "../corpus/sentence.ts";
import { METHODS } from "../methods/mod.ts";
import { resolveRecipe } from "../training/recipes.ts";
import { asMarkdown, type Grid, meanAndSpread, sortedCsv, tableFiles } from "./grid.ts";
import { simulateCorpora } from "./table2/data.ts";
import { encoderTitle, parseRecipeName } from "./tagger_job.ts";
import { defineTrials, ownOrToy, type TrialRecord } from "./trials.ts";

const Trial = z.object({ corpus: z.enum(["jnlpba", "toy"]), pretrained: z.boolean() });
type Trial = z.infer<typeof Trial>;

/** Of the training set. Encoding it all would take four times as long for each candidate. */
const SHARE = 1 / 4;

const rowsOf = (records: readonly TrialRecord<Trial>[]) =>
  records.map(({ settings, epochs, keptEpoch }) => ({
    corpus: settings.trial.corpus,
    encoder: settings.encoder ? encoderTitle(settings.encoder) : "none",
    recipe: parseRecipeName(settings)?.recipe ?? settings.recipe.name,
    seed: settings.seed,
    devel_f1: epochs[keptEpoch - 1].devel.micro.f1,
  }));

function searchGrids(records: readonly TrialRecord<Trial>[]): Grid[] {
  return [...Map.groupBy(rowsOf(records), ({ corpus }) => corpus)].map(([corpus, rows]) => ({
    caption: `Partial on a quarter of the 5-split of ${datasetTitle(corpus)}`,
    header: ["Encoder", "Recipe", "Seeds", "Devel F1"],
    rows: [...Map.groupBy(rows, (row) => `${row.encoder} ${row.recipe}`).values()].map((own) => [
      ...[own[0].encoder, own[0].recipe, `${own.length}`],
      meanAndSpread(own.map((row) => row.devel_f1)),
    ]).sort(),
    textColumns: 2,
  }));
}

export const ENCODERS = defineTrials<Trial>({
  description: "what an --encoder gives Partial, on devel and a quarter of the budget",
  kind: "encoders",
  resultsVersion: 1,
  trial: Trial,
  trials(request) {
    const [corpus] = ownOrToy("encoders", ["jnlpba"], request);
    return [true, false].map((pretrained) => ({ corpus, pretrained }));
  },
  readsEncoder: ({ pretrained }) => pretrained,
  title: ({ corpus }) => corpus,
  datasets: ({ corpus }) => [corpus],
  recipe: (_, base) => resolveRecipe(base, { subwords: true, oneFold: true }),
  async prepare({ corpus }, seed) {
    const { train, devel, types } = await loadDataset(corpus);
    // The same sentences for every seed, which only deals them anew.
    const sample = seededRandom(1, "encoders").shuffled(train).slice(0, SHARE * train.length);
    return {
      corpora: simulateCorpora(sample, { types: [...types], method: "partial", share: 1, seed }),
      devel: [typedCorpus(devel, types)],
      tests: [],
      method: METHODS.partial,
      score: () => ({ facts: {}, scores: [] }),
    };
  },
  tables(records) {
    const csv = sortedCsv(rowsOf(records), ["corpus", "encoder", "recipe", "seed", "devel_f1"]);
    return tableFiles("encoders", csv, searchGrids(records));
  },
  summary: (records) => searchGrids(records).map(asMarkdown).join("\n"),
});
