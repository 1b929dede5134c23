/** The formats in which `tag` and `convert` write passages, and which of them an output gets. */
import { cannotWrite, type FileKind } from "../base/destination.ts";
import type { Scheme } from "../corpus/schemes.ts";
import { formatOfName, withoutGzip } from "../formats/detect.ts";
import {
  byDocument,
  type MarkedDocument,
  markedDocument,
  type MarkedPassage,
} from "../formats/documents.ts";
import { STANDARD_INPUT } from "../formats/input.ts";
import { Losses } from "../formats/losses.ts";
import { STANDARD_INPUT_NAME } from "../formats/notes.ts";
import type { Source } from "../formats/source.ts";
import {
  DOCUMENT_MARK,
  documentStarts,
  eachLine,
  formatConll,
  formatJsonLine,
} from "../formats/write.ts";
import type { OffsetUnit } from "../text/offsets.ts";
import type { Passage } from "../text/passage.ts";
import { checkOutput, writeOutput } from "./output.ts";
import { PAGE_END, PAGE_START, pageBody, pageHead } from "./output_html.ts";

/** These keep whole documents, with their ids and offsets. */
export const STANDOFF_FORMATS = ["pubtator", "brat", "label-studio"] as const;
export const OUTPUT_FORMATS = ["conll", "jsonl", "html", ...STANDOFF_FORMATS] as const;
export type OutputFormat = typeof OUTPUT_FORMATS[number];

export interface Destination {
  readonly format: OutputFormat;
  readonly scheme?: Scheme;
  /** Default: standard output. */
  readonly out?: string;
  /** What the input's offsets count. PubTator that came from PubTator goes on counting so. */
  readonly offsets?: OffsetUnit;
  /** Whether each sentence is a line of plain text, which Label Studio gets as a task of its own. */
  readonly lines?: boolean;
}

type Batches = AsyncIterable<MarkedPassage[]> | Iterable<MarkedPassage[]>;
type Input = Pick<Source, "name" | "files" | "formats">;

const NAMES: Readonly<Record<OutputFormat, string>> = {
  conll: "CoNLL",
  jsonl: "JSON Lines",
  html: "page",
  pubtator: "PubTator file",
  brat: "brat files",
  "label-studio": "Label Studio tasks",
};

/** The format that the output's name asks for, if any. `flag` would settle it. */
export function formatOfOutput(out: string | undefined, flag: string): OutputFormat | undefined {
  if (out === undefined) return;
  if (/\.html?$/i.test(withoutGzip(out))) return "html";
  const named = formatOfName(out);
  const written = OUTPUT_FORMATS.find((format) => format === named);
  const isOther = named && named !== "text" || /\.(xlsx?|safetensors|ipynb|spacy)$/i.test(out);
  if (written || !isOther) return written;
  throw cannotWrite(
    out,
    `we do not write that format; give another name, or choose one with ${flag}`,
  );
}

/** A token and its tag, or a document's mark. */
const CONLL_ROW = /^([^\t]+\t(O|\?|[A-Z]-[^\t]+)|\S+ (O|\?|[A-Z]-\S+)|-DOCSTART-.*|)$/;

/**
 * What an output may replace: a file that could be an earlier output. So a table with more columns,
 * or records in another tool's shape, are safe. The opening may end in the middle of a line.
 */
const KINDS: Readonly<Record<Exclude<OutputFormat, "brat">, FileKind>> = {
  conll: {
    name: "CoNLL with two columns",
    matches(opening) {
      const lines = opening.split(/\r?\n/);
      return lines.slice(0, Math.max(1, lines.length - 1)).every((line) => CONLL_ROW.test(line));
    },
  },
  jsonl: {
    name: "JSON Lines with tokens and tags",
    matches: (opening) =>
      /^\{(.*"tags": ?\[|(?=.*"text":").{16000,}$)/.test(opening.replace(/[\u2028\u2029]/g, " ")),
  },
  html: { name: "a page of tagged text", matches: (opening) => opening.startsWith(PAGE_START) },
  pubtator: { name: "PubTator", matches: (opening) => /^[^|\n]*\|t\|/.test(opening) },
  "label-studio": {
    name: "a file of our predictions for Label Studio",
    matches: (opening) => /^\[\n(\{"(id|data)":|\n\])/.test(opening),
  },
};

/** Refuses, before any work is done, an output that the rule for writing forbids. */
export async function checkPassagesOutput(
  { format, out = "-" }: Destination,
  input: Input,
  others: readonly string[] = [],
): Promise<void> {
  const files = [...input.files, ...others];
  if (format === "brat") return await (await import("./output_brat.ts")).checkBrat(out, files);
  if (input.name === STANDARD_INPUT_NAME) files.push(STANDARD_INPUT);
  const kind = KINDS[format];
  // One line of bare words shows no format, so there the file's name says which kind it is.
  const matches = (opening: string) =>
    kind.matches(opening) || formatOfName(out) === format && /^[a-z ]{1,40}\n?$/.test(opening);
  await checkOutput(out, { ...kind, matches }, files);
}

async function* markedDocuments(
  batches: Batches,
  unit?: OffsetUnit,
): AsyncGenerator<MarkedDocument> {
  let count = 0;
  for await (const group of byDocument(batches)) yield markedDocument(group, ++count, unit);
}

/** The head goes out with the first of the body, so that an early fault leaves no output. */
async function* framed(head: string, body: AsyncIterable<string>, foot: string, between = "") {
  let started = false;
  for await (const piece of body) {
    yield (started ? between : head) + piece;
    started = true;
  }
  yield (started ? "" : head) + foot;
}

async function* mapped<T, U>(items: AsyncIterable<T> | Iterable<T>, map: (item: T) => U) {
  for await (const item of items) yield map(item);
}

async function piecesOf(batches: Batches, input: Input, destination: Destination, losses: Losses) {
  const { format, scheme = "iob2", offsets, lines } = destination;
  const each = (write: (marked: MarkedPassage) => string) =>
    mapped(batches, (batch) => batch.map(write).join(""));
  if (format === "conll") {
    const startsDocument = documentStarts();
    return each(({ passage, spans }) =>
      (startsDocument(passage) ? DOCUMENT_MARK : "") +
      formatConll(passage, spans, scheme, input.name)
    );
  }
  if (format === "jsonl") return each(({ passage, spans }) => formatJsonLine(passage, spans));
  if (format === "html") {
    const body = each(pageBody(input.name === STANDARD_INPUT_NAME ? undefined : input.name));
    return framed(pageHead(input.name), body, PAGE_END);
  }
  if (format === "pubtator") {
    const { formatPubtator } = await import("../formats/pubtator.ts");
    const documents = markedDocuments(batches, input.formats.has(format) ? offsets : undefined);
    return mapped(documents, (document) => formatPubtator(document, losses));
  }
  const { formatTask } = await import("../formats/label_studio.ts");
  const tasks = markedDocuments(
    lines ? mapped(batches, (batch) => batch.flatMap(eachLine)) : batches,
  );
  return framed("[\n", mapped(tasks, formatTask), "\n]\n", ",\n");
}

/** Counts what a format has no place for, of an input that is meant to be kept whole. */
function countLosses(passage: Passage, format: OutputFormat, losses: Losses): void {
  losses.leaveOutUnread(passage);
  if (passage.carried?.format !== format) losses.leaveOutCarried(passage);
  // A task has a place for one record's keys, but not for those of a document's several records.
  const ownTask = passage.id !== undefined || passage.document === undefined;
  if (format !== "jsonl" && !(format === "label-studio" && ownTask)) losses.leaveOutKeys(passage);
  if (format === "conll") losses.leaveOutId(passage);
}

/**
 * Writes each batch as it comes, and then says what was lost. `keepsGold` says that the output is
 * meant to have all of the input's annotation.
 */
export async function writePassages(
  batches: Batches,
  input: Input,
  destination: Destination,
  keepsGold: boolean,
  warn = (message: string) => console.error(`warning: ${message}`),
): Promise<void> {
  const { format, out } = destination;
  const losses = new Losses(NAMES[format]);
  const outcome = format === "jsonl" ? "have tags but no spans" : "are written as their tokens";
  const counted = mapped(batches, (batch) => {
    for (const { passage } of batch) {
      if (keepsGold) countLosses(passage, format, losses);
      if (!passage.original && passage.fields?.text && format !== "conll" && format !== "html") {
        losses.count(`records whose tokens do not spell their text, and so ${outcome}`);
      }
    }
    return batch;
  });
  if (format === "brat") {
    const { writeBrat } = await import("./output_brat.ts");
    await writeBrat(await Array.fromAsync(markedDocuments(counted)), out!, losses);
  } else await writeOutput(await piecesOf(counted, input, destination, losses), out);
  for (const line of losses.describe()) warn(line);
}
