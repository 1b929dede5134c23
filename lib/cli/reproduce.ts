import { Option } from "commander";
import { availableParallelism } from "node:os";
import { join, relative, resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import { attempt, writeAtomically } from "../base/files.ts";
import { waitForLock } from "../base/lock.ts";
import { executeCourse } from "../course/execute.ts";
import type { Experiment, Request } from "../runs/experiment.ts";
import { BOTH_PAPERS, EXPERIMENTS } from "../runs/experiments.ts";
import type { Job, Places } from "../runs/job.ts";
import { missingJobs, runLocally } from "../runs/local.ts";
import { duration, expectedSeconds, showProgress } from "../runs/progress.ts";
import { LOCAL_FOLDER, lockPath, removeLeftovers } from "../runs/records.ts";
import { listUnfinished, runOnSlurm } from "../runs/slurm/executor.ts";
import type { Resources } from "../runs/slurm/submit.ts";
import { stopOnSignals } from "../runs/stop.ts";
import { RECIPES } from "../training/recipes.ts";
import { SHIPPED_VECTORS } from "../vectors/load.ts";
import { defineCommand, runCommand, wholeNumber } from "./command.ts";

interface Options extends Pick<Request, "seeds" | "recipe" | "corpus">, Resources {
  full?: boolean;
  experiment?: string;
  vectors?: string;
  jobs: number;
  executor: "local" | "slurm";
  wait?: boolean;
  notebooks: boolean;
  dryRun?: boolean;
  out?: string;
}

const SLURM_OPTIONS = ["partition", "time", "memory", "sbatch", "wait"] as const;

const secondsSince = (start: number) => (performance.now() - start) / 1000;

function banner(message: string): void {
  console.error(`\n${"!".repeat(78)}\n${message}\n${"!".repeat(78)}\n`);
}

/** Returns how many jobs did not finish. */
async function runJobs(jobs: Job[], places: Places, parallel: number, signal: AbortSignal) {
  const start = performance.now();
  let outcomes;
  {
    using observer = showProgress(jobs, parallel);
    signal.addEventListener("abort", observer[Symbol.dispose]);
    outcomes = await runLocally(jobs, places, { parallel, observer, signal });
  }
  console.error(`Training took ${duration(secondsSince(start))}.`);
  return [...outcomes.values()].filter(({ state }) => state !== "done").length;
}

async function runNotebooks(out: string, jobs: number): Promise<void> {
  const start = performance.now();
  await executeCourse({
    outFolder: join(out, "notebooks"),
    env: { PARTIAL_NER_OUT: out },
    jobs,
    onDone: ({ name, seconds }) => console.error(`Executed ${name} in ${duration(seconds)}`),
  });
  console.error(`The notebooks took ${duration(secondsSince(start))}.`);
}

/** Returns the summary of `jobs`. In turn, or a slower command could put older tables back. */
async function writeTables(experiment: Experiment, jobs: Job[], out: string): Promise<string> {
  const path = lockPath(out, "tables");
  using _ = await attempt("write", path, () => waitForLock(path));
  const { files, text } = await experiment.report(out, new Set(jobs.map(({ id }) => id)));
  for (const [name, content] of files) await writeAtomically(join(out, name), content);
  return text;
}

function estimate(missing: Job[], parallel: number | "slurm"): string {
  if (parallel !== "slurm") {
    const time = duration(expectedSeconds(missing, parallel));
    return `Expect about ${time}, ${parallel} at a time. The same command resumes.`;
  }
  const [all, longest] = [1, Infinity].map((cores) => duration(expectedSeconds(missing, cores)));
  return `Expect about ${all} of one core in all, and ${longest} for the longest run.`;
}

async function reproduce(options: Options): Promise<void> {
  const onSlurm = options.executor === "slurm";
  const stray = SLURM_OPTIONS.find((name) => options[name] !== undefined);
  if (stray && !onSlurm) throw new UserError(`--${stray} needs --executor slurm`);
  const signal = stopOnSignals(
    `${onSlurm ? "What was submitted goes on. " : ""}The same command resumes.`,
  );
  const standard = options.full ? BOTH_PAPERS : EXPERIMENTS.table2;
  const experiment = options.experiment ? EXPERIMENTS[options.experiment] : standard;
  const out = resolve(options.out ?? LOCAL_FOLDER);
  const vectors = options.vectors === "none" ? null : resolve(options.vectors ?? SHIPPED_VECTORS);
  const warnings: string[] = [];
  const warn = (message: string) => (warnings.push(message), banner(message));
  const jobs = await experiment.plan({ ...options, full: options.full ?? false, vectors, warn });
  if (!options.dryRun) await attempt("create", out, () => Deno.mkdir(out, { recursive: true }));
  const missing = missingJobs(jobs, out), parallel = Math.min(options.jobs, missing.length);
  const shownOut = relative(".", out).startsWith("..") ? out : relative(".", out) || ".";

  console.error(`${jobs.length} runs, of which ${shownOut} has ${jobs.length - missing.length}.`);
  if (missing.length > 0) console.error(estimate(missing, onSlurm ? "slurm" : parallel));
  if (options.dryRun) {
    const lines = onSlurm ? await listUnfinished(missing, out) : missing.map(({ title }) => title);
    return lines.forEach((line) => console.log(line));
  }
  // A kill just after a record was saved leaves its checkpoint.
  const lacking = new Set(missing);
  removeLeftovers(out, jobs.filter((job) => !lacking.has(job)));
  const places = { out, vectors: vectors ?? undefined };
  const unfinished = missing.length > 0
    ? await (onSlurm
      ? runOnSlurm(jobs, places, options)
      : runJobs(missing, places, parallel, signal))
    : 0;
  if (unfinished === "queued") {
    console.error(
      "The same command shows how far they are, and writes the tables once all are done.",
    );
    return warnings.forEach(banner);
  }

  const text = await writeTables(experiment, jobs, out);
  try {
    if (unfinished > 0) throw new UserError(`${unfinished} of ${jobs.length} runs did not finish`);
    if (options.notebooks) await runNotebooks(out, options.jobs);
    console.error(`The results are in ${shownOut}.`);
  } finally {
    // Last, where the user will look, whatever else happened.
    if (text) console.log(`\n${text}`);
    warnings.forEach(banner);
  }
}

const experiments = Object.entries(EXPERIMENTS)
  .map(([name, { description }]) => `  ${name.padEnd(12)} ${description}`);

await runCommand(
  defineCommand("reproduce", "Train an experiment's runs, write its tables, execute the notebooks.")
    .option("--full", "every split on the fast recipe, and espa (default: the 5-split on quick)")
    .option("--seeds <n>", "run seeds 1 to n", wholeNumber(1, 1000))
    .addOption(new Option("--recipe <name>", "how to train").choices(Object.keys(RECIPES)))
    .addOption(
      new Option("--experiment <name>", "see below (default: table2)").choices(
        Object.keys(EXPERIMENTS),
      ),
    )
    .addOption(
      new Option("--corpus <name>", "(default: jnlpba, or toy if it cannot be had)")
        .choices(["jnlpba", "toy"]),
    )
    .option("--vectors <file>", "word2vec or GloVe vectors, or none (default: the shipped ones)")
    .option("--jobs <n>", "runs at a time", wholeNumber(1, 1024), availableParallelism())
    .addOption(
      new Option("--executor <name>", "where runs go").choices(["local", "slurm"]).default("local"),
    )
    .option("--no-notebooks", "do not execute the notebooks")
    .option("--dry-run", "list the runs that are missing, and stop")
    .option("--out <folder>", "where results go (default: outputs/local in the checkout)")
    .optionsGroup("With --executor slurm:")
    .option("--partition <name>", "sbatch's --partition")
    .option("--time <limit>", "sbatch's --time, for each run")
    .option("--memory <size>", "sbatch's --mem, for each run")
    .option(
      "--sbatch <option>",
      "any other option, as in --sbatch=--account=lab; may be repeated",
      (option, earlier: string[] = []) => [...earlier, option],
    )
    .option("--wait", "stay until the runs end, and then write the tables")
    .addHelpText("after", `\nExperiments:\n${experiments.join("\n")}`)
    .action(reproduce),
);
