/** `deno task reproduce`: plans an experiment, runs what is missing, and writes its tables. */
import type { Command } from "commander";
import { join, relative, resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import { attempt, writeAtomically } from "../base/files.ts";
import { checkRunsFolder } from "../base/folders.ts";
import { duration } from "../base/progress.ts";
import { byPart, type Dataset } from "../corpus/parts.ts";
import type { Sentence } from "../corpus/sentence.ts";
import { CorpusUnavailable } from "../datasets/fetch.ts";
import { removeCorpusCopies } from "../executors/corpus_copies.ts";
import { missingJobs, runLocally } from "../executors/local.ts";
import { expectedSeconds, expectedWait, showProgress } from "../executors/progress.ts";
import { runOnSlurm } from "../executors/slurm/executor.ts";
import { describeUnfinished, findUnfinished } from "../executors/slurm/status.ts";
import { stopOnSignals } from "../executors/stop.ts";
import { type Experiment, planJobs, type Request } from "../experiments/experiment.ts";
import { EXPERIMENTS } from "../experiments/experiments.ts";
import { formatFindings, resultsIn } from "../experiments/results.ts";
import { asStudy, STUDY_TABLE } from "../experiments/study.ts";
import { formatTables } from "../experiments/table.ts";
import type { Table2Record } from "../experiments/table2/record.ts";
import { saveUserDataset, userDataset } from "../experiments/user_corpus.ts";
import { openEncoder } from "../features/store.ts";
import { readSentences } from "../formats/read.ts";
import { renamer } from "../formats/renaming.ts";
import type { Job, JobPaths } from "../jobs/job.ts";
import { LOCAL_FOLDER, removeLeftovers, takeTurn } from "../jobs/records.ts";
import type { Tokens } from "../tagger/batch.ts";
import { executeCourse } from "../tools/notebooks/execute.ts";
import { parseCorpusSpec } from "../training/sources.ts";
import { SHIPPED_VECTORS } from "../vectors/load.ts";
import { runCommand } from "./command.ts";
import { readOptionsOf } from "./reading.ts";
import { type Options, refuseIgnoredFlags, reproduceCommand } from "./reproduce_flags.ts";

const secondsSince = (start: number) => (performance.now() - start) / 1000;

function banner(message: string): void {
  console.error(`\n${"!".repeat(78)}\n${message}\n${"!".repeat(78)}\n`);
}

/** Returns how many jobs did not finish. */
async function runJobs(jobs: Job[], paths: JobPaths, parallel: number, signal: AbortSignal) {
  const start = performance.now();
  const observer = showProgress(jobs, parallel);
  signal.addEventListener("abort", observer[Symbol.dispose]);
  const outcomes = await runLocally(jobs, paths, { parallel, observer, signal }).finally(
    observer[Symbol.dispose],
  );
  console.error(`Training took ${duration(secondsSince(start))}.`);
  return [...outcomes.values()].filter(({ state }) => state !== "done").length;
}

async function runNotebooks(out: string, jobs: number): Promise<void> {
  console.error("They are printed once the notebooks have run on them.");
  const start = performance.now();
  await executeCourse({
    outFolder: join(out, "notebooks"),
    env: { PARTIAL_NER_OUT: out },
    jobs,
    onDone: ({ name, seconds }) => console.error(`Executed ${name} in ${duration(seconds)}`),
  });
  console.error(`The notebooks took ${duration(secondsSince(start))}.`);
}

/** `--train FILE=A,B` states the split's types, unless `--types` chooses among them. */
async function readUserCorpus(options: Options): Promise<Dataset | undefined> {
  const { train, dev, test, types, corpus } = options;
  if (!(train ?? dev ?? test ?? types)) return;
  if (!train || !dev || !test || corpus) {
    throw new UserError("A corpus of your own needs --train, --dev and --test, and no --corpus");
  }
  const specs = byPart((part) => parseCorpusSpec({ train, devel: dev, test }[part]));
  const paths = byPart((part) => specs[part].path);
  const reading = readOptionsOf(options);
  const rename = renamer(reading.rename);
  const read = {
    train: await readSentences(paths.train, reading),
    devel: await readSentences(paths.devel, reading),
    test: await readSentences(paths.test, reading),
  };
  const dataset = userDataset(paths, read, types ?? specs.train.types?.map(rename));
  for (const { path, types: stated } of Object.values(specs)) {
    const lacking = stated && dataset.types.find((type) => !stated.map(rename).includes(type));
    if (lacking) {
      throw new UserError(`Cannot use ${path}: it must annotate ${lacking}, which the split has`);
    }
  }
  return dataset;
}

/** The user's encoder, for the experiments that need one. `prepare` caches all that their plans name. */
async function chooseEncoder(name: string) {
  const features = await openEncoder(name);
  const read: Tokens[] = [];
  return {
    id: features.id,
    willRead: (sentences: readonly Sentence[]) =>
      sentences.forEach(({ tokens }) => read.push(tokens)),
    prepare: () => features.prepare(read),
  };
}

/** `--full` on its own means Table 2 and, on real data, ESPA with its own number of seeds. */
async function plan(options: Options, request: Request): Promise<Map<Experiment, Job[]>> {
  const chosen: Experiment = EXPERIMENTS[options.experiment ?? "table2"];
  const planned = new Map([[chosen, await planJobs(chosen, request, options.seeds)]]);
  const isWholePaper = request.full && !options.experiment && !request.methods;
  if (!isWholePaper || (request.corpus ?? "jnlpba") !== "jnlpba") return planned;
  try {
    planned.set(EXPERIMENTS.espa, await planJobs(EXPERIMENTS.espa, request));
  } catch (error) {
    if (request.corpus || !(error instanceof CorpusUnavailable)) throw error;
    request.warn(`The espa experiment is left out, for want of its corpora.\n${error.message}`);
  }
  return planned;
}

/** Returns a summary. Commands take turns here, or a slow one could put older tables back. */
async function writeTables(
  planned: Map<Experiment, Job[]>,
  out: string,
  ownCorpus: boolean,
): Promise<string> {
  using _ = await takeTurn(out, "tables");
  const results = await resultsIn(out);
  for (const [name, content] of Object.entries(results.tables)) {
    await writeAtomically(join(out, name), content);
  }
  const ids = new Set([...planned.values()].flat().map(({ id }) => id));
  const done = [...results.runs.values()].flat().filter(({ id }) => ids.has(id));
  const summaries = [...planned.keys()].flatMap(({ kind, tables, remark }) => {
    const records = done.filter((record) => record.kind === kind);
    return records.length > 0 ? [formatTables(tables, records), remark && `${remark}\n`] : [];
  });
  // The papers make no claim about a user's corpus, so its runs are judged as `compare` would.
  const verdicts = ownCorpus
    ? formatTables([STUDY_TABLE], asStudy(done as Table2Record[]))
    : formatFindings(results, done);
  return [...summaries, verdicts].filter(Boolean).join("\n");
}

function estimate(missing: Job[], parallel: number | "slurm"): string {
  if (parallel !== "slurm") return `${expectedWait(missing, parallel)} The same command resumes.`;
  const [all, longest] = [1, Infinity].map((cores) => duration(expectedSeconds(missing, cores)));
  return `Expect about ${all} of one core in all, and ${longest} for the longest run.`;
}

async function reproduce(options: Options, command: Command): Promise<void> {
  refuseIgnoredFlags(options, command);
  const onSlurm = options.executor === "slurm";
  const signal = stopOnSignals(
    `${onSlurm ? "What was submitted goes on. " : ""}The same command resumes.`,
  );
  if (options.out !== undefined) checkRunsFolder(options.out);
  const out = resolve(options.out ?? LOCAL_FOLDER);
  const vectors = options.vectors === "none" ? null : resolve(options.vectors ?? SHIPPED_VECTORS);
  const warnings: string[] = [];
  function warn(message: string): void {
    warnings.push(message);
    banner(message);
  }
  // Warnings are repeated last of all, where the user will look.
  const remind = () => warnings.forEach((text) => console.error(`warning: ${text.split("\n")[0]}`));
  const { full = false, recipe, method: methods } = options;
  const yours = await readUserCorpus(options);
  const encoder = options.encoder === undefined ? undefined : await chooseEncoder(options.encoder);
  const planned = await plan(options, {
    encoder,
    full,
    recipe,
    methods,
    corpus: yours ?? options.corpus,
    vectors,
    warn,
  });
  const jobs = [...planned.values()].flat();
  if (!options.dryRun) await attempt("create", out, () => Deno.mkdir(out, { recursive: true }));
  const missing = missingJobs(jobs, out);
  const parallel = Math.min(options.jobs, missing.length);
  const shownOut = relative(".", out).startsWith("..") ? out : relative(".", out) || ".";

  console.error(`${jobs.length} runs, of which ${shownOut} has ${jobs.length - missing.length}.`);
  if (missing.length > 0) console.error(estimate(missing, onSlurm ? "slurm" : parallel));
  if (options.dryRun) {
    const lines = onSlurm
      ? (await findUnfinished(missing, out)).map(describeUnfinished)
      : missing.map(({ title }) => title);
    return lines.forEach((line) => console.log(line));
  }
  if (missing.length > 0) await encoder?.prepare();
  if (yours && missing.length > 0) await saveUserDataset(yours, out);
  // A job that was killed just after saving its record has left its checkpoint behind.
  const lacking = new Set(missing);
  removeLeftovers(out, jobs.filter((job) => !lacking.has(job)));
  const paths = { out, vectors: vectors ?? undefined };
  let unfinished: number | "queued" = 0;
  if (missing.length > 0) {
    unfinished = onSlurm
      ? await runOnSlurm(jobs, paths, options)
      : await runJobs(missing, paths, parallel, signal);
  }
  if (unfinished === "queued") {
    console.error(
      "The same command shows how far they are, and writes the tables once all are done.",
    );
    return remind();
  }

  await removeCorpusCopies(out);
  const text = await writeTables(planned, out, yours !== undefined);
  try {
    if (unfinished > 0) throw new UserError(`${unfinished} of ${jobs.length} runs did not finish`);
    console.error(`The results are in ${shownOut}.`);
    if (options.notebooks) await runNotebooks(out, options.jobs);
  } finally {
    // The tables are printed even if a run or a notebook failed.
    if (text) console.log(`\n${text}`);
    remind();
  }
}

await runCommand(reproduceCommand().action(reproduce));
