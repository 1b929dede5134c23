/** Plans the jobs of a study. A job that `reproduce` also has gets the same id, so they share runs. */
import { stringify } from "safe-stable-stringify";
import { UserError } from "../../base/errors.ts";
import { sha256 } from "../../base/hash.ts";
import { listChoices } from "../../base/options.ts";
import { byPart, type Dataset } from "../../corpus/parts.ts";
import type { TypeSet } from "../../corpus/sentence.ts";
import type { Method } from "../../crf/methods/method.ts";
import { METHODS } from "../../crf/methods/mod.ts";
import { documentsOf, isDatasetName } from "../../datasets/datasets.ts";
import { METHOD_SPECS, simulateCorpora } from "../../experiments/table2/data.ts";
import { chooseDataset } from "../../experiments/table2/experiments.ts";
import { planRuns, type Run, type Setup, type Table2Job } from "../../experiments/table2/plan.ts";
import { chooseVectors } from "../../experiments/tagger_job.ts";
import { userDataset } from "../../experiments/user_corpus.ts";
import { openEncoder } from "../../features/store.ts";
import { readSentences } from "../../formats/read.ts";
import type { CreateEncoder } from "../../tagger/encoder.ts";
import { fingerprintCode } from "../../training/fingerprint.ts";
import { loadRunVectors } from "../../training/vectors.ts";
import { SHIPPED_VECTORS } from "../../vectors/load.ts";
import type { Arm, CompareOptions, DealFolds } from "./options.ts";

export interface StudyPlan {
  readonly dataset: Dataset;
  /** The file of word vectors, if there is one. */
  readonly vectors?: string;
  /** Each job once, after those that it needs, and one whole seed at a time. */
  readonly jobs: Table2Job[];
  /** Each arm's job under each seed. */
  readonly runs: { arm: string; job: Table2Job }[];
  /** Caches the features of any pretrained encoders, which the jobs only read. */
  prepareEncoders(): Promise<void>;
}

async function loadData({ data, types }: CompareOptions, warn: (message: string) => void) {
  if (typeof data !== "object") {
    if (data === undefined || isDatasetName(data)) {
      return await chooseDataset({ corpus: data, warn });
    }
    throw new UserError(
      `There is no data set "${data}": expected "jnlpba", "toy", or { train, devel, test }`,
    );
  }
  const read = (part: typeof data.train) => typeof part === "string" ? readSentences(part) : part;
  const parts = {
    train: await read(data.train),
    devel: await read(data.devel),
    test: await read(data.test),
  };
  // Sentences have no path, so their tables take the name of the data set that they came with.
  const name = "name" in data ? `${data.name}` : "sentences";
  const paths = byPart((part) => typeof data[part] === "string" ? data[part] : `${name}.${part}`);
  return userDataset(paths, parts, typeof types === "object" ? types : undefined);
}

function splitTypes(all: TypeSet, wanted: number | TypeSet = all): string[] {
  const types = typeof wanted === "number" ? all.slice(0, wanted) : [...new Set(wanted)];
  const enough = types.length >= (typeof wanted === "number" ? wanted : 2);
  if (enough && types.every((type) => all.includes(type))) return types;
  throw new UserError(
    `Cannot make a split of ${JSON.stringify(wanted)}: expected two or more of ${listChoices(all)}`,
  );
}

function dealtBy(deal: DealFolds, { train }: Dataset, types: TypeSet, seed: number): number[][] {
  const folds = deal(train, types, seed);
  const isFold = (fold: unknown) =>
    Array.isArray(fold) && fold.length > 0 && fold.every((i) => Number.isInteger(i) && train[i]);
  if (Array.isArray(folds) && folds.length === types.length && folds.every(isFold)) return folds;
  throw new UserError(
    `Cannot use these folds: expected ${types.length} lists, one for each type, that each hold ` +
      `one or more indices from 0 to ${train.length - 1}`,
  );
}

async function requireDocuments({ name, train }: Dataset, types: TypeSet): Promise<void> {
  const documents = isDatasetName(name) ? await documentsOf(name) : train.map((s) => s.document);
  if (new Set<unknown>(documents).size >= types.length) return;
  throw new UserError("Cannot deal whole abstracts: the training set marks too few documents");
}

/** The row of Table 2 whose data an arm gets, and its method if that is not the row's own. */
function methodOfArm({ method = "partial", loss }: Arm): { row: Run["method"]; own?: Method } {
  const row = typeof method === "string" ? method : "partial";
  const given = typeof method === "string" ? METHOD_SPECS[method].method : method;
  if (loss) return { row, own: { ...given, loss } };
  return { row, own: given === METHOD_SPECS[row].method ? undefined : given };
}

/** Hashes of how a caller's method and encoder behave on a job's data, which identify their runs. */
async function fingerprintParts(
  { method, encoder }: { method?: Method; encoder?: CreateEncoder },
  { settings }: Table2Job,
  { dataset: { train }, vectors }: Pick<StudyPlan, "dataset" | "vectors">,
) {
  if (!method && !encoder) return {};
  const { recipe, hashes } = settings;
  const text = { train: train.slice(0, 100), others: [] };
  const wordDimensions = vectors && hashes.vectors
    ? (await loadRunVectors(vectors, recipe, text, 0)).used.dimensions
    : recipe.architecture.wordDimensions;
  const run = {
    corpora: simulateCorpora(train, { ...settings, sample: undefined }),
    architecture: { ...recipe.architecture, wordDimensions },
  };
  return {
    // Stringifying a method keeps its name, settings and flags, and leaves out its functions.
    method: method && sha256(stringify(method) + fingerprintCode({ method }, run)),
    encoder: encoder && fingerprintCode({ method: METHODS.partial, encoder }, run),
  };
}

/** A function from a seed to the arm's jobs, of which its own comes after its teachers'. */
async function planArm(
  arm: Arm,
  shared: Pick<Setup, "vectors" | "encoder"> & { types: string[] },
  study: Pick<StudyPlan, "dataset" | "vectors">,
): Promise<(seed: number) => Table2Job[]> {
  const { recipe = "quick", folds: deal, share, variant } = arm;
  const { dataset } = study;
  const { types, ...choices } = shared;
  const { row, own: method } = methodOfArm(arm);
  if (variant === "abstracts") await requireDocuments(dataset, types);
  const setup = { ...choices, dataset, recipe: typeof recipe === "string" ? recipe : recipe.name };
  const parts = {
    method,
    encoder: typeof arm.encoder === "function" ? arm.encoder : undefined,
    recipe: typeof recipe === "string" ? undefined : recipe,
  };
  const jobsOf = (seed: number, own?: Run["own"]) =>
    planRuns({ ...setup, seed }, [{ method: row, types, share, variant, own }]);
  if (!deal && !Object.values(parts).some(Boolean)) return jobsOf;

  const sample = jobsOf(1, { ...parts, fingerprints: {} }).at(-1)!;
  const code = await fingerprintParts(parts, sample, study);
  return (seed) => {
    const folds = deal && dealtBy(deal, dataset, types, seed);
    const fingerprints = { ...code, folds: folds && sha256(JSON.stringify(folds)) };
    return jobsOf(seed, { ...parts, folds, fingerprints });
  };
}

/** What progress bars call a job. Its id stays that of `reproduce`. */
function titleOf(arm: string, { settings: { types, fold, seed } }: Table2Job): string {
  return `${fold === undefined ? arm : `Teacher of ${types[fold]}`}, seed ${seed}`;
}

export async function planStudy(
  options: CompareOptions,
  warn: (message: string) => void,
): Promise<StudyPlan> {
  const { seeds = 3, recipe, vectors: path = SHIPPED_VECTORS } = options;
  const dataset = await loadData(options, warn);
  const types = splitTypes(dataset.types, options.types);
  const study = { dataset, vectors: path ?? undefined };
  const vectors = await chooseVectors(path, dataset.train);

  const planned = new Map<string, (seed: number) => Table2Job[]>();
  const encoders: Awaited<ReturnType<typeof openEncoder>>[] = [];
  for (const [name, arm] of Object.entries(options.arms)) {
    const features = typeof arm.encoder === "string" ? await openEncoder(arm.encoder) : undefined;
    if (features) encoders.push(features);
    const shared = { types, vectors, encoder: features?.id };
    planned.set(name, await planArm({ ...arm, recipe: arm.recipe ?? recipe }, shared, study));
  }

  const jobs = new Map<string, Table2Job>();
  const runs: StudyPlan["runs"] = [];
  for (let seed = 1; seed <= seeds; seed++) {
    for (const [arm, jobsOf] of planned) {
      const own = jobsOf(seed).map((job) => ({ ...job, title: titleOf(arm, job) }));
      for (const job of own) jobs.set(job.id, job);
      runs.push({ arm, job: own.at(-1)! });
    }
  }
  async function prepareEncoders(): Promise<void> {
    const sentences = [...dataset.train, ...dataset.devel, ...dataset.test];
    for (const features of encoders) await features.prepare(sentences.map(({ tokens }) => tokens));
  }
  return { ...study, jobs: [...jobs.values()], runs, prepareEncoders };
}
