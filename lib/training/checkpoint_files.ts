/** Checkpoints as files, and those that wait beside a model until it is saved. */
import { basename, dirname } from "node:path";
import { checkDestination, checkWritable, safetensorsKind, saveFile } from "../base/destination.ts";
import { draftOf, hiddenBeside } from "../base/drafts.ts";
import { attempt, filesIn, readBytes, writeAtomically } from "../base/files.ts";
import { host } from "../base/host.ts";
import { waitForLock } from "../base/lock.ts";
import { MODEL_FILE } from "../tagger/model_file.ts";
import { type CheckpointSlot, teacherCheckpoint } from "./checkpoint.ts";

/** Refuses now, and leaves no trace, if the model or its checkpoints could not be written later. */
export async function checkModelDestination(out: string, inputs: readonly string[]): Promise<void> {
  await checkDestination(out, MODEL_FILE, inputs);
  // A teacher's checkpoint has the longest name that a run needs.
  checkWritable(teacherCheckpoint(checkpointBeside(out, crypto.randomUUID())), out);
}

const CHECKPOINT_FILE = safetensorsKind("a checkpoint", "partial-ner/checkpoint");

/** The names that we give checkpoints. Such a file is one, even if it is too damaged to show it. */
const OUR_NAME =
  /\.[0-9a-f]{16}\.checkpoint[^\\/]*$|[\\/]checkpoints[\\/][^\\/]*-[0-9a-f]{12}\.[^\\/]*$/;

/** A checkpoint that is kept in a file. It never replaces a file of another kind. */
export function checkpointFile(path: string): CheckpointSlot {
  const get = (name: string) => host.exists(name) ? readBytes(name) : undefined;
  const set = (name: string, bytes: Uint8Array) =>
    OUR_NAME.test(name) ? writeAtomically(name, bytes) : saveFile(name, CHECKPOINT_FILE, bytes);
  return { name: path, store: { get, set } };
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
  const paths = filesIn(dirname(out)).map((path) => basename(path)).flatMap((name) => {
    const fingerprint = name.match(/.*\.([0-9a-f]{16})\.checkpoint/s)?.[1];
    const path = fingerprint && checkpointBeside(out, fingerprint);
    return path && withDrafts(path).some((file) => basename(file) === name) ? [path] : [];
  });
  return [...new Set(paths)];
}

/**
 * Waits for any other run that is bound for `out`, in this process or another. Only the lock's
 * holder trains that model, or touches its checkpoints.
 */
export async function lockModel(out: string, warn: (message: string) => void): Promise<Disposable> {
  const path = hiddenBeside(out, "training");
  const onWait = () => warn(`Another run is training ${out}. Waiting for it to end.`);
  const lock = await attempt(
    "write",
    out,
    () => host.tryLock(path) ?? waitForLock(path, { onWait }),
  );
  if (!lock.exclusive) warn(`Cannot lock ${path}, so start no other run for ${out}.`);
  return lock;
}

export function removeCheckpoints(out: string): void {
  for (const file of checkpointsBeside(out).flatMap(withDrafts)) host.remove(file);
}
