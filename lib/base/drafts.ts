/** Replacing a file whole, by way of a draft beside it. */
import { basename, dirname, join } from "node:path";
import pRetry from "p-retry";
import { waitForLock } from "./lock.ts";

/** A hidden file beside `path`, for some purpose of ours. */
export function hiddenBeside(path: string, purpose: string): string {
  return join(dirname(path), `.${basename(path)}.${purpose}`);
}

/** Where `path` is while it is being written. */
export function draftOf(path: string): string {
  return hiddenBeside(path, "unsaved");
}

/**
 * Windows refuses a rename while a virus scanner or an indexer has either file open, with the same
 * error as for a lasting refusal. So there it is tried for ten seconds.
 */
export function renameWhenFree(from: string, to: string): Promise<void> {
  return pRetry(() => Deno.rename(from, to), {
    retries: Deno.build.os === "windows" ? 9 : 0,
    minTimeout: 20,
    shouldRetry: ({ error }) => error.name !== "NotFound",
  });
}

/** A file has one draft, which writers take in turn, so what a kill leaves goes with the next write. */
export async function replaceFile(path: string, bytes: Uint8Array): Promise<void> {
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
  await renameWhenFree(draft, target);
}
