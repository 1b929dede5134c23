/** Where a model goes, and the checkpoints that wait beside it. */
import { basename, dirname } from "node:path";
import { checkDestination, checkWritable, safetensorsKind, saveFile } from "../base/destination.ts";
import { draftOf, hiddenBeside } from "../base/drafts.ts";
import { attempt, filesIn, readBytes, writeAtomically } from "../base/files.ts";
import { host } from "../base/host.ts";
import { waitForLock } from "../base/lock.ts";
import { MODEL_FILE } from "../tagger/model_file.ts";
import type { CheckpointSlot } from "./checkpoint.ts";
import { teacherCheckpoint } from "./self_training.ts";

/** Refuses now, and leaves no trace, if the model may not or could not be written hours from now. */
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

/** A lock on a model's path. Only its holder trains that model, or touches its checkpoints. */
export interface ModelLock extends Disposable {
  /** Call it once the model is saved. */
  removeCheckpoints(): void;
}

/** Waits for any other run that is bound for `out`, in this process or another. */
export async function lockModel(
  out: string,
  onWarning: (message: string) => void,
): Promise<ModelLock> {
  const path = hiddenBeside(out, "training");
  const onWait = () => onWarning(`Another run is training ${out}. Waiting for it to end.`);
  const lock = await attempt(
    "write",
    out,
    () => host.tryLock(path) ?? waitForLock(path, { onWait }),
  );
  if (!lock.exclusive) onWarning(`Cannot lock ${path}, so start no other run for ${out}.`);
  return {
    removeCheckpoints() {
      for (const file of checkpointsBeside(out).flatMap(withDrafts)) host.remove(file);
    },
    [Symbol.dispose]: lock[Symbol.dispose],
  };
}
