/** Reading a user's file, whichever format it is in. */
import { goldSentences } from "./conll.ts";
import { type Format, formatOfName, formatOfOpening } from "./formats.ts";
import { type Input, openInput } from "./input.ts";
import { byLine, type Passage, type PassageReader } from "./passage.ts";
import { RowReader, type SentenceRows } from "./rows.ts";
import type { Sentence } from "./sentence.ts";

export interface ReadOptions {
  /** Chooses the format, given the file's first piece. */
  format(opening: string): Format;
  /** Whether to read annotation. Without it, sentences have no tags. */
  tags: boolean;
  /** Whether each line of plain text is one sentence. */
  lines?: boolean;
}

function conllReader(source: string, options: ReadOptions): PassageReader {
  const reader = new RowReader(source, options);
  const passage = (rows?: SentenceRows) => rows && { sentences: [rows] };
  return byLine(source, {
    push: (line) => passage(reader.push(line)),
    end: () => passage(reader.end()),
  });
}

/** The other two are loaded on demand, as their schemas and patterns take longer than a small file. */
async function readerOf(format: Format, source: string, options: ReadOptions) {
  if (format === "conll") return conllReader(source, options);
  return format === "jsonl"
    ? (await import("./jsonl.ts")).jsonLinesReader(source, options)
    : (await import("./plain.ts")).plainTextReader(source, options);
}

/** The passages of a file, as many at a time as have arrived. Memory stays flat. */
export async function* streamPassages(
  input: Input,
  options: ReadOptions,
): AsyncGenerator<Passage[]> {
  let reader: PassageReader | undefined;
  for await (const piece of input.pieces()) {
    reader ??= await readerOf(options.format(piece), input.name, options);
    yield reader.push(piece);
  }
  if (reader) yield reader.end();
}

/** An annotated file as it is spelt: each tag is sound, but their sequence may not be. */
export interface AnnotatedFile {
  readonly name: string;
  readonly passages: readonly Passage[];
  readonly rows: readonly SentenceRows[];
}

/** JSON Lines if the extension or the first line says so, and otherwise CoNLL. */
export async function readAnnotated(path: string): Promise<AnnotatedFile> {
  using input = await openInput(path);
  const format = (opening: string) =>
    [formatOfName(path), formatOfOpening(opening)].includes("jsonl") ? "jsonl" : "conll";
  const passages = (await Array.fromAsync(streamPassages(input, { format, tags: true }))).flat();
  return { name: input.name, passages, rows: passages.flatMap(({ sentences }) => sentences) };
}

/**
 * The sentences and entities of a CoNLL or JSON Lines file. Character offsets in the file count
 * code points, as Python's do; the spans returned count tokens. A fault is a `UserError` that names
 * the file, line and cause.
 */
export async function readSentences(path: string): Promise<Sentence[]> {
  const { name, rows } = await readAnnotated(path);
  return goldSentences(rows, name).sentences;
}
