/** Run records: one JSON file a finished job, under `OUT/records`. Any may be gzipped afterwards. */
import { basename, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { stringify } from "safe-stable-stringify";
import { z } from "zod";
import { UserError } from "../base/errors.ts";
import {
  attempt,
  fileError,
  filesIn,
  projectPath,
  readBytes,
  writeAtomically,
} from "../base/files.ts";
import { sha256 } from "../base/hash.ts";
import { host } from "../base/host.ts";
import { waitForLock } from "../base/lock.ts";
import { Identity, upgradeRecord } from "./identity.ts";
import type { Job } from "./job.ts";

const FORMAT = "partial-ner/run";
const VERSION = 1;

/** The fields of every record. Each kind of job adds its settings and results. */
export const RecordHead = z.object({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  id: z.string(),
  kind: z.string(),
  resultsVersion: z.int(),
  /** The ids of the records that it read, if it read any. The oldest records do not say. */
  needs: z.array(z.string()).readonly().optional(),
  /** The code that ran, with "-dirty" if it had changes; null outside a git checkout. */
  commit: z.string().nullable(),
  machine: z.object({ cpu: z.string(), os: z.string(), deno: z.string() }),
  finished: z.iso.datetime(),
});
export type RecordHead = z.infer<typeof RecordHead>;

/** The head of a record whose job trained a tagger. */
export const TaggerRecordHead = RecordHead.extend({ identity: Identity });

/** The entities behind an F1. */
export const StoredCounts = z.object({ correct: z.int(), predicted: z.int(), gold: z.int() });

/** The correct, predicted and gold entities in each test sentence, for bootstrap intervals. */
export const CountsBySentence = z.array(z.tuple([z.number(), z.number(), z.number()]));

/** The committed runs. */
export const REFERENCE_FOLDER: string = projectPath("outputs", "reference");
/** The user's own runs, unless `--out` says otherwise. */
export const LOCAL_FOLDER: string = projectPath("outputs", "local");

/** Where a notebook finds the reader's own runs. `reproduce` passes its folder in the environment. */
export function ownFolder(): string {
  return host.setting("PARTIAL_NER_OUT") ?? LOCAL_FOLDER;
}

const plainPath = (out: string, id: string) => join(out, "records", `${id}.json`);

/**
 * Where a job's record is, or will be. A plain file wins over a gzipped one, since a run that is
 * done again writes a plain one.
 */
export function recordPath(out: string, id: string): string {
  const plain = plainPath(out, id);
  return [plain, `${plain}.gz`].find(host.exists) ?? plain;
}

export function checkpointPath(out: string, id: string): string {
  return join(out, "checkpoints", `${id}.safetensors`);
}

/** Held by the process that is doing a job, or writing the tables. */
export function lockPath(out: string, id: string): string {
  return join(out, "checkpoints", `${id}.lock`);
}

/** Waits for the lock of that name, and takes it. */
export function takeTurn(out: string, name: string, signal?: AbortSignal): Promise<Disposable> {
  const path = lockPath(out, name);
  return attempt("write", path, () => waitForLock(path, { signal }));
}

/** Removes the checkpoints, drafts and locks of jobs that have their records. */
export function removeLeftovers(out: string, finished: readonly Job[]): void {
  for (const path of filesIn(join(out, "checkpoints"))) {
    if (finished.some(({ id }) => basename(path).includes(id))) host.remove(path);
  }
}

export async function currentCommit(): Promise<string | null> {
  if (!host.hasProcesses) return null;
  const args = ["describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"];
  const git = new Deno.Command("git", { args, cwd: projectPath() });
  try {
    return new TextDecoder().decode((await git.output()).stdout).trim() || null;
  } catch {
    return null; // No git.
  }
}

export async function saveRecord(out: string, job: Job, commit: string | null, results: object) {
  const { id, kind, resultsVersion, identity, settings } = job;
  const head: RecordHead = {
    format: FORMAT,
    version: VERSION,
    id,
    kind,
    resultsVersion,
    needs: job.needs.length > 0 ? job.needs : undefined,
    commit,
    machine: host.machine(),
    finished: new Date().toISOString(),
  };
  const record = { ...head, identity, settings, ...results };
  // A field a line: small, and still readable with `head`.
  const lines = Object.entries({ ...record, checksum: sha256(JSON.stringify(record)) })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${JSON.stringify(key)}:${JSON.stringify(value)}`);
  await writeAtomically(plainPath(out, id), `{\n${lines.join(",\n")}\n}\n`);
}

function parseWith<T>(path: string, schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [{ path: field, message }] = error.issues;
  throw new UserError(
    `Cannot read ${path}: it is no version ${VERSION} run record (${field.join(".")}: ${message})`,
  );
}

/** A record file's text. If it cannot be unzipped this is empty, which counts as damaged. */
function textOf(path: string, bytes: Uint8Array): string {
  try {
    return new TextDecoder().decode(path.endsWith(".gz") ? gunzipSync(bytes) : bytes);
  } catch {
    return "";
  }
}

/** A record's fields, or undefined if it is damaged. The checksum is optional in version 1. */
function parseRecord(text: string): Record<string, unknown> | undefined {
  try {
    const { checksum, ...record } = JSON.parse(text);
    if (checksum === undefined || checksum === sha256(JSON.stringify(record))) return record;
  } catch {
    return undefined;
  }
}

/**
 * Whether a job has its record. `damaged` also covers a sound record of other settings that was
 * given this job's name.
 */
export function recordState(out: string, job: Job): "absent" | "damaged" | "sound" {
  const path = recordPath(out, job.id);
  if (!host.exists(path)) return "absent";
  let record;
  try {
    record = parseRecord(textOf(path, host.readFileSync(path)));
  } catch (error) {
    throw fileError("read", path, error);
  }
  const identity = (run?: Partial<Record<keyof Job, unknown>>) =>
    stringify([run?.id, run?.kind, run?.resultsVersion, run?.settings]);
  if (identity(record) !== identity(job)) return "damaged";
  // An id does not cover the settings of the jobs that it needs.
  return stringify(record!.needs ?? job.needs) === stringify(job.needs) ? "sound" : "absent";
}

function soundRecord(path: string, text: string): unknown {
  const record = parseRecord(text);
  if (record) return upgradeRecord(record);
  throw new UserError(`Cannot read ${path}: it is damaged. Delete it to have that run redone.`);
}

export async function readRecord<T>(path: string, schema: z.ZodType<T>): Promise<T> {
  return parseWith(path, schema, soundRecord(path, textOf(path, await readBytes(path))));
}

/** Every record of one kind in a folder of runs, by id. A missing folder has none. */
export async function readRecords<T extends RecordHead>(
  out: string,
  kind: string,
  schema: z.ZodType<T>,
): Promise<T[]> {
  const packed = await host.packedRecords(out, kind);
  if (packed) return packed as T[];
  const records: T[] = [];
  // Dot files are what macOS leaves beside copies.
  const ids = filesIn(join(out, "records")).flatMap((path) =>
    basename(path).match(/^([^.].*)\.json(\.gz)?$/)?.[1] ?? []
  );
  for (const id of new Set(ids)) {
    const path = recordPath(out, id);
    const text = textOf(path, await readBytes(path));
    // Skip a record of another kind without parsing it, if it is laid out as we wrote it.
    if ((text.match(/^"kind":"(\w+)",$/m)?.[1] ?? kind) !== kind) continue;
    const value = soundRecord(path, text);
    if (parseWith(path, RecordHead, value).kind === kind) {
      records.push(parseWith(path, schema, value));
    }
  }
  return records.sort((a, b) => a.id.localeCompare(b.id, "en", { numeric: true }));
}
