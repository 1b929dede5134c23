/** One tagger from four real corpora, beside four taggers from one each. */
import { UserError } from "../../base/errors.ts";
import { countTokens } from "../../corpus/sentence.ts";
import { ONE_FOLD_RECIPES, type Recipe, type RecipeName, RECIPES } from "../../training/recipes.ts";
import { sizedRecipe } from "../../training/sizing.ts";
import type { Experiment, Request } from "../experiment.ts";
import { defineJob, type Job } from "../job.ts";
import { chooseVectors } from "../job_vectors.ts";
import { trainingSeconds } from "../training_events.ts";
import { loadCollection, type MemberData } from "./data.ts";
import {
  type IntegrationMethod,
  type IntegrationSettings,
  KIND,
  loadIntegrationRuns,
  RESULTS_VERSION,
} from "./record.ts";
import { formatIntegration, integrationCsv } from "./rows.ts";

/** A corpus no larger than the folds of Table 2 gets their longer schedule. */
const FOLD_SENTENCES = 6000;

function recipeOf(name: RecipeName, method: IntegrationMethod, members: MemberData[]): Recipe {
  const sentences = members.flatMap(({ train }) => train).length;
  const base = (sentences <= FOLD_SENTENCES ? ONE_FOLD_RECIPES : RECIPES)[name];
  // Only the toy corpora are small enough for this to change anything.
  const recipe = sizedRecipe(base, sentences);
  // As in Table 2, Concat starts slowly and always runs to the cap.
  return method === "concat" ? { ...recipe, patience: null } : recipe;
}

async function plan(request: Request): Promise<Job<IntegrationSettings>[]> {
  if (request.corpus === "jnlpba") {
    throw new UserError("The integration has four corpora of its own; leave out --corpus jnlpba");
  }
  const collection = request.corpus ?? "biomedical", all = await loadCollection(collection);
  const train = all.flatMap((member) => member.train);
  const { hash: vectors, name } = await chooseVectors(request.vectors, train);
  const hashes = { corpora: Object.fromEntries(all.map((m) => [m.name, m.hashes])), vectors };

  function jobOf(method: IntegrationMethod, members: MemberData[], seed: number) {
    const base = recipeOf(request.recipe ?? "fast", method, members);
    const recipe = { ...base, name: name ? `${base.name}-${name}` : base.name };
    const corpora = members.map(({ name, type }) => ({ name, type }));
    const tokens = (part: "train" | "devel") => countTokens(members.flatMap((m) => m[part]));
    const subject = method === "separate" ? members[0].name : collection;
    return defineJob<IntegrationSettings>({
      kind: KIND,
      resultsVersion: RESULTS_VERSION,
      settings: { collection, method, corpora, recipe, seed, hashes },
      title: `integration ${subject} ${method} ${recipe.name} seed ${seed}`,
      needs: [],
      seconds: trainingSeconds(recipe, tokens("train"), tokens("devel")),
    });
  }
  return Array.from({ length: request.seeds ?? 1 }, (_, i) => [
    jobOf("partial", all, i + 1),
    jobOf("concat", all, i + 1),
    ...all.map((member) => jobOf("separate", [member], i + 1)),
  ]).flat();
}

export const INTEGRATION: Experiment = {
  description: "one tagger from BC2GM, BC5CDR, NCBI-disease and linnaeus",
  plan,
  async report(out, ids) {
    const records = await loadIntegrationRuns(out);
    return {
      files: new Map(records.length > 0 ? [["integration.csv", integrationCsv(records)]] : []),
      text: formatIntegration(records.filter(({ id }) => ids.has(id))),
    };
  },
};
