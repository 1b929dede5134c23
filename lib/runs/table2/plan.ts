/** The jobs of Table 2, and of the experiments around it. */
import { type Dataset, datasetHashes, isDatasetName } from "../../corpus/datasets.ts";
import { countTokens } from "../../corpus/sentence.ts";
import type { Architecture } from "../../tagger/architecture.ts";
import { type Recipe, resolveRecipe } from "../../training/recipes.ts";
import { defineJob, type Job } from "../job.ts";
import { type Naming, parseRecipeName, recipeName, trainingSeconds } from "../tagger_job.ts";
import { ROWS, TABLE2_METHODS } from "./data.ts";
import type { Table2Settings } from "./record.ts";

export const KIND = "table2", RESULTS_VERSION = 1;

/** What a seed's runs have in common. */
export interface Setup extends Omit<Naming, "variant"> {
  readonly dataset: Pick<Dataset, "name" | "types" | "hashes" | "train" | "devel">;
  readonly seed: number;
}

interface Variant extends Pick<Table2Settings, "sample"> {
  architecture?: Partial<Architecture>;
  vectors?: false;
  subwords?: false;
  epochs?: number;
  teacherEpochs?: number;
}

/** Each changes one thing in a run. Its name follows the recipe's, as in `fast-no-characters`. */
export const VARIANTS: Record<string, Variant> = {
  "no-vectors": { vectors: false },
  "no-subwords": { subwords: false },
  "no-characters": { architecture: { characterUnits: 0 } },
  "no-pairwise": { architecture: { potential: "emission-transition" } },
  "no-constraints": { architecture: { constrained: false } },
  abstracts: { sample: "abstracts" },
  first: { sample: "first" },
  last: { sample: "last" },
  "weak-teachers": { teacherEpochs: 1 },
  "50-epochs": { epochs: 50 },
};

/** The variants that take a part of the tagger away. */
export const ABLATIONS = Object.keys(VARIANTS).filter((name) => name.startsWith("no-"));

/** 1-Type takes a run for each type, and no claim rests on it. */
const ONE_TYPE_SEEDS = 3;

export type Table2Job = Job<Table2Settings>;

/** One run of a seed. By default it has all the types and the whole budget. */
export interface Run
  extends Partial<Pick<Table2Settings, "types" | "fold" | "share" | "sentences">> {
  method: Table2Settings["method"];
  variant?: string;
}

function recipeOf(setup: Setup, run: Run & { types: string[] }): Recipe {
  const { types, share, sentences } = run, { method, learnsFrom } = ROWS[run.method];
  const variant = VARIANTS[run.variant!] ?? {}, oneFold = learnsFrom === "one fold";
  const recipe = resolveRecipe(setup.recipe, {
    oneFold,
    share,
    sentences: sentences && Math.ceil(sentences / (oneFold ? types.length : 1)),
    slowStart: method.trustsOutside && learnsFrom === "folds",
    // They make up for the words that the shipped vectors lack. A user's file is read as it is.
    subwords: ["quick", "fast"].includes(setup.recipe) && setup.vectors.name === undefined &&
      variant.vectors !== false,
    epochs: run.method === "teacher" ? variant.teacherEpochs : variant.epochs,
  });
  return {
    ...recipe,
    name: recipeName({ ...setup, variant: run.variant }),
    architecture: { ...recipe.architecture, ...variant.architecture },
    enrichment: variant.subwords === false ? undefined : recipe.enrichment,
  };
}

/** The run's job, last, after those of any teachers that it needs. */
function jobsOf(setup: Setup, run: Run): Table2Job[] {
  const { dataset, seed, encoder } = setup,
    corpus = dataset.name,
    variant = VARIANTS[run.variant!] ?? {};
  const { types = [...dataset.types], method, fold, share = 1 } = run;
  const { sentences = isDatasetName(corpus) ? undefined : dataset.train.length } = run;
  const teachers = ROWS[method].method.needsTeachers
    ? types.flatMap((_, fold) => jobsOf(setup, { ...run, method: "teacher", fold }))
    : [];
  const recipe = recipeOf(setup, { ...run, types, sentences }), { sample } = variant;
  const hashes = {
    ...dataset.hashes,
    vectors: variant.vectors === false ? null : setup.vectors.hash,
  };
  const folds = ROWS[method].learnsFrom === "one fold" ? 1 / types.length : 1;
  const title = [
    corpus,
    method === "one-type" ? `${method} ${types[0]}` : `${types.length}-split ${method}`,
    fold !== undefined && types[fold],
    share !== 1 && `budget ${share}`,
    `${recipe.name} seed ${seed}`,
  ];
  const job = defineJob({
    kind: KIND,
    resultsVersion: RESULTS_VERSION,
    settings: {
      corpus,
      sentences,
      types,
      method,
      fold,
      share,
      sample,
      recipe,
      encoder,
      seed,
      hashes,
    },
    title: title.filter(Boolean).join(" "),
    needs: teachers.map(({ id }) => id),
    seconds: trainingSeconds(
      recipe,
      countTokens(dataset.train) * share * folds,
      countTokens(dataset.devel),
    ),
  });
  return [...teachers, job];
}

/** Each job once. Teachers come first and short runs last, which keeps the cores busy. */
export function planRuns(setup: Setup, runs: readonly Run[]): Table2Job[] {
  const jobs = new Map(runs.flatMap((run) => jobsOf(setup, run)).map((job) => [job.id, job]));
  const rank = ({ settings, seconds }: Table2Job) => settings.method === "teacher" ? 1e9 : seconds;
  return [...jobs.values()].sort((a, b) => rank(b) - rank(a));
}

/** The split of all the types, or also the next two. By default `quick` leaves out the extra rows. */
export function table2Runs(
  { dataset, recipe, seed }: Setup,
  full: boolean,
  extras = recipe !== "quick",
): Run[] {
  const types = [...dataset.types];
  const sizes = (full ? [0, 1, 2] : [0]).map((less) => types.length - less).filter((n) => n > 1);
  return TABLE2_METHODS.flatMap((method): Run[] => {
    if (!ROWS[method].extra) return sizes.map((n) => ({ method, types: types.slice(0, n) }));
    if (!extras) return [];
    if (method !== "one-type") return [{ method }];
    return seed > ONE_TYPE_SEEDS ? [] : types.map((type) => ({ method, types: [type] }));
  });
}

/** The jobs of one seed of Table 2. */
export function planTable2(setup: Setup, full: boolean): Table2Job[] {
  return planRuns(setup, table2Runs(setup, full));
}

/** The setup that a record names, as it stands today and with no sentences. */
export function setupOf(
  settings: Pick<Table2Settings, "corpus" | "types" | "recipe" | "encoder" | "seed" | "hashes">,
): Setup & Pick<Run, "variant"> | undefined {
  const { corpus: name, types, seed } = settings, named = parseRecipeName(settings);
  const hashes = isDatasetName(name) ? datasetHashes(name) : settings.hashes;
  return named && { ...named, seed, dataset: { name, types, hashes, train: [], devel: [] } };
}

export function currentJob({ settings }: { settings: Table2Settings }): Table2Job | undefined {
  const setup = setupOf(settings);
  return setup && jobsOf(setup, { ...settings, variant: setup.variant }).at(-1);
}
