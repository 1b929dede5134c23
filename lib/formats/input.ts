/** A file or standard input, as UTF-8 text that comes in pieces. gzip is unpacked. */
import { writeAll } from "../base/drafts.ts";
import { UserError } from "../base/errors.ts";
import { attempt, fileError } from "../base/files.ts";
import { host, type OpenFile } from "../base/host.ts";
import { countLineBreaks, encodingError, withLineFeeds } from "../base/text.ts";
import { STANDARD_INPUT_NAME } from "./notes.ts";

/** The path that stands for standard input. */
export const STANDARD_INPUT = "-";

/** Deno would open these other names for it only with every permission. */
export const isStandardInput = (path: string): boolean =>
  [STANDARD_INPUT, "/dev/stdin", "/dev/fd/0"].includes(path);

const PIECE_BYTES = 2 ** 16;

export interface Input extends Disposable {
  /** What messages call it. */
  readonly name: string;
  /** Whether `pieces` may be called again. A pipe can be read only once. */
  readonly rereadable: boolean;
  /** The text exactly as saved, with its CRs and any byte-order mark. */
  pieces(): AsyncGenerator<string>;
}

type Reader = Pick<OpenFile, "read">;

async function* chunksOf(reader: Reader, name: string): AsyncGenerator<Uint8Array> {
  while (true) {
    const buffer = new Uint8Array(PIECE_BYTES);
    const count = await reader.read(buffer).catch((error) => {
      throw fileError("read", name, error);
    });
    if (count === null) return;
    yield buffer.subarray(0, count);
  }
}

/** The bytes as they are, or unpacked if they start as gzip does. */
async function* unpacked(reader: Reader, name: string): AsyncGenerator<Uint8Array> {
  const chunks = chunksOf(reader, name);
  const { value: first } = await chunks.next();
  async function* all() {
    if (first) yield first;
    yield* chunks;
  }
  // No text starts with this control character, so gzip's second byte need not be waited for.
  if (first?.[0] !== 0x1f) return yield* all();
  // Unlike DecompressionStream, this goes on past the first member of files that were joined.
  const { createGunzip } = await import("node:zlib");
  const { pipeline } = await import("node:stream");
  try {
    yield* pipeline(all, createGunzip({ chunkSize: PIECE_BYTES }), () => {});
  } catch (error) {
    if (error instanceof UserError) throw error;
    const cause = `its gzip data is damaged (${(error as Error).message})`;
    throw new UserError(`Cannot read ${name}: ${cause}`);
  }
}

async function* decodePieces(reader: Reader, name: string): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  let line = 1;
  let heldReturns = "";
  function decode(bytes: Uint8Array, stream: boolean): string {
    try {
      const text = decoder.decode(bytes, { stream });
      // UTF-16 and binary files can pass for UTF-8, but for their zero bytes.
      if (!text.includes("\0")) return text;
    } catch { /* Refused below. */ }
    throw encodingError(bytes, name, line, heldReturns);
  }
  for await (const bytes of unpacked(reader, name)) {
    const text = heldReturns + decode(bytes, true);
    // CRs wait for the next piece, so that no line break is cut in two.
    heldReturns = /\r*$/.exec(text.slice(-3))![0];
    const piece = text.slice(0, text.length - heldReturns.length);
    line += countLineBreaks(withLineFeeds(piece));
    yield piece;
  }
  yield heldReturns + decode(new Uint8Array(), false);
}

/**
 * Copies a pipe into a temporary file, which is unlinked at once, so that the system frees it
 * however the process ends.
 */
async function spool(reader: Reader, name: string): Promise<Deno.FsFile> {
  const step = <T>(work: () => T) =>
    attempt("keep a copy, in the temporary folder, of", name, work);
  const path = await step(() => Deno.makeTempFile());
  const copy = await step(() =>
    Deno.open(path, { read: true, write: true }).finally(() => Deno.remove(path))
  );
  try {
    for await (const chunk of chunksOf(reader, name)) await step(() => writeAll(copy, chunk));
  } catch (error) {
    copy.close();
    throw error;
  }
  return copy;
}

/** With `rereadable`, a pipe is first copied to a temporary file. */
export async function openInput(path: string, { rereadable = false } = {}): Promise<Input> {
  const name = isStandardInput(path) ? STANDARD_INPUT_NAME : path;
  const opened = isStandardInput(path) ? undefined : await host.openFile(path).catch((error) => {
    throw fileError("read", path, error);
  });
  const reader = opened ?? Deno.stdin;
  const regular = (await opened?.stat())?.isFile;
  const copy = rereadable && !regular ? await spool(reader, name) : undefined;
  const file = regular ? opened : copy;
  return {
    name,
    rereadable: file !== undefined,
    async *pieces() {
      await file?.seek(0, 0); // From the start.
      yield* decodePieces(file ?? reader, name);
    },
    [Symbol.dispose]() {
      opened?.close();
      copy?.close();
    },
  };
}
