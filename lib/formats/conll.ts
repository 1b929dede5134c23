/** Parsing a whole text at once, as for the public corpora. Users' files go through `source.ts`. */
import { readBytes } from "../base/files.ts";
import { decodeText, withLineFeeds } from "../base/text.ts";
import type { Scheme } from "../corpus/schemes.ts";
import { type Sentence, sentenceOf } from "../corpus/sentence.ts";
import type { SentenceRows } from "../text/passage.ts";
import { conllReader } from "./columns/conll_reader.ts";
import { FileContext, requireSentences } from "./file.ts";
import type { ReaderOptions } from "./options.ts";

export interface ConllFile {
  sentences: Sentence[];
  scheme: Scheme;
}

/** A text's passages, which in CoNLL are its sentences. `source` names the file in messages. */
export function parsePassages(
  text: string,
  source: string,
  options?: ReaderOptions,
  makeReader = conllReader,
) {
  const file = new FileContext(source, options);
  const reader = makeReader(file);
  reader.push(withLineFeeds(text));
  reader.end();
  const passages = file.passages.filter(({ sentences }) => sentences.length > 0);
  requireSentences(source, passages.length);
  return { passages, rows: passages.flatMap(({ sentences }) => sentences), ...file.finish() };
}

/** Every sentence, whether or not its tags keep to their scheme. */
export function parseRows(text: string, source: string): SentenceRows[] {
  return parsePassages(text, source, { keepFaults: true }).rows;
}

/** A CoNLL text's sentences, and its tagging scheme. */
export function parseConll(text: string, source: string): ConllFile {
  const { rows, scheme } = parsePassages(text, source);
  return { sentences: rows.map(({ tokens, spans }) => sentenceOf(tokens, spans)), scheme };
}

export async function readConll(path: string): Promise<ConllFile> {
  return parseConll(decodeText(await readBytes(path), path), path);
}
