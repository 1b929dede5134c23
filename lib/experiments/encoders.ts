/** The search for the `pretrained` experiment's encoder and recipe. It never reads the test set. */
import { z } from "zod";
import { seededRandom } from "../base/random.ts";
import { typedCorpus } from "../corpus/sentence.ts";
import { datasetTitle, loadDataset } from "../datasets/datasets.ts";
import { encoderAndRecipe } from "../jobs/identity.ts";
import { defineArms, ownOrToy, type ScoredRecord, withScores } from "./arms.ts";
import { defineTable, meanOf, seedCount } from "./table.ts";
import { simulateCorpora } from "./table2/data.ts";
import { develF1 } from "./tagger_job.ts";

const Arm = z.object({ corpus: z.enum(["jnlpba", "toy"]), pretrained: z.boolean() });
type Arm = z.infer<typeof Arm>;

/** Of the training set. Encoding it all would take four times as long for each candidate. */
const SHARE = 1 / 4;

const TABLE = defineTable({
  name: "encoders",
  rows: (records: readonly ScoredRecord<Arm>[]) =>
    records.map((record) => ({
      corpus: record.settings.trial.corpus,
      ...encoderAndRecipe(record.identity),
      seed: record.settings.seed,
      devel_f1: develF1(record),
    })),
  columns: "all",
  pivot: {
    caption: ({ corpus }) => `Partial on a quarter of the 5-split of ${datasetTitle(corpus)}`,
    lines: { Encoder: ({ encoder }) => encoder, Recipe: ({ recipe }) => recipe },
    cells: { Seeds: seedCount, "Devel F1": meanOf("devel_f1") },
    order: ({ encoder, recipe }) => [encoder, recipe],
  },
});

export const ENCODERS = defineArms({
  description: "what an --encoder gives Partial, on devel and a quarter of the budget",
  kind: "encoders",
  layout: withScores(Arm),
  arms(request) {
    const [corpus] = ownOrToy(["jnlpba"], request);
    return [true, false].map((pretrained) => ({ corpus, pretrained }));
  },
  readsEncoder: ({ pretrained }) => pretrained,
  title: ({ corpus }) => corpus,
  datasets: ({ corpus }) => [corpus],
  async prepare({ corpus }, seed) {
    const { train, devel, types } = await loadDataset(corpus);
    // The same sentences for every seed, which only deals them anew.
    const sample = seededRandom(1, "encoders").shuffled(train).slice(0, SHARE * train.length);
    return {
      corpora: simulateCorpora(sample, { types: [...types], method: "partial", share: 1, seed }),
      devel: [typedCorpus(devel, types)],
      score: () => ({ facts: {}, scores: [] }),
    };
  },
  tables: [TABLE],
});
