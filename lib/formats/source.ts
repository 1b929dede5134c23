/** A user's file, folder or pipe as a stream of passages. Every command reads through this. */
import { basename, relative } from "node:path";
import { UserError } from "../base/errors.ts";
import { lineError, withLineFeeds } from "../base/text.ts";
import { MAX_LINE_LENGTH } from "../corpus/limits.ts";
import type { Passage } from "../text/passage.ts";
import { type Detection, findFormat, formatOfName, withoutGzip } from "./detect.ts";
import type { Tagging } from "./faults.ts";
import { FileContext, type Reader, whole } from "./file.ts";
import { isFolder, listCorpus, partnerOf } from "./folder.ts";
import { type Input, isStandardInput, openInput } from "./input.ts";
import { readLabelNames } from "./label_names.ts";
import type { Notes } from "./notes.ts";
import type { Format, ReaderOptions, ReadOptions } from "./options.ts";

export interface SourceOptions extends ReadOptions, Omit<ReaderOptions, "labels" | "notes"> {
  /** Whether a pipe is first copied to a temporary file. */
  readonly rereadable?: boolean;
  /** The file's text, if the caller has opened it already. */
  readonly input?: Input;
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

type FileOptions = Omit<SourceOptions, "labels"> & ReaderOptions;

/** Loaded on demand, as their parsers take longer to load than a small file does to read. */
const READERS: Record<Exclude<Format, "brat">, (file: FileContext) => Promise<Reader>> = {
  conll: async (file) => (await import("./columns/conll_reader.ts")).conllReader(file),
  text: async (file) => (await import("./plain_text.ts")).plainTextReader(file),
  conllu: async (file) => (await import("./conllu.ts")).conlluReader(file),
  csv: async (file) => (await import("./csv.ts")).csvReader(file),
  jsonl: async (file) => (await import("./json.ts")).jsonReader(file),
  pubtator: async (file) => (await import("./pubtator.ts")).pubtatorReader(file),
  webanno: async (file) => (await import("./webanno.ts")).webannoReader(file),
  bioc: async (file) => (await import("./bioc_xml.ts")).biocXmlReader(file),
};

/** A file whose format is known, with its reader, and the pieces to give that reader. */
interface Opened {
  readonly format: Format;
  readonly file: FileContext;
  readonly reader: Reader;
  readonly pieces: AsyncIterable<string>;
}

const unpaired = (name: string) =>
  new UserError(
    `Cannot read ${name}: brat needs a .txt and a .ann file of the same name, side by side`,
  );

async function* piecesOf(path: string): AsyncGenerator<string> {
  using input = await openInput(path);
  yield* input.pieces();
}

/** Undefined unless `path` is one of brat's two files. A `.txt` to be tagged needs no `.ann`. */
async function openBrat(path: string, options: FileOptions): Promise<Opened | undefined> {
  const { from, tags } = options;
  const named = formatOfName(path);
  if (from ? from !== "brat" : named !== "brat" && (named !== "text" || tags === false)) return;
  const partner = partnerOf(path);
  if (!partner && (from || named === "brat")) throw unpaired(path);
  if (!partner) return;
  const [textPath, annPath] = named === "brat" ? [partner, path] : [path, partner];
  const file = new FileContext(tags === false ? textPath : annPath, {
    ...options,
    wholeTexts: true,
  });
  if (!file.tagged) {
    return { format: "brat", file, reader: await READERS.text(file), pieces: piecesOf(textPath) };
  }
  const { bratReader } = await import("./brat.ts");
  let annotations = "";
  const collector = whole(file, MAX_LINE_LENGTH, (text) => annotations = text);
  for await (const piece of piecesOf(annPath)) collector.push(piece);
  collector.end();
  return {
    format: "brat",
    file,
    reader: bratReader(file, annotations),
    pieces: piecesOf(textPath),
  };
}

/** Takes a file's pieces in order, and returns its format once they show it. */
function detector(path: string, options: FileOptions, waitForSample = false) {
  let opening = "";
  return (piece: string, ended = false) => {
    opening = (opening + withLineFeeds(piece)).replace(/^\s*\n|^\uFEFF/, "");
    return findFormat(path, opening, ended, options, { waitForSample });
  };
}

/** Reads until the format is known. Returns it with the pieces read so far, as `held`. */
async function detect(pieces: AsyncGenerator<string>, path: string, options: FileOptions) {
  const stated = options.from ?? (options.lines && !formatOfName(path) ? "text" : undefined);
  const held: string[] = [];
  // BioC comes as XML or as JSON, which its first line tells apart.
  if (stated && stated !== "bioc") return { format: stated, held };
  const formatSoFar = detector(path, options);
  let detected: Detection | undefined;
  while (!detected) {
    const { value = "", done } = await pieces.next();
    held.push(value);
    detected = await formatSoFar(value, done);
  }
  return stated && detected.format !== "jsonl" ? { format: stated, held } : { ...detected, held };
}

async function openByContent(path: string, input: Input, options: FileOptions): Promise<Opened> {
  const { name } = input;
  const file = new FileContext(name, options);
  const rest = input.pieces();
  const { format, provisional, held }: Detection & { held: string[] } = await detect(
    rest,
    path,
    options,
  );
  const refusal = (cause: string) => new UserError(`Cannot read ${name}: ${cause}`);
  if (format === "brat") throw unpaired(name);
  if (options.lines && format !== "text") throw refusal("--lines is only for plain text");
  if (format === "text" && file.tagged) {
    throw refusal("plain text has no entities, and no .ann file lies beside it");
  }
  if (format === "conll" && formatOfName(path) === "text") file.choose("is read as CoNLL");

  // A pipe that opens with prose is provisionally taken for text, so that it is answered at once.
  // It is refused if a full sample turns out to be a table.
  let formatOfSample = provisional ? detector(path, options, true) : undefined;
  async function confirm(piece: string, ended = false): Promise<void> {
    const { format } = await formatOfSample?.(piece, ended) ?? {};
    if (format === "text") formatOfSample = undefined;
    else if (format) {
      throw lineError(name, 1, `it could be text or a table; add --from ${format} or --from text`);
    }
  }

  async function* pieces() {
    // Offsets in a whole text count every character, and CSV keeps the breaks of its quoted cells.
    const verbatim = format === "text" && options.wholeTexts;
    let started = false;
    for (const part of [held, rest]) {
      for await (const saved of part) {
        await confirm(saved);
        const text = started || verbatim ? saved : saved.replace(/^\uFEFF/, "");
        started ||= saved !== "";
        yield verbatim || format === "csv" ? text : withLineFeeds(text);
      }
    }
    await confirm("", true);
  }
  return { format, file, reader: await READERS[format](file), pieces: pieces() };
}

const withoutExtension = (path: string) => withoutGzip(path).replace(/(?<=[^\\/])\.\w+$/, "");

/** In a folder, a file is a document, unless it has documents of its own. */
const inFolder = (passage: Passage, source: string, id: string): Passage => ({
  ...passage,
  sentences: passage.sentences.map((rows) => ({ ...rows, source })),
  document: passage.fields ? passage.document : [id, passage.document ?? []].flat().join("/"),
});

export async function openSource(path: string, given: SourceOptions = {}): Promise<Source> {
  const labelFile = typeof given.labels === "string" ? given.labels : undefined;
  const labels = labelFile ? await readLabelNames(labelFile) : given.labels as string[] | undefined;
  const piped = isStandardInput(path);
  const formats = new Set<Format>();
  const taggings = new Map<string, Tagging>();
  const single = piped || !isFolder(path)
    ? given.input ?? await openInput(path, { rereadable: given.rereadable || given.wholeTexts })
    : undefined;
  const { files, leftOut } = single
    ? { files: piped ? [] : [path], leftOut: [] }
    : await listCorpus(path, given.tags === false, labelFile);

  async function* readFile(path: string, input: Input, id: string, notes?: Notes) {
    const options = { ...given, labels, notes, id, wholeTexts: given.wholeTexts || !single };
    const { format, file, reader, pieces } = await openBrat(path, options) ??
      await openByContent(path, input, options);
    formats.add(format);
    const taken = () =>
      file.passages.splice(0).map((passage) => single ? passage : inFolder(passage, path, id));
    for await (const piece of pieces) {
      reader.push(piece);
      yield taken();
    }
    reader.end();
    yield taken();
    taggings.set(file.name, file.finish());
  }

  async function* passages(notes?: Notes): AsyncGenerator<Passage[]> {
    if (single) {
      return yield* readFile(path, single, piped ? "1" : withoutExtension(basename(path)), notes);
    }
    for (const file of leftOut) notes?.count("files left out, as no part of the corpus", file);
    for (const file of files) {
      using input = await openInput(file);
      const id = withoutExtension(relative(path, file)).replaceAll("\\", "/");
      yield* readFile(file, input, id, notes);
    }
  }

  return {
    name: single?.name ?? path,
    files: [...files.flatMap((file) => [file, partnerOf(file)]), labelFile]
      .filter((file) => file !== undefined),
    formats,
    taggings,
    rereadable: single?.rereadable ?? true,
    passages,
    [Symbol.dispose]: () => single?.[Symbol.dispose](),
  };
}
