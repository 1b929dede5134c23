/** One tagger from four real corpora, beside four taggers from one each. */
import { UserError } from "../../base/errors.ts";
import { datasetHashes } from "../../corpus/datasets.ts";
import { countTokens } from "../../corpus/sentence.ts";
import { FOLD_SENTENCES, type RecipeName, resolveRecipe } from "../../training/recipes.ts";
import type { Experiment } from "../experiment.ts";
import { defineJob, type Job } from "../job.ts";
import {
  chooseVectors,
  parseRecipeName,
  trainingSeconds,
  type VectorChoice,
} from "../tagger_job.ts";
import { COLLECTIONS, loadCollection, type MemberData } from "./data.ts";
import { IntegrationRecord, type IntegrationSettings } from "./record.ts";
import { formatIntegration, integrationFiles } from "./rows.ts";
import { runIntegrationJob } from "./run.ts";

const KIND = "integration", RESULTS_VERSION = 1;

interface Run extends Pick<IntegrationSettings, "collection" | "method" | "corpora" | "seed"> {
  recipe: RecipeName;
  vectors: VectorChoice;
  sentences: number;
}

/** `members` serve only to guess its length. */
function jobOf(run: Run, members: MemberData[] = []): Job<IntegrationSettings> {
  const { collection, method, corpora, seed, vectors, sentences } = run;
  const oneFold = sentences <= FOLD_SENTENCES, slowStart = method === "concat";
  const schedule = resolveRecipe(run.recipe, { oneFold, sentences, slowStart });
  const recipe = { ...schedule, name: [run.recipe, vectors.name].filter(Boolean).join("-") };
  const hashes = {
    corpora: Object.fromEntries(
      COLLECTIONS[collection].map(({ name }) => [name, datasetHashes(name)]),
    ),
    vectors: vectors.hash,
  };
  const tokens = (part: "train" | "devel") => countTokens(members.flatMap((m) => m[part]));
  const subject = method === "separate" ? corpora[0].name : collection;
  return defineJob({
    kind: KIND,
    resultsVersion: RESULTS_VERSION,
    settings: { collection, method, corpora, recipe, seed, hashes },
    title: `integration ${subject} ${method} ${recipe.name} seed ${seed}`,
    needs: [],
    seconds: trainingSeconds(recipe, tokens("train"), tokens("devel")),
  });
}

export const INTEGRATION: Experiment<IntegrationRecord> = {
  description: "one tagger from BC2GM, BC5CDR, NCBI-disease and linnaeus",
  kind: KIND,
  record: IntegrationRecord,
  async plan({ corpus, recipe = "fast", vectors: path }) {
    if (corpus && corpus !== "toy") {
      throw new UserError(
        "The integration has four corpora of its own, and takes only --corpus toy",
      );
    }
    const collection = corpus ?? "biomedical", all = await loadCollection(collection);
    const vectors = await chooseVectors(path, all.flatMap(({ train }) => train));
    return (seed) => {
      const job = (method: Run["method"], members: MemberData[]) => {
        const corpora = members.map(({ name, type }) => ({ name, type }));
        const sentences = members.flatMap(({ train }) => train).length;
        return jobOf({ collection, method, corpora, seed, recipe, vectors, sentences }, members);
      };
      return [job("partial", all), job("concat", all), ...all.map((one) => job("separate", [one]))];
    };
  },
  run: runIntegrationJob,
  current({ settings, training }) {
    const named = parseRecipeName(settings);
    const sentences = training.reduce((sum, corpus) => sum + corpus.sentences, 0);
    return named && jobOf({ ...settings, ...named, sentences });
  },
  tables: integrationFiles,
  summary: formatIntegration,
};
