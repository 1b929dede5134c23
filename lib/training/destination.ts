/** Where a model goes, and the checkpoints that wait beside it. */
import { existsSync, readdirSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import {
  attempt,
  draftOf,
  fileError,
  hiddenBeside,
  readBytes,
  writeAtomically,
} from "../base/files.ts";
import { host } from "../base/host.ts";
import { waitForLock } from "../base/lock.ts";
import type { CheckpointSlot } from "./checkpoint.ts";
import { teacherCheckpoint } from "./self_training.ts";

/** Refuses now, and leaves no trace, if the model could not be written hours from now. */
export function checkDestination(out: string, inputs: readonly string[]): void {
  const refusal = (cause: string) => new UserError(`Cannot write ${out}: ${cause}`);
  if (/(^|[\\/])$/.test(out)) throw refusal("expected the name of a file");
  if (existsSync(out)) {
    if (!statSync(out).isFile()) throw refusal("it is a folder or a device, not a file");
    const real = realpathSync(out);
    if (inputs.some((input) => existsSync(input) && realpathSync(input) === real)) {
      throw refusal("it is one of the inputs");
    }
  }
  let folder = dirname(resolve(out));
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  // As long as a checkpoint's name while it is being written, which is the longest that we need.
  const longest = withDrafts(checkpointBeside(out, crypto.randomUUID())).at(-1)!;
  const probe = join(folder, basename(longest));
  try {
    writeFileSync(probe, new Uint8Array());
    rmSync(probe);
  } catch (error) {
    throw fileError("write", out, error);
  }
}

/** A checkpoint that is kept in a file. */
export function checkpointFile(path: string): CheckpointSlot {
  const get = (name: string) => existsSync(name) ? readBytes(name) : undefined;
  return { name: path, store: { get, set: writeAtomically } };
}

/** `fingerprint` is a hash of all that decides the run, so no other run finds this file. */
export function checkpointBeside(out: string, fingerprint: string): string {
  return `${out}.${fingerprint.slice(0, 16)}.checkpoint`;
}

/** The files that a run with this checkpoint may resume from. */
export function filesOf(checkpoint: string): string[] {
  return [checkpoint, teacherCheckpoint(checkpoint)];
}

function withDrafts(checkpoint: string): string[] {
  return filesOf(checkpoint).flatMap((path) => [path, draftOf(path)]);
}

/** The checkpoints, whole or half written, of every unfinished run that was bound for `out`. */
export function checkpointsBeside(out: string): string[] {
  if (!existsSync(dirname(out))) return [];
  const paths = readdirSync(dirname(out)).flatMap((name) => {
    const fingerprint = name.match(/.*\.([0-9a-f]{16})\.checkpoint/s)?.[1];
    const path = fingerprint && checkpointBeside(out, fingerprint);
    return path && withDrafts(path).some((file) => basename(file) === name) ? [path] : [];
  });
  return [...new Set(paths)];
}

/** The sole right to train towards a model and to touch the checkpoints beside it. */
export interface Turn extends Disposable {
  /** Once the model is saved. A run that is waiting inherits them, and so trains nothing twice. */
  removeCheckpoints(): void;
}

/** Waits for any other run that is bound for `out`, in this process or another. */
export async function takeTurn(out: string, onWarning: (message: string) => void): Promise<Turn> {
  const [current, next] = ["training", "waiting"].map((purpose) => hiddenBeside(out, purpose));
  const lock = await attempt("write", out, async () => {
    const free = host.tryLock(current);
    if (free) return free;
    onWarning(`Another run is training ${out}. Waiting for it to end.`);
    using _ = await waitForLock(next);
    return await waitForLock(current);
  });
  if (!lock.exclusive) onWarning(`Cannot lock ${current}, so start no other run for ${out}.`);
  return {
    removeCheckpoints() {
      using nobodyWaits = host.tryLock(next);
      for (const path of nobodyWaits ? checkpointsBeside(out) : []) {
        for (const file of withDrafts(path)) rmSync(file, { force: true });
      }
    },
    [Symbol.dispose]: lock[Symbol.dispose],
  };
}
