import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { UserError } from "./errors.ts";
import { waitForLock } from "./lock.ts";

/** A write that failed for want of space, as those after it would. */
export class DiskFull extends UserError {}

/** A path inside the checkout, wherever the user stands. */
export function projectPath(...parts: string[]): string {
  return join(fileURLToPath(new URL("../..", import.meta.url)), ...parts);
}

/** Turns a failed file operation into one line that names the action, the file and the cause. */
export function fileError(action: string, path: string, error: unknown): UserError {
  const cause = error instanceof Deno.errors.NotFound
    ? "no such file"
    : (error as Error).message.replace(/ \(os error.*/s, "");
  // By its words, since Deno gives no code to a quota or a limit on size.
  const full = /no space left|not enough space|quota exceeded|file too large/i.test(cause);
  return new (full ? DiskFull : UserError)(`Cannot ${action} ${path}: ${cause}`);
}

/** Does something to a file, and words a failure as `fileError` does. */
export async function attempt<T>(action: string, path: string, work: () => T): Promise<Awaited<T>> {
  try {
    return await work();
  } catch (error) {
    throw fileError(action, path, error);
  }
}

export function readBytes(path: string): Promise<Uint8Array> {
  return attempt("read", path, () => Deno.readFile(path));
}

/** A hidden file beside `path`, for some purpose of ours. */
export function hiddenBeside(path: string, purpose: string): string {
  return join(dirname(path), `.${basename(path)}.${purpose}`);
}

/** Where `path` is while it is being written. */
export function draftOf(path: string): string {
  return hiddenBeside(path, "unsaved");
}

/**
 * Writes a whole file or, if anything fails, leaves what was there. Creates missing folders.
 * A file has one draft, which writers take in turn, so what a kill leaves goes with the next write.
 */
export function writeAtomically(path: string, content: Uint8Array | string): Promise<void> {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  return attempt("write", path, async () => {
    const linked = (await Deno.lstat(path).catch(() => undefined))?.isSymlink;
    const target = linked ? await Deno.realPath(path).catch(() => path) : path;
    const draft = draftOf(target), old = await Deno.stat(target).catch(() => undefined);
    using lock = await waitForLock(draft);
    // Not every user may give a file away, and not every file system has modes.
    const inherit = async (extraMode: number) => {
      if (!old) return;
      await Deno.chown(draft, old.uid, old.gid).catch(() => {});
      await Deno.chmod(draft, old.mode! | extraMode).catch(() => {});
    };
    await inherit(0o200); // Private from the start if the file is, yet open to being taken over.
    await lock.file.truncate();
    for (let done = 0; done < bytes.length;) done += await lock.file.write(bytes.subarray(done));
    await lock.file.sync();
    await inherit(0);
    await Deno.rename(draft, target);
  });
}
