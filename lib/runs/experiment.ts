import type { DatasetName } from "../corpus/datasets.ts";
import type { RecipeName } from "../training/recipes.ts";
import type { Job } from "./job.ts";

/** What the user asked `reproduce` for. An experiment has its own default for what is missing. */
export interface Request {
  readonly full: boolean;
  readonly seeds?: number;
  readonly recipe?: RecipeName;
  readonly corpus?: DatasetName;
  /** A file of word vectors, or null for none. */
  readonly vectors: string | null;
  /** Tells the user something that they must not miss. */
  warn(message: string): void;
}

export interface Experiment {
  readonly description: string;
  /** Makes sure of the data, and lists the jobs, each after those it needs. */
  plan(request: Request): Promise<Job[]>;
  /** From the records in `out`: its tables by file name, and a summary of the runs in `ids`. */
  report(
    out: string,
    ids: ReadonlySet<string>,
  ): Promise<{ files: Map<string, string>; text: string }>;
}
