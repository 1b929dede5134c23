/** Where a command's text goes: standard output, a device, or a file under the rule for writing. */
import { Option } from "commander";
import { fstatSync, statSync } from "node:fs";
import { cannotWrite, checkDestination, type FileKind, identityOf } from "../base/destination.ts";
import { startDraft, writeAll } from "../base/drafts.ts";
import { attempt, fileError } from "../base/files.ts";
import { beforeStopping } from "../base/stop.ts";
import { isStandardInput } from "../formats/input.ts";

type Pieces = AsyncIterable<string> | Iterable<string>;

const STANDARD_OUTPUT_NAME = "standard output";

export const outOption = () =>
  new Option("--out <file>", "the file to write, or for brat a new or empty folder");

/** Deno would open the other two names only with every permission. */
export const isStandardOutput = (path: string): boolean =>
  ["-", "/dev/stdout", "/dev/fd/1"].includes(path);

/** A device or a named pipe is written to, and never replaced. */
function isDevice(path: string): boolean {
  if (identityOf(path) === undefined) return false;
  const present = statSync(path);
  return !present.isFile() && !present.isDirectory();
}

/** The `identityOf` the file that a shell has put behind standard input (0) or output (1), if any. */
function redirected(descriptor: 0 | 1): string | undefined {
  const status = fstatSync(descriptor, { bigint: true });
  return status.isFile() && status.ino ? `${status.dev}:${status.ino}` : undefined;
}

/** `checkDestination` for an output and inputs that may be standard streams. Call it before the work. */
export async function checkOutput(path: string, kind: FileKind, inputs: readonly string[]) {
  const standard = isStandardOutput(path);
  const files = inputs.filter((name) => !isStandardInput(name));
  const written = standard ? redirected(1) : identityOf(path);
  const read = inputs.map((name) => isStandardInput(name) ? redirected(0) : identityOf(name));
  if (written !== undefined && read.includes(written)) {
    const name = standard ? STANDARD_OUTPUT_NAME : path;
    throw cannotWrite(name, "it is one of the inputs; give the output another name");
  }
  if (!standard && !isDevice(path)) await checkDestination(path, kind, files);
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

async function writeStream(target: Pick<Deno.FsFile, "write">, name: string, pieces: Pieces) {
  for await (const bytes of bytesOf(pieces, name)) {
    await writeAll(target, bytes).catch((error) => {
      // The reader has all that it wants, as `head` does.
      if (error instanceof Deno.errors.BrokenPipe) Deno.exit(0);
      throw fileError("write", name, error);
    });
  }
}

/**
 * Writes each piece as it comes, to a path that `checkOutput` has passed. A file appears only once
 * it is complete. A closed pipe ends the process quietly.
 */
export async function writeOutput(pieces: Pieces, path = "-"): Promise<void> {
  const step = <T>(work: () => T) => attempt("write", path, work);
  if (isStandardOutput(path)) return await writeStream(Deno.stdout, STANDARD_OUTPUT_NAME, pieces);
  if (isDevice(path)) {
    using device = await step(() => Deno.open(path, { write: true }));
    return await writeStream(device, path, pieces);
  }
  using draft = await step(() => startDraft(path));
  using _ = beforeStopping(draft[Symbol.dispose]);
  for await (const bytes of bytesOf(pieces, path)) await step(() => draft.append(bytes));
  await step(draft.finish);
}
