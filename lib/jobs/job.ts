/** A *job* is one run of an experiment, as data that can be sent to another process or machine. */
import { stringify } from "safe-stable-stringify";
import { sha256 } from "../base/hash.ts";
import type { Identity } from "./identity.ts";

/**
 * A pure function of its settings that leaves one record. An experiment is a list of jobs, each
 * after those it needs; executors only run them.
 */
export interface Job<Settings = unknown> {
  /** A readable name and a hash of `kind`, `resultsVersion` and `settings`. */
  readonly id: string;
  /** The `kind` of the experiments that can run it. */
  readonly kind: string;
  /** A refactoring keeps it. A fix that changes results raises it, and those runs are redone. */
  readonly resultsVersion: number;
  /** All that decides the result, the hashes of the data included. Plain JSON. */
  readonly settings: Settings;
  /**
   * The identity of a job that trains a tagger. It follows from the settings, so the id leaves it
   * out.
   */
  readonly identity?: Identity;
  readonly title: string;
  /** The ids of the jobs whose records it reads. */
  readonly needs: readonly string[];
  /** A guess at its seconds on one core, for progress bars. */
  readonly seconds: number;
  /** For a job with a caller's own functions, which no other process has: runs it in this one. */
  run?(job: Job<Settings>, paths: JobPaths, notify: Notify): Promise<object>;
}

/** Gives a job its id. By default it needs no other job, and its `resultsVersion` is 1. */
export function defineJob<Settings>(
  declared:
    & Omit<Job<Settings>, "id" | "resultsVersion" | "needs">
    & Partial<Pick<Job, "resultsVersion" | "needs">>,
): Job<Settings> {
  const { kind, settings, title, resultsVersion = 1, needs = [] } = declared;
  const hash = sha256(stringify([kind, resultsVersion, settings]));
  const name = title.toLowerCase().replace(/[^a-z0-9]+/g, "-");
  return { ...declared, resultsVersion, needs, id: `${name}-${hash.slice(0, 12)}` };
}

/** Where things are on this machine. Nothing here may change a result. */
export interface JobPaths {
  readonly out: string;
  /** The file of word vectors, if the settings name one by its hash. */
  readonly vectors?: string;
}

/** What a running job tells its executor. */
export type JobEvent =
  | { type: "progress"; fraction: number }
  /** `curve` is the devel F1 of every epoch so far, those before a resumption included. */
  | { type: "status"; text: string; curve?: number[] }
  | { type: "warning"; text: string };

/**
 * How a job reports an event. Training awaits the result after each epoch, which gives a notebook
 * time to draw.
 */
export type Notify = (event: JobEvent) => unknown;
