/** Where a command's result goes: standard output, or a file that appears whole or not at all. */
import { Option } from "commander";
import { statSync } from "node:fs";
import { renameWhenFree } from "../base/drafts.ts";
import { UserError } from "../base/errors.ts";
import { draftOf, fileError } from "../base/files.ts";
import { waitForLock } from "../base/lock.ts";

type Pieces = AsyncIterable<string> | Iterable<string>;

/** The exit codes that a shell gives a process ended by each signal. */
const SIGNALS = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 } as const;

export const outOption = () =>
  new Option("--out <file>", "write this file, whole or not at all, or for brat this folder");

/** Whether two names, or links, lead to one file. */
export function isSameFile(a: string, b: string): boolean {
  try {
    return Deno.realPathSync(a) === Deno.realPathSync(b) && statSync(a).isFile();
  } catch {
    return false;
  }
}

/** As UTF-8, and compressed if `name` ends in `.gz`. */
async function* bytesOf(pieces: Pieces, name: string): AsyncGenerator<Uint8Array> {
  const encoder = new TextEncoder();
  if (/\.gz$/i.test(name)) {
    return yield* ReadableStream.from(pieces).pipeThrough(new TextEncoderStream())
      .pipeThrough(new CompressionStream("gzip"));
  }
  for await (const piece of pieces) yield encoder.encode(piece);
}

async function writeAll(target: Pick<Deno.FsFile, "write">, name: string, pieces: Pieces) {
  for await (const bytes of bytesOf(pieces, name)) {
    try {
      for (let rest = bytes; rest.length > 0;) {
        rest = rest.subarray(await target.write(rest));
      }
    } catch (error) {
      // The reader has all that it wants, as `head` does.
      if (error instanceof Deno.errors.BrokenPipe) Deno.exit(0);
      throw fileError("write", name, error);
    }
  }
}

/** The pieces grow in a file beside `path`, which takes its place only when they are complete. */
async function writeFile(path: string, pieces: Pieces): Promise<void> {
  const refuse = (error: unknown): never => {
    throw fileError("write", path, error);
  };
  const present = await Deno.stat(path).catch(() => undefined);
  if (present?.isDirectory || /(^|[\\/])$/.test(path)) {
    throw new UserError(`Cannot write ${path}: --out must name a file, not a folder`);
  }
  if (present && !present.isFile) {
    // A device or a pipe must not be replaced.
    using device = await Deno.open(path, { write: true }).catch(refuse);
    return await writeAll(device, path, pieces);
  }
  const target = present ? await Deno.realPath(path) : path;
  // A file has one draft, so what a kill leaves goes with the next write.
  const draft = draftOf(target);
  using lock = await waitForLock(draft).catch(refuse);
  const discard = () => lock[Symbol.dispose]();
  addEventListener("unload", discard);
  for (const signal of Object.keys(SIGNALS) as (keyof typeof SIGNALS)[]) {
    Deno.addSignalListener(signal, () => Deno.exit(SIGNALS[signal]));
  }
  // Not every file system has modes.
  const inherit = (extra: number) =>
    present?.mode && Deno.chmod(draft, present.mode | extra).catch(() => {});
  try {
    await inherit(0o200);
    await lock.file.truncate().catch(refuse);
    await writeAll(lock.file, path, pieces);
    await inherit(0);
    await lock.file.sync().then(() => renameWhenFree(draft, target)).catch(refuse);
  } finally {
    removeEventListener("unload", discard);
  }
}

/** Writes each piece as it comes. A closed pipe ends the process quietly. */
export function writeOutput(pieces: Pieces, path = "-"): Promise<void> {
  // Deno would open the other two names only with every permission.
  return ["-", "/dev/stdout", "/dev/fd/1"].includes(path)
    ? writeAll(Deno.stdout, "standard output", pieces)
    : writeFile(path, pieces);
}
