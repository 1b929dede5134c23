/** The forms in which `tag` and `convert` write passages, and which of them an output gets. */
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../base/errors.ts";
import { writeAtomically } from "../base/files.ts";
import {
  byDocument,
  type MarkedDocument,
  markedDocument,
  type MarkedPassage,
} from "../corpus/documents.ts";
import { isFolder } from "../corpus/folder.ts";
import { formatOfName, withoutGzip } from "../corpus/formats.ts";
import type { OffsetUnit } from "../corpus/offsets.ts";
import type { Passage } from "../corpus/passage.ts";
import type { Scheme } from "../corpus/schemes.ts";
import type { Sentence } from "../corpus/sentence.ts";
import type { Source } from "../corpus/source.ts";
import { formatConll, formatJsonLine, type PassageSpans } from "../corpus/write.ts";
import { Markup, markup } from "../display/markup.ts";
import { sentenceHtml } from "../display/sentences.ts";
import { isSameFile, writeOutput } from "./output.ts";

/** These keep whole documents, with their ids and offsets. */
export const STANDOFF_FORMATS = ["pubtator", "brat", "label-studio"] as const;
export const OUTPUT_FORMATS = ["conll", "jsonl", "html", ...STANDOFF_FORMATS] as const;
export type OutputFormat = typeof OUTPUT_FORMATS[number];

export interface Destination {
  readonly format: OutputFormat;
  readonly scheme?: Scheme;
  readonly out?: string;
  /** What the input's offsets count. PubTator that came from PubTator goes on counting so. */
  readonly offsets?: OffsetUnit;
}

type Batches = AsyncIterable<MarkedPassage[]> | Iterable<MarkedPassage[]>;
type Input = Pick<Source, "name" | "files" | "formats">;

/** The format that the output's name asks for, if any. `flag` would settle it. */
export function formatOfOutput(out: string | undefined, flag: string): OutputFormat | undefined {
  if (out === undefined) return;
  if (/\.html?$/i.test(withoutGzip(out))) return "html";
  const named = formatOfName(out);
  if (named === "csv" || named === "bioc" || /\.xlsx?$/i.test(out)) {
    throw new UserError(
      `Cannot write ${out}: we do not write that format; choose one with ${flag}`,
    );
  }
  return named === "text" ? undefined : named === "conllu" ? "conll" : named;
}

const STYLE = ":root{color-scheme:light dark}" +
  "body{font-family:system-ui,sans-serif;max-width:60em;margin:2em auto;padding:0 1em}" +
  "body>div{margin:0.6em 0;overflow-wrap:anywhere;unicode-bidi:plaintext}small{white-space:nowrap}";

/** Each entity and each stretch between them as one token, so that the text keeps its own spacing. */
function asWritten({ sentences, original }: Passage, spans: PassageSpans): Sentence[] {
  let passed = 0;
  return sentences.map(({ tokens }, s) => {
    if (!original) return { tokens, spans: spans[s] };
    const extents = original.extents.slice(passed, passed += tokens.length);
    const edges = [
      ...new Set([0, ...spans[s].flatMap((span) => [span.start, span.end]), tokens.length]),
    ];
    const places = new Map(edges.map((edge, place) => [edge, place]));
    return {
      tokens: edges.slice(1)
        .map((end, i) => original.text.slice(extents[edges[i]].start, extents[end - 1].end)),
      spans: spans[s].map(({ start, end, type }) => (
        { start: places.get(start)!, end: places.get(end)!, type }
      )),
    };
  });
}

const htmlHead = (source: string) =>
  markup`<!doctype html>
<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Entities in ${source}</title><style>${new Markup(STYLE)}</style></head><body>\n`.source;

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

async function* mapped<T>(items: AsyncIterable<T> | Iterable<T>, write: (item: T) => string) {
  for await (const item of items) yield write(item);
}

async function piecesOf(batches: Batches, input: Input, destination: Destination) {
  const { format, scheme = "iob2", offsets } = destination;
  const each = (write: (passage: Passage, spans: PassageSpans) => string) =>
    mapped(batches, (batch) => batch.map(({ passage, spans }) => write(passage, spans)).join(""));
  if (format === "conll") {
    return each((passage, spans) => formatConll(passage, spans, scheme, input.name));
  }
  if (format === "jsonl") return each(formatJsonLine);
  if (format === "html") {
    const body = each((passage, spans) =>
      asWritten(passage, spans).map((sentence) => `${sentenceHtml(sentence)}\n`).join("")
    );
    return framed(htmlHead(input.name), body, "</body></html>\n");
  }
  if (format === "pubtator") {
    const { formatPubtator } = await import("../corpus/formats/pubtator.ts");
    return mapped(
      markedDocuments(batches, input.formats.has(format) ? offsets : undefined),
      formatPubtator,
    );
  }
  const { formatTask } = await import("../corpus/formats/label_studio.ts");
  return framed("[\n", mapped(markedDocuments(batches), formatTask), "\n]\n", ",\n");
}

/** A name that is safe on any system, and stays inside the output's folder. */
const fileNameOf = (id: string) =>
  id.split("/").filter(Boolean).map((part) =>
    part.replace(/[\\:*?"<>|\p{C}]|^\./gu, "_").slice(0, 80)
  ).join("/") || "_";

/** Every document is ready, and every name checked, before any file is written. */
async function writeBrat(
  batches: Batches,
  input: Input,
  out: string,
  keepsGold: boolean,
): Promise<void> {
  const { formatAnnotations } = await import("../corpus/formats/brat.ts");
  const documents = await Array.fromAsync(markedDocuments(batches)), single = /\.ann$/i.test(out);
  if (single && documents.length > 1) {
    throw new UserError(
      `Cannot write ${out}: there are ${documents.length} documents; name a folder`,
    );
  }
  const uses = new Map<string, number>(),
    inputs = new Set(input.files.map((file) => Deno.realPathSync(file)));
  const files = documents.flatMap((document) => {
    const name = fileNameOf(document.id), use = (uses.get(name.toLowerCase()) ?? 0) + 1;
    uses.set(name.toLowerCase(), use);
    const stem = single
      ? out.slice(0, -".ann".length)
      : join(out, use === 1 ? name : `${name}~${use}`);
    return [[`${stem}.txt`, document.text], [`${stem}.ann`, formatAnnotations(document)]];
  }).filter(([path, content]) => {
    if (!statSync(path, { throwIfNoEntry: false })?.size) return true;
    if (readFileSync(path, "utf8") === content) return false;
    if (!inputs.has(Deno.realPathSync(path)) || keepsGold && path.endsWith(".ann")) return true;
    throw new UserError(`Cannot write ${path}: it is one of the inputs; name another folder`);
  });
  for (const [path, content] of files) await writeAtomically(path, content);
}

/** Refuses, before any work is done, an output that would destroy an input. */
export function checkDestination(
  { format, out }: Destination,
  input: Input,
  others: readonly string[] = [],
): void {
  if (format === "brat") {
    const isFile = out !== undefined && !isFolder(out) && statSync(out, { throwIfNoEntry: false });
    if (out === undefined || out === "-" || isFile && !/\.ann$/i.test(out)) {
      throw new UserError(
        "Cannot write brat without --out FOLDER: it has two files for each document",
      );
    }
    return;
  }
  if (out === undefined) return;
  // A file may be rewritten in place, unless that would lose its documents and their text.
  const inPlace = isSameFile(input.name, out) &&
    [...input.formats].every((read) => ["text", "conll", "conllu", "jsonl", format].includes(read));
  if ([...inPlace ? [] : input.files, ...others].some((file) => isSameFile(file, out))) {
    throw new UserError(`Cannot write ${out}: it is one of the inputs`);
  }
}

/** Writes each batch as it comes. `keepsGold` says that the input's entities are among them. */
export async function writePassages(
  batches: Batches,
  input: Input,
  destination: Destination,
  keepsGold: boolean,
): Promise<void> {
  const { format, out } = destination;
  let unspelt = 0;
  async function* watched() {
    for await (const batch of batches) {
      unspelt += batch.filter(({ passage }) => !passage.original && passage.fields?.text).length;
      yield batch;
    }
  }
  if (format === "brat") await writeBrat(watched(), input, out!, keepsGold);
  else await writeOutput(await piecesOf(watched(), input, destination), out);
  if (unspelt === 0 || format === "conll" || format === "html") return;
  const outcome = format === "jsonl" ? "have tags but no spans" : "are written as their tokens";
  console.error(
    `warning: records whose tokens do not spell their text, and so ${outcome}: ${unspelt}`,
  );
}
