/** What an experiment declares, and the one loader of its records. */
import { stringify } from "safe-stable-stringify";
import type { z } from "zod";
import type { Dataset } from "../corpus/parts.ts";
import type { Sentence } from "../corpus/sentence.ts";
import type { DatasetName } from "../datasets/datasets.ts";
import type { PretrainedId } from "../features/features.ts";
import type { Identity } from "../jobs/identity.ts";
import type { Job, JobPaths, Notify } from "../jobs/job.ts";
import { readRecords, type RecordHead } from "../jobs/records.ts";
import type { RecipeName } from "../training/recipes.ts";
import type { Table } from "./table.ts";

/** What the user asked `reproduce` for. An experiment has its own default for what is missing. */
export interface Request {
  readonly full: boolean;
  readonly recipe?: RecipeName;
  /** One of ours by name, or the user's. */
  readonly corpus?: DatasetName | Dataset;
  /** Only these rows of an experiment on splits. */
  readonly methods?: readonly string[];
  /** A file of word vectors, or null for none. */
  readonly vectors: string | null;
  /** For an experiment that `needsEncoder`. Its plan names the sentences that its runs will read. */
  readonly encoder?: { id: PretrainedId; willRead(sentences: readonly Sentence[]): void };
  /** Tells the user something that they must not miss. */
  warn(message: string): void;
}

export type RunRecord = RecordHead & { identity?: Identity; settings: { seed: number } };

/** The fields that a job adds to its record. */
export type Results<R extends RunRecord> = Omit<R, keyof RunRecord>;

export interface Experiment<R extends RunRecord = RunRecord> {
  readonly description: string;
  /**
   * Names its records. Experiments of one kind share `record`, `run` and `current`, and so share
   * runs.
   */
  readonly kind: string;
  readonly record: z.ZodType<R>;
  /** How many seeds it runs without `--seeds`. Default: 1. */
  readonly seeds?: number;
  readonly needsEncoder?: true;
  /** The flags of `reproduce` that it cannot use. `reason` follows "…, which". */
  readonly refuses?: { flags: readonly string[]; reason: string };
  /**
   * Fetches the data, and gives a function from a seed to its jobs, each after those that it needs.
   */
  plan(request: Request): Promise<(seed: number) => Job<R["settings"]>[]>;
  /**
   * Runs one job. Its checkpoints have the job's id in their names, and are removed once the record
   * is saved.
   */
  run(
    job: Job<R["settings"]>,
    paths: JobPaths,
    notify: Notify,
  ): Promise<Results<R>>;
  /** The job that today's code would plan for this record's identity. It needs no corpus. */
  current(record: R): Job | undefined;
  /** Written from every run in the folder, and printed from those that were asked for. */
  readonly tables: readonly Table<R>[];
  /** What `reproduce` prints below the tables. */
  readonly remark?: string;
}

/**
 * An experiment's jobs, one whole seed after another, so that an unfinished experiment still gives
 * a table.
 */
export async function planJobs(
  experiment: Experiment,
  request: Request,
  seeds: number = experiment.seeds ?? 1,
): Promise<Job[]> {
  const jobsOf = await experiment.plan(request);
  return Array.from({ length: seeds }, (_, i) => jobsOf(i + 1)).flat();
}

const isGroup = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Each setting in which `ran` differs from `planned`, as in `rate=0.01`. */
function departures(ran: unknown, planned: unknown, key = ""): string[] {
  if (isGroup(ran) && isGroup(planned)) {
    return Object.keys({ ...planned, ...ran }).sort()
      .flatMap((name) => departures(ran[name], planned[name], name));
  }
  const [was, is] = [ran, planned].map((value) => stringify(value) ?? "none");
  return was === is ? [] : [`${key}=${was.replace(/"|(?<=[0-9a-f]{8})[0-9a-f]{4,}/g, "")}`];
}

/**
 * The runs in a folder, in the order of their ids. A run is found by its settings, never by its
 * date: if they are no longer what its recipe's name stands for, its identity is `stale`. A run of
 * other settings that has no recipe is left out.
 */
export async function loadRuns<R extends RunRecord>(
  experiment: Experiment<R>,
  out: string,
): Promise<R[]> {
  const runs = new Map<string, R>();
  for (const record of await readRecords(out, experiment.kind, experiment.record)) {
    const deciding = ({ resultsVersion, settings, needs }: Job | R) => (
      { resultsVersion, settings, needs: record.needs && needs?.map((id) => id.slice(-8)) }
    );
    const planned = experiment.current(record) ?? record;
    const stale = departures(deciding(record), deciding(planned)).join(" ");
    if (stale && !record.identity) continue;
    // A copy of a file is not another run.
    runs.set(
      stringify(deciding(record)),
      stale ? { ...record, identity: { ...record.identity, stale } } : record,
    );
  }
  return [...runs.values()];
}
