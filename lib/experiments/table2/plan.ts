/** The jobs of Table 2, and of the experiments around it. */
import type { Dataset } from "../../corpus/parts.ts";
import { countTokens } from "../../corpus/sentence.ts";
import { toyDataset } from "../../corpus/toy.ts";
import { datasetHashes, isDatasetName } from "../../datasets/datasets.ts";
import { type Identity, vectorsHash } from "../../jobs/identity.ts";
import { defineJob, type Job } from "../../jobs/job.ts";
import type { Architecture } from "../../tagger/architecture.ts";
import type { Recipe } from "../../training/recipes.ts";
import { isKnownRecipe, jobRecipe, trainingSeconds } from "../tagger_job.ts";
import { METHOD_SPECS, TABLE2_METHODS } from "./data.ts";
import type { Table2Record, Table2Settings } from "./record.ts";
import { type OwnParts, runTable2Job } from "./run.ts";

/**
 * The size of JNLPBA's training set. With it, a record's job can be planned again without the
 * corpus.
 */
const JNLPBA_SENTENCES = 16_807;

/** What a seed's runs have in common. */
export interface Setup extends Pick<Identity, "recipe" | "vectors" | "encoder"> {
  readonly dataset: Pick<Dataset, "name" | "types" | "hashes" | "train" | "devel">;
  readonly seed: number;
}

interface Variant extends Pick<Table2Settings, "sample"> {
  architecture?: Partial<Architecture>;
  vectors?: false;
  subwords?: false;
  epochs?: number;
  propagateTeacherEpochs?: number;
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
  "weak-teachers": { propagateTeacherEpochs: 1 },
  "50-epochs": { epochs: 50 },
};

/** The variants that take a part of the tagger away. */
export const ABLATIONS = Object.keys(VARIANTS).filter((name) => name.startsWith("no-"));

/** 1-Type gets only so many seeds, since it takes a run for each type and no claim rests on it. */
const ONE_TYPE_SEEDS = 3;

export type Table2Job = Job<Table2Settings>;

/** One run of a seed. By default it has all the types and the whole budget. */
export interface Run
  extends Partial<Pick<Table2Settings, "types" | "fold" | "share" | "sentences">> {
  method: Table2Settings["method"];
  variant?: string;
  /** A caller's own parts, and the fingerprint of each. A recipe of their own is used as it is. */
  own?: OwnParts & { recipe?: Recipe; fingerprints: Table2Settings["own"] };
}

/** The variant of every run that has a part of a caller's own. Our tables leave those out. */
const OWN_VARIANT = "own";

function recipeOf(identity: Identity, run: Run, types: number): Recipe {
  const { own, share, sentences = JNLPBA_SENTENCES } = run;
  const { learnsFrom } = METHOD_SPECS[run.method];
  const variant = VARIANTS[run.variant!] ?? {};
  const method = own?.method ?? METHOD_SPECS[run.method].method;
  const fitting = {
    sentences: learnsFrom === "one fold" ? Math.ceil(sentences / types) : sentences,
    slowStart: method.trustsOutside && learnsFrom === "folds",
  };
  const recipe = jobRecipe(identity, {
    ...!own?.recipe && fitting,
    share,
    subwords: variant.vectors ?? variant.subwords,
    epochs: run.method === "teacher" ? variant.propagateTeacherEpochs : variant.epochs,
  }, own?.recipe);
  return { ...recipe, architecture: { ...recipe.architecture, ...variant.architecture } };
}

/** Teachers learn by the ordinary CRF, so they take all of a caller's parts but the method. */
function withoutMethod({ method: _, fingerprints, ...parts }: NonNullable<Run["own"]>): Run["own"] {
  if (!Object.values(parts).some(Boolean)) return undefined;
  return { ...parts, fingerprints: { ...fingerprints, method: undefined } };
}

/** The run's job, last, after those of any teachers that it needs. */
function jobsOf(setup: Setup, run: Run): Table2Job[] {
  const { dataset, seed, ...choices } = setup;
  const corpus = dataset.name;
  const variant = VARIANTS[run.variant!] ?? {};
  const { types = [...dataset.types], method, fold, share = 1, own } = run;
  const { sentences = corpus === "jnlpba" ? undefined : dataset.train.length } = run;
  const teacher = (fold: number) =>
    jobsOf(setup, { ...run, method: "teacher", fold, own: own && withoutMethod(own) });
  const { needsTeachers } = own?.method ?? METHOD_SPECS[method].method;
  const teachers = needsTeachers ? types.flatMap((_, fold) => teacher(fold)) : [];

  const identity = { ...choices, variant: own ? OWN_VARIANT : run.variant };
  const recipe = recipeOf(identity, { ...run, sentences }, types.length);
  const vectors = variant.vectors === false ? null : vectorsHash(identity);
  const folds = METHOD_SPECS[method].learnsFrom === "one fold" ? 1 / types.length : 1;
  const title = [
    corpus,
    method === "one-type" ? `${method} ${types[0]}` : `${types.length}-split ${method}`,
    fold !== undefined && types[fold],
    share !== 1 && `budget ${share}`,
    `${recipe.name} seed ${seed}`,
  ];
  const job = defineJob<Table2Settings>({
    kind: "table2",
    identity,
    settings: {
      corpus,
      sentences,
      types,
      method,
      fold,
      share,
      sample: variant.sample,
      own: own?.fingerprints,
      recipe,
      encoder: identity.encoder,
      seed,
      hashes: { ...dataset.hashes, vectors },
    },
    title: title.filter(Boolean).join(" "),
    needs: teachers.map(({ id }) => id),
    seconds: trainingSeconds(
      recipe,
      countTokens(dataset.train) * share * folds,
      countTokens(dataset.devel),
    ),
    run: own?.method || own?.encoder || own?.folds
      ? (job, paths, notify) => runTable2Job(job, paths, notify, own)
      : undefined,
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
    if (!METHOD_SPECS[method].extra) {
      return sizes.map((n) => ({ method, types: types.slice(0, n) }));
    }
    if (!extras) return [];
    if (method !== "one-type") return [{ method }];
    return seed > ONE_TYPE_SEEDS ? [] : types.map((type) => ({ method, types: [type] }));
  });
}

/** The setup of a record, as it stands today. It reads no corpus. */
export function setupOf({ identity, settings }: {
  identity: Identity;
  settings: Pick<Table2Settings, "corpus" | "types" | "seed" | "hashes">;
}): Setup | undefined {
  if (!isKnownRecipe(identity) || identity.variant === OWN_VARIANT) return undefined;
  const { corpus: name, types, seed } = settings;
  const { recipe, vectors, encoder } = identity;
  const hashes = isDatasetName(name) ? datasetHashes(name) : settings.hashes;
  // The toy corpus is generated, and its first records do not give its size.
  const train = name === "toy" ? toyDataset().train : [];
  return { recipe, vectors, encoder, seed, dataset: { name, types, hashes, train, devel: [] } };
}

export function currentJob(record: Table2Record): Table2Job | undefined {
  const setup = setupOf(record);
  const { own: _, ...run } = record.settings;
  return setup && jobsOf(setup, { ...run, variant: record.identity.variant }).at(-1);
}
