/** A user's file, folder or pipe as a stream of passages. Every command reads through this. */
import { basename, relative } from "node:path";
import { UserError } from "../base/errors.ts";
import { MAX_LINE_LENGTH } from "../corpus/limits.ts";
import { lineError, withLineFeeds } from "../base/text.ts";
import type { Passage } from "../text/passage.ts";
import { linesAsSentences, textPassage } from "./character_spans.ts";
import { conllReader } from "./columns/conll_reader.ts";
import { type Detection, findFormat, formatOfName, withoutGzip } from "./detect.ts";
import type { Tagging } from "./faults.ts";
import { isFolder, listCorpus, partnerOf } from "./folder.ts";
import { passageCleaner } from "./gold.ts";
import { type Input, isStandardInput, openInput } from "./input.ts";
import { readLabelNames } from "./label_names.ts";
import type { Notes } from "./notes.ts";
import type { Format, ReaderOptions, ReadOptions } from "./options.ts";
import { byLine, type PassageReader } from "./readers.ts";

export interface SourceOptions extends ReadOptions, Omit<ReaderOptions, "labels" | "notes"> {
  /** Whether plain text comes as one document, exactly as saved, and not a sentence at a time. */
  readonly wholeTexts?: boolean;
  /** Whether a pipe is first copied to a temporary file. */
  readonly rereadable?: boolean;
  /** The file's text, if the caller has opened it already. */
  readonly input?: Input;
}

type MakeReader = (source: string, options: ReaderOptions) => PassageReader;

/** Loaded on demand, as their parsers take longer to load than a small file does to read. */
const READERS: Record<Exclude<Format, "brat">, () => Promise<MakeReader> | MakeReader> = {
  conll: () => (source, options) => byLine(source, conllReader(source, options)),
  text: async () => (await import("./plain_text.ts")).plainTextReader,
  conllu: async () => (await import("./conllu.ts")).conlluReader,
  csv: async () => (await import("./csv.ts")).csvReader,
  jsonl: async () => (await import("./json.ts")).jsonReader,
  pubtator: async () => (await import("./pubtator.ts")).pubtatorReader,
  webanno: async () => (await import("./webanno.ts")).webannoReader,
  bioc: async () => (await import("./bioc_xml.ts")).biocXmlReader,
};

type FileOptions = Omit<SourceOptions, "labels"> & ReaderOptions;

async function verbatimText(input: Input): Promise<string> {
  let text = "";
  for await (const piece of input.pieces()) {
    text += piece;
    if (text.length <= MAX_LINE_LENGTH) continue;
    throw new UserError(
      `Cannot read ${input.name} as one document: it has over ${MAX_LINE_LENGTH} characters`,
    );
  }
  return text;
}

/** A text that is one document, with brat's annotations if they are wanted. Empty if unchecked. */
async function readDocument(
  input: Input,
  annotations: string | undefined,
  id: string,
  options: FileOptions,
): Promise<Passage[]> {
  const text = await verbatimText(input);
  const named = { id, fields: { id } };
  if (annotations !== undefined && options.tags !== false) {
    using ann = await openInput(annotations);
    const { readBrat } = await import("./brat.ts");
    const passage = readBrat(text, await verbatimText(ann), annotations, options);
    return passage ? [{ ...passage, ...named }] : [];
  }
  const parts = options.lines ? linesAsSentences(text) : undefined;
  return [{ ...textPassage(text, undefined, { source: input.name, line: 1 }, parts), ...named }];
}

/** The two files of brat, if `path` is one of them. A `.txt` that is only to be tagged needs none. */
function bratPair(
  path: string,
  { from, tags }: FileOptions,
): [text: string, annotations: string] | undefined {
  const named = formatOfName(path);
  if (from ? from !== "brat" : named !== "brat" && (named !== "text" || tags === false)) return;
  const partner = partnerOf(path);
  if (partner) return named === "brat" ? [partner, path] : [path, partner];
  if (from || named === "brat") throw unpaired(path);
}

const unpaired = (name: string) =>
  new UserError(
    `Cannot read ${name}: brat needs a .txt and a .ann file of the same name, side by side`,
  );

/** Reads until the format is known. Returns it with the pieces read so far, as `held`. */
async function readUntilDetected(
  pieces: AsyncGenerator<string>,
  path: string,
  options: FileOptions,
) {
  const { from, lines } = options;
  const stated = from ?? (lines && !formatOfName(path) ? "text" : undefined);
  // BioC comes as XML or as JSON, which its first line tells apart.
  let detected: Detection | undefined = stated && stated !== "bioc"
    ? { format: stated }
    : undefined;
  const held: string[] = [];
  for (let opening = ""; !detected;) {
    const { value = "", done = false } = await pieces.next();
    held.push(value);
    const text = withLineFeeds(value);
    opening = opening ? opening + text : text.replace(/^\s*\n|^\s+$|^\uFEFF/, "");
    detected = findFormat(path, opening, done, options);
  }
  const format = stated === "bioc" && detected.format !== "jsonl" ? stated : detected.format;
  return { ...detected, format, held };
}

/**
 * A pipe that opens with prose is provisionally taken for text, so that it is answered at once.
 * This watches the pieces that follow, and throws if a full sample turns out to be a table.
 */
function textGuard(path: string, name: string, options: FileOptions) {
  let opening = "";
  let detected: Detection | undefined;
  return (piece: string, ended = false) => {
    if (detected) return;
    opening = (opening + piece).trimStart();
    detected = findFormat(path, opening, ended, options, { waitForSample: true });
    if (!detected || detected.format === "text") return;
    const cause = "it could be text or a table";
    throw lineError(name, 1, `${cause}; add --from ${detected.format} or --from text`);
  };
}

async function* readFormat(
  path: string,
  input: Input,
  id: string,
  options: FileOptions,
  formats: Set<Format>,
): AsyncGenerator<Passage[]> {
  const pair = bratPair(path, options);
  if (pair) {
    formats.add("brat");
    using text = await openInput(pair[0]);
    return yield await readDocument(text, pair[1], id, options);
  }
  const pieces = input.pieces();
  const { name } = input;
  const { format, provisional, held } = await readUntilDetected(pieces, path, options);
  formats.add(format);
  if (format === "brat") throw unpaired(name);
  if (options.lines && format !== "text") {
    throw new UserError(`Cannot read ${name}: --lines is only for plain text`);
  }
  if (format === "text" && options.tags !== false) {
    throw new UserError(
      `Cannot read ${name}: plain text has no entities, and no .ann file lies beside it`,
    );
  }
  if (format === "conll" && formatOfName(path) === "text") {
    options.notes?.choose(name, "is read as CoNLL");
  }
  const check = provisional ? textGuard(path, name, options) : undefined;
  const reader = format === "text" && options.wholeTexts
    ? undefined
    : (await READERS[format]())(name, options);
  let started = false;
  for (const part of [held, pieces]) {
    for await (const saved of part) {
      const text = started ? saved : saved.replace(/^\uFEFF/, "");
      started ||= saved !== "";
      // CSV keeps the line breaks of its quoted cells.
      const piece = format === "csv" ? text : withLineFeeds(text);
      check?.(piece);
      if (reader) yield reader.push(piece);
    }
  }
  check?.("", true);
  yield reader?.end() ?? await readDocument(input, undefined, id, options);
}

export interface Source extends Disposable {
  /** What messages call it. */
  readonly name: string;
  /** Every file that is read, which no output may replace unawares. */
  readonly files: readonly string[];
  /** The formats that have been met so far. */
  readonly formats: ReadonlySet<Format>;
  /** The scheme of each file that has been read to its end. */
  readonly taggings: ReadonlyMap<string, Tagging>;
  /** Whether `passages` may be called again. A pipe can be read only once. */
  readonly rereadable: boolean;
  /**
   * The passages, in lists of as many as have arrived. Tags that break their scheme are refused at
   * a file's end.
   */
  passages(notes?: Notes): AsyncGenerator<Passage[]>;
}

const withoutExtension = (path: string) => withoutGzip(path).replace(/(?<=[^\\/])\.\w+$/, "");

/** In a folder, a file is a document, unless it has documents of its own. */
const inFolder = (passage: Passage, source: string, name: string): Passage => ({
  ...passage,
  sentences: passage.sentences.map((rows) => ({ ...rows, source })),
  document: passage.fields ? passage.document : [name, passage.document ?? []].flat().join("/"),
});

export async function openSource(path: string, given: SourceOptions = {}): Promise<Source> {
  const labelFile = typeof given.labels === "string" ? given.labels : undefined;
  const labels = typeof given.labels === "string"
    ? await readLabelNames(given.labels)
    : given.labels;
  const piped = isStandardInput(path);
  const formats = new Set<Format>();
  const taggings = new Map<string, Tagging>();
  const single = piped || !isFolder(path)
    ? given.input ?? await openInput(path, { rereadable: given.rereadable || given.wholeTexts })
    : undefined;
  const { files, leftOut } = single
    ? { files: piped ? [] : [path], leftOut: [] }
    : await listCorpus(path, given.tags === false, labelFile);

  async function* readFile(file: string, input: Input, id: string, notes?: Notes) {
    const options = { ...given, labels, notes, wholeTexts: given.wholeTexts || !single };
    const cleaner = passageCleaner(input.name, options);
    for await (const batch of readFormat(file, input, id, options, formats)) {
      yield batch.map((passage) => cleaner.clean(single ? passage : inFolder(passage, file, id)));
    }
    taggings.set(input.name, cleaner.end());
  }

  async function* passages(notes?: Notes): AsyncGenerator<Passage[]> {
    if (single) {
      return yield* readFile(path, single, piped ? "1" : withoutExtension(basename(path)), notes);
    }
    for (const file of leftOut) notes?.count("files left out, as no part of the corpus", file);
    for (const file of files) {
      using input = await openInput(file);
      yield* readFile(
        file,
        input,
        withoutExtension(relative(path, file)).replaceAll("\\", "/"),
        notes,
      );
    }
  }

  return {
    name: single?.name ?? path,
    files: [...files.flatMap((file) => [file, partnerOf(file)]), labelFile].filter((file) =>
      file !== undefined
    ),
    formats,
    taggings,
    rereadable: single?.rereadable ?? true,
    passages,
    [Symbol.dispose]: () => single?.[Symbol.dispose](),
  };
}
