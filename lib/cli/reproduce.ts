import { Option } from "commander";
import { availableParallelism } from "node:os";
import { join, relative, resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import { fileError, writeAtomically } from "../base/files.ts";
import { executeCourse } from "../course/execute.ts";
import type { Request } from "../runs/experiment.ts";
import { BOTH_PAPERS, EXPERIMENTS } from "../runs/experiments.ts";
import type { Job, Places } from "../runs/job.ts";
import { missingJobs, runLocally } from "../runs/local.ts";
import { duration, expectedSeconds, showProgress } from "../runs/progress.ts";
import { LOCAL_FOLDER } from "../runs/records.ts";
import { RECIPES } from "../training/recipes.ts";
import { SHIPPED_VECTORS } from "../vectors/load.ts";
import { defineCommand, runCommand, wholeNumber } from "./command.ts";

interface Options extends Pick<Request, "seeds" | "recipe" | "corpus"> {
  full?: boolean;
  experiment?: string;
  vectors?: string;
  jobs: number;
  notebooks: boolean;
  dryRun?: boolean;
  out?: string;
}

const secondsSince = (start: number) => (performance.now() - start) / 1000;

function banner(message: string): void {
  console.error(`\n${"!".repeat(78)}\n${message}\n${"!".repeat(78)}\n`);
}

/** Returns how many jobs did not finish. */
async function runJobs(jobs: Job[], places: Places, parallel: number): Promise<number> {
  const start = performance.now();
  let outcomes;
  {
    using observer = showProgress(jobs, parallel);
    outcomes = await runLocally(jobs, places, { parallel, observer });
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

async function reproduce(options: Options): Promise<void> {
  const standard = options.full ? BOTH_PAPERS : EXPERIMENTS.table2;
  const experiment = options.experiment ? EXPERIMENTS[options.experiment] : standard;
  const out = resolve(options.out ?? LOCAL_FOLDER);
  const vectors = options.vectors === "none" ? null : resolve(options.vectors ?? SHIPPED_VECTORS);
  const warnings: string[] = [];
  const warn = (message: string) => (warnings.push(message), banner(message));
  const jobs = await experiment.plan({ ...options, full: options.full ?? false, vectors, warn });
  if (!options.dryRun) {
    await Deno.mkdir(out, { recursive: true }).catch((error) => {
      throw fileError("create", out, error);
    });
  }
  const missing = missingJobs(jobs, out), parallel = Math.min(options.jobs, missing.length);
  const shownOut = relative(".", out).startsWith("..") ? out : relative(".", out) || ".";

  console.error(`${jobs.length} runs, of which ${shownOut} has ${jobs.length - missing.length}.`);
  if (missing.length > 0) {
    const estimate = duration(expectedSeconds(missing, parallel));
    console.error(`Expect about ${estimate}, ${parallel} at a time. The same command resumes.`);
  }
  if (options.dryRun) return missing.forEach(({ title }) => console.log(title));
  const places = { out, vectors: vectors ?? undefined };
  const unfinished = missing.length > 0 ? await runJobs(missing, places, parallel) : 0;

  const { files, text } = await experiment.report(out, new Set(jobs.map(({ id }) => id)));
  for (const [name, content] of files) await writeAtomically(join(out, name), content);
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
    .addOption(new Option("--executor <name>", "where runs go").choices(["local"]).default("local"))
    .option("--no-notebooks", "do not execute the notebooks")
    .option("--dry-run", "list the runs that are missing, and stop")
    .option("--out <folder>", "where results go (default: outputs/local in the checkout)")
    .addHelpText("after", `\nExperiments:\n${experiments.join("\n")}`)
    .action(reproduce),
);
