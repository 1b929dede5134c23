/** A file or standard input, as UTF-8 text that comes in pieces. */
import { fileError } from "../base/files.ts";
import { countLineBreaks, encodingError } from "./text.ts";

/** The path that stands for standard input. */
export const STANDARD_INPUT = "-";

/** Deno would open these other names for it only with every permission. */
export const isStandardInput = (path: string): boolean =>
  [STANDARD_INPUT, "/dev/stdin", "/dev/fd/0"].includes(path);

const PIECE_BYTES = 2 ** 16, LINE_FEED = 10;

export interface Input extends Disposable {
  /** What messages call it. */
  readonly name: string;
  /** Whether `pieces` may be called again. A pipe can be read only once. */
  readonly rereadable: boolean;
  /** Every line break is one `\n`, and a byte-order mark at the start is dropped. */
  pieces(): AsyncGenerator<string>;
}

type Reader = Pick<Deno.FsFile, "read">;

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

async function* piecesOf(reader: Reader, name: string): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let line = 1, afterReturn = false;
  function decode(bytes: Uint8Array, stream: boolean): string {
    try {
      const text = decoder.decode(bytes, { stream });
      // UTF-16 and binary files can pass for UTF-8, but for their zero bytes.
      if (!text.includes("\0")) return text;
    } catch { /* Refused below. */ }
    throw encodingError(bytes, name, line);
  }
  for await (const bytes of chunksOf(reader, name)) {
    const text = decode(bytes.subarray(afterReturn && bytes[0] === LINE_FEED ? 1 : 0), true);
    const piece = text.replace(/\r\n?/g, "\n");
    afterReturn = text.endsWith("\r");
    line += countLineBreaks(piece);
    yield piece;
  }
  decode(new Uint8Array(), false);
}

/** A copy in a file with no name, which the system frees however the process ends. */
async function spool(reader: Reader, name: string): Promise<Deno.FsFile> {
  const path = await Deno.makeTempFile().catch((error) => {
    throw fileError("make a temporary copy of", name, error);
  });
  const writer = await Deno.open(path, { write: true }), copy = await Deno.open(path);
  await Deno.remove(path);
  await ReadableStream.from(chunksOf(reader, name)).pipeTo(writer.writable);
  return copy;
}

/** With `rereadable`, a pipe is first copied to a temporary file. */
export async function openInput(path: string, { rereadable = false } = {}): Promise<Input> {
  const name = isStandardInput(path) ? "standard input" : path;
  const opened = isStandardInput(path) ? undefined : await Deno.open(path).catch((error) => {
    throw fileError("read", path, error);
  });
  const reader = opened ?? Deno.stdin, regular = (await opened?.stat())?.isFile;
  const copy = rereadable && !regular ? await spool(reader, name) : undefined;
  const file = regular ? opened : copy;
  return {
    name,
    rereadable: file !== undefined,
    async *pieces() {
      await file?.seek(0, Deno.SeekMode.Start);
      yield* piecesOf(file ?? reader, name);
    },
    [Symbol.dispose]() {
      opened?.close();
      copy?.close();
    },
  };
}
