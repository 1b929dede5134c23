/** The executor for a Slurm cluster. It says what needs what, and Slurm does all the scheduling. */
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../../base/errors.ts";
import { projectPath } from "../../base/files.ts";
import type { Job, JobPaths } from "../../jobs/job.ts";
import { takeTurn } from "../../jobs/records.ts";
import { WORKER, writingIn } from "../local.ts";
import { arrayName, batchPath, logPath, saveBatch } from "./batches.ts";
import { largestArray, sbatch } from "./commands.ts";
import { countStates, describeUnfinished, findUnfinished, type Unfinished } from "./status.ts";

/** For each run, in sbatch's own notation. What is left out is the cluster's default. */
export interface Resources {
  readonly partition?: string;
  readonly time?: string;
  readonly memory?: string;
  /** More options, such as `--account=lab`. */
  readonly sbatch?: readonly string[];
}

const SCRIPT = projectPath("lib", "executors", "slurm", "task.sh");
const TASK = projectPath("lib", "executors", "slurm", "task.ts");

/** The options of sbatch that we set ourselves, and those that would hide the arrays from us. */
const RESERVED =
  /^(-[adJoMW]|--(array|dependency|job-name|output|kill-on-invalid-dep|clusters?|wait|wrap)(=|$))/;

function resourceOptions({ partition, time, memory, sbatch = [] }: Resources): string[] {
  for (const option of sbatch) {
    if (!/^--?\w/.test(option)) {
      throw new UserError(`Cannot pass ${option} to sbatch: write it as --sbatch=--option=value`);
    }
    if (RESERVED.test(option)) {
      throw new UserError(`Cannot pass ${option} to sbatch: the runs could not be followed`);
    }
  }
  const named = Object.entries({ partition, time, mem: memory })
    .flatMap(([name, value]) => value === undefined ? [] : `--${name}=${value}`);
  // sbatch heeds the last of each, so the user's overrule these.
  return ["--ntasks=1", "--cpus-per-task=1", "--export=ALL", ...named, ...sbatch];
}

/** Compute nodes may have no network, so every package that they import is fetched from here. */
async function cachePackages(): Promise<void> {
  const args = ["cache", "--quiet", TASK, WORKER];
  const { success, stderr } = await new Deno.Command(Deno.execPath(), { args, cwd: projectPath() })
    .output();
  if (success) return;
  const cause = new TextDecoder().decode(stderr).trim().replace(/\s+/g, " ");
  throw new UserError(`Cannot fetch the packages that the runs need: ${cause}`);
}

/** For each job that is queued and can still run: Slurm's id, by ours. */
function underWay(unfinished: readonly Unfinished[]): Map<string, string> {
  const missing = new Set(unfinished.map(({ job }) => job.id));
  const ids = new Map<string, string>();
  for (const { job, entry } of unfinished) {
    // One that is completing has failed, and Slurm is about to cancel those that need it.
    if (!entry || entry.state === "COMPLETING") continue;
    if (job.needs.every((id) => ids.has(id) || !missing.has(id))) ids.set(job.id, entry.id);
  }
  return ids;
}

/** Submits one array, and returns its id. Its elements start once all of `after` have succeeded. */
async function submitArray(jobs: Job[], paths: JobPaths, after: string[], options: string[]) {
  const { out } = paths;
  const stamp = await saveBatch({ places: paths, jobs });
  const batch = batchPath(out, stamp);
  return await sbatch([
    ...options,
    `--job-name=${arrayName(out, stamp)}`,
    `--array=0-${jobs.length - 1}`,
    `--output=${logPath(out.replaceAll("%", "%%"), stamp, "%a")}`,
    "--open-mode=append", // A requeued element keeps its log.
    // Without the second, the dependants of a failure would stay in the queue for ever.
    ...after.length ? [`--dependency=afterok:${after.join(":")}`, "--kill-on-invalid-dep=yes"] : [],
    SCRIPT,
    ...[Deno.execPath(), "run", "--cached-only", "--no-prompt", "-RE", "--allow-run"],
    ...[writingIn(out), TASK, batch],
  ]);
}

/**
 * Submits those of `jobs` that are neither finished nor queued. Jobs that wait for the same others
 * share an array. If sbatch refuses one, those before it stay queued.
 */
async function submitMissing(
  jobs: readonly Job[],
  paths: JobPaths,
  resources: Resources,
): Promise<void> {
  const { out } = paths;
  const options = resourceOptions(resources);

  if (out.includes("\\")) {
    throw new UserError(`Cannot use ${out}: Slurm writes no log to a path with a backslash`);
  }
  using _ = await takeTurn(out, "slurm");
  const size = await largestArray();
  await cachePackages();
  const unfinished = await findUnfinished(jobs, out);
  const ids = underWay(unfinished);
  const missing = new Set(unfinished.map(({ job }) => job.id));
  const wanted = unfinished.map(({ job }) => job).filter(({ id }) => !ids.has(id));
  const awaited = ({ needs }: Job) => needs.filter((id) => missing.has(id));
  // A job follows those that it needs, so each group follows theirs.
  for (const group of Map.groupBy(wanted, (job) => awaited(job).join()).values()) {
    const after = awaited(group[0]).map((id) => ids.get(id)!);
    for (let first = 0; first < group.length; first += size) {
      const part = group.slice(first, first + size);
      const array = await submitArray(part, paths, after, options);
      part.forEach(({ id }, index) => ids.set(id, `${array}_${index}`));
      console.error(
        `Submitted array ${array}, of ${part.length} ${part.length === 1 ? "run" : "runs"}.`,
      );
    }
  }
}

/** The queue is asked less and less often, to spare a controller that everyone shares. */
const FIRST_POLL_SECONDS = 1;
const LAST_POLL_SECONDS = 60;

const isQueued = ({ entry }: Unfinished) => entry !== undefined;

/**
 * Submits what is missing and shows where the jobs stand. Returns how many ended with no record, or
 * "queued" while Slurm still has some, which with `wait` is never.
 */
export async function runOnSlurm(
  jobs: readonly Job[],
  paths: JobPaths,
  options: Resources & { wait?: boolean },
): Promise<number | "queued"> {
  const look = () => findUnfinished(jobs, paths.out);
  const show = (some: Unfinished[]) =>
    some.map(describeUnfinished).forEach((s) => console.error(s));
  show((await look()).filter(({ entry, log }) => log && entry?.state !== "PENDING"));
  await submitMissing(jobs, paths, options);

  let unfinished = await look();
  let said = "";
  for (let pause = FIRST_POLL_SECONDS;; pause = Math.min(1.2 * pause, LAST_POLL_SECONDS)) {
    const counts = countStates(unfinished, jobs.length);
    if (counts !== said) console.error(`Slurm: ${counts}.`);
    said = counts;
    if (!unfinished.some(isQueued)) break;
    if (!options.wait) return "queued";
    await sleep(pause * 1000);
    try {
      unfinished = await look();
    } catch (error) {
      // A controller that is busy or restarting should not end days of waiting.
      if (!(error instanceof UserError)) throw error;
      console.error(`warning: ${error.message}`);
    }
  }
  show(unfinished);
  return unfinished.length;
}
