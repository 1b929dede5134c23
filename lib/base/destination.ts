/**
 * The rule for every file that a user names as an output, in a command or in the API: it is never
 * one of the inputs, it replaces only a file of its own kind, and it appears whole or not at all.
 * `folders.ts` has the same rule for a folder. Files that we name ourselves, such as records and
 * caches, need only `writeAtomically`.
 */
import { basename, dirname, join, resolve } from "node:path";
import { hiddenBeside } from "./drafts.ts";
import { UserError } from "./errors.ts";
import { attempt, fileError, writeAtomically } from "./files.ts";
import { host } from "./host.ts";

/** What is being written, and how to recognise an earlier file of the same kind. */
export interface FileKind {
  /** For messages, as in "a model". */
  readonly name: string;
  /** `opening` is the first 64 KiB of a file that is not blank, unpacked if it is gzipped. */
  matches(opening: string): boolean;
}

const OPENING_BYTES = 2 ** 16;

/** One of our safetensors files, whose header states its `format`. */
export function safetensorsKind(name: string, format: string): FileKind {
  return { name, matches: (opening) => opening.includes(`{"__metadata__":{"format":"${format}"`) };
}

/** The error for an output that may not be written. */
export function cannotWrite(out: string, cause: string): UserError {
  return new UserError(`Cannot write ${out}: ${cause}`);
}

/** Identifies a file or folder, whatever it is called. Undefined if nothing is there. */
export const identityOf = (path: string): string | undefined => host.stat(path)?.identity;

async function openingOf(path: string): Promise<string> {
  const file = await host.openFile(path);
  const buffer = new Uint8Array(OPENING_BYTES);
  const length = await file.read(buffer).finally(() => file.close());
  const bytes = buffer.subarray(0, length ?? 0);
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return new TextDecoder().decode(bytes);
  const { constants, gunzipSync } = await import("node:zlib");
  const unpacked = gunzipSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH });
  return new TextDecoder().decode(unpacked.subarray(0, OPENING_BYTES));
}

/**
 * Throws if the system would not let `path` be written, which it finds out with a probe file. The
 * message names `out`.
 */
export function checkWritable(path: string, out = path): void {
  let folder = dirname(resolve(path));
  while (!host.exists(folder) && folder !== dirname(folder)) folder = dirname(folder);
  // The probe's name is as long as a draft's, so a name that is too long fails here too.
  const probe = hiddenBeside(join(folder, basename(path)), crypto.randomUUID().slice(0, 7));
  try {
    host.probe(probe);
  } catch (error) {
    throw fileError("write", out, error);
  }
}

/** Refuses a file that the rule forbids or the system would not allow. Call it before the work. */
export async function checkDestination(
  out: string,
  kind: FileKind,
  inputs: readonly string[] = [],
): Promise<void> {
  if (/(^|[\\/])$/.test(out)) throw cannotWrite(out, "expected the name of a file");
  const existing = host.stat(out);
  if (existing) {
    if (!existing.isFile) throw cannotWrite(out, "it is a folder or a device, not a file");
    if (inputs.some((input) => identityOf(input) === existing.identity)) {
      throw cannotWrite(out, "it is one of the inputs; give the output another name");
    }
    const opening = await attempt("write", out, () => openingOf(out));
    const blank = opening.length < OPENING_BYTES && opening.trim() === "";
    if (!blank && !kind.matches(opening)) {
      throw cannotWrite(out, `it exists and is not ${kind.name}; give another name, or delete it`);
    }
  }
  checkWritable(out);
}

/** Checks, and then writes the whole file or leaves what was there. Creates missing folders. */
export async function saveFile(
  out: string,
  kind: FileKind,
  content: Uint8Array | string,
  inputs: readonly string[] = [],
): Promise<void> {
  await checkDestination(out, kind, inputs);
  await writeAtomically(out, content);
}
