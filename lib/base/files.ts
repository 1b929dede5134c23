/** Reading and writing whole files, with failures that are fit to show to a user. */
import { join } from "node:path";
import { UserError } from "./errors.ts";
import { host } from "./host.ts";

/** A write that failed for want of space. Later writes would fail too, so a run of jobs stops. */
export class DiskFull extends UserError {}

/** A path inside the checkout, wherever the user stands. */
export function projectPath(...parts: string[]): string {
  return join(host.root, ...parts);
}

export function isNotFound(error: unknown): boolean {
  const { name, code } = Object(error);
  return name === "NotFound" || code === "ENOENT";
}

/** Why a file operation failed, without the codes and paths that the system adds. */
export function causeOf(error: unknown): string {
  if (isNotFound(error)) return "no such file";
  // Deno's own calls say "Cause (os error 20): …", and those of `node:fs` "ENOTDIR: cause, open …".
  return (error as Error).message.replace(/ \(os error.*|^E[A-Z]+: |, \w+ '.*/gs, "");
}

/** Turns a failed file operation into one line that names the action, the file and the cause. */
export function fileError(action: string, path: string, error: unknown): UserError {
  const cause = causeOf(error);
  // A full disk is recognised by the message, since Deno gives no error code to a quota or a size
  // limit.
  const full = /no space left|not enough space|quota exceeded|file too large/i.test(cause);
  return new (full ? DiskFull : UserError)(`Cannot ${action} ${path}: ${cause}`);
}

/** Does something to a file, and words a failure as `fileError` does. */
export async function attempt<T>(action: string, path: string, work: () => T): Promise<Awaited<T>> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof UserError ? error : fileError(action, path, error);
  }
}

export function readBytes(path: string): Promise<Uint8Array> {
  return attempt("read", path, () => host.readFile(path));
}

/** A file of our own, in UTF-8. A user's file goes through `decodeText`, which checks it. */
export async function readText(path: string): Promise<string> {
  return new TextDecoder().decode(await readBytes(path));
}

/** The sorted paths of a folder's entries whose names match. A missing folder has none. */
export function filesIn(folder: string, pattern: RegExp = /./s): string[] {
  const names = host.exists(folder) ? host.entriesOf(folder).map(({ name }) => name) : [];
  return names.filter((name) => pattern.test(name)).sort().map((name) => join(folder, name));
}

/** A temporary folder, removed with its contents when it is disposed of. */
export function scratchFolder(): { path: string } & Disposable {
  const path = Deno.makeTempDirSync({ prefix: "partial-ner-" });
  return { path, [Symbol.dispose]: () => host.remove(path) };
}

/** Writes a whole file or, if anything fails, leaves what was there. Creates missing folders. */
export function writeAtomically(path: string, content: Uint8Array | string): Promise<void> {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  return attempt("write", path, () => host.writeFile(path, bytes));
}
