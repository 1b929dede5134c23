/**
 * What each array runs: `OUT/slurm/STAMP.json`, with a log beside it for each element. It is written
 * before the array is submitted, and the array is named after it, so no kill can part the two.
 */
import { basename, join } from "node:path";
import { UserError } from "../../base/errors.ts";
import { filesIn, readText, writeAtomically } from "../../base/files.ts";
import { sha256 } from "../../base/hash.ts";
import type { Job, JobPaths } from "../../jobs/job.ts";

const FORMAT = "partial-ner/batch";
const VERSION = 1;

interface SlurmBatch {
  /** Stored batches have this name for the paths. */
  readonly places: JobPaths;
  /** By array index. */
  readonly jobs: readonly Job[];
}

export function batchPath(out: string, stamp: string): string {
  return join(out, "slurm", `${stamp}.json`);
}

export function logPath(out: string, stamp: string, index: number | "%a"): string {
  return join(out, "slurm", `${stamp}-${index}.log`);
}

/**
 * The Slurm job name of a batch. It has a hash of the folder's path, since a copy of the folder has
 * the same stamps but none of the arrays.
 */
export function arrayName(out: string, stamp: string): string {
  return `partial-ner-${stamp}-${sha256(Deno.realPathSync(out)).slice(0, 6)}`;
}

/** The stamps of a folder's batches, oldest first. */
function batchStamps(out: string): string[] {
  const stamps = filesIn(join(out, "slurm"), /^\d+\.json$/).map((path) => basename(path, ".json"));
  return stamps.sort((a, b) => +a - +b);
}

/**
 * Saves a batch, and returns its stamp. That is the time, so that no stamp comes again after the
 * folder is emptied.
 */
export async function saveBatch(batch: SlurmBatch): Promise<string> {
  const { out } = batch.places;
  const stamp = `${Math.max(Date.now(), +(batchStamps(out).at(-1) ?? 0) + 1)}`;
  const text = JSON.stringify({ format: FORMAT, version: VERSION, ...batch });
  await writeAtomically(batchPath(out, stamp), `${text}\n`);
  return stamp;
}

export async function readBatch(path: string): Promise<SlurmBatch> {
  const text = await readText(path);
  try {
    const { format, version, places, jobs } = JSON.parse(text);
    if (format === FORMAT && version === VERSION) return { places, jobs };
  } catch { /* As below. */ }
  throw new UserError(`Cannot read ${path}: it is no version ${VERSION} batch. Delete it.`);
}

/** Every job that was submitted for a folder, oldest first, with its place in its batch. */
export async function submittedJobs(out: string) {
  const batches = await Array.fromAsync(batchStamps(out), async (stamp) => {
    const { jobs } = await readBatch(batchPath(out, stamp));
    return jobs.map(({ id }, index) => ({ id, stamp, index }));
  });
  return batches.flat();
}
