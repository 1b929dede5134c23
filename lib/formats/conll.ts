/**
 * Parsing a whole CoNLL text at once, as for the public corpora. A user's files go through
 * `source.ts`.
 */
import { readBytes } from "../base/files.ts";
import { passageCleaner, requireSentences } from "./gold.ts";
import type { ReaderOptions } from "./options.ts";
import type { Passage, SentenceRows } from "../text/passage.ts";
import { conllReader } from "./columns/conll_reader.ts";
import type { Scheme } from "../corpus/schemes.ts";
import { type Sentence, sentenceOf } from "../corpus/sentence.ts";
import { decodeText, linesOf } from "../base/text.ts";

export interface ConllFile {
  sentences: Sentence[];
  scheme: Scheme;
}

/** A passage for each sentence of a whole text. `source` names the file in messages. */
export function parsePassages(text: string, source: string, options?: ReaderOptions) {
  const reader = conllReader(source, options);
  const cleaner = passageCleaner(source, options);
  const read: Passage[] = [];
  let line = 0;
  for (const content of linesOf(text)) reader.push(content, ++line, read);
  reader.end(read);
  const passages = read.map(cleaner.clean).filter(({ sentences }) => sentences.length > 0);
  requireSentences(source, passages.length);
  return { passages, scheme: cleaner.end().scheme };
}

/** Every sentence, whether or not its tags keep to their scheme. */
export function parseRows(text: string, source: string): SentenceRows[] {
  const { passages } = parsePassages(text, source, { keepFaults: true });
  return passages.flatMap(({ sentences }) => sentences);
}

/** A CoNLL text's sentences, and its tagging scheme. `source` names the file in messages. */
export function parseConll(text: string, source: string): ConllFile {
  const { passages, scheme } = parsePassages(text, source);
  const rows = passages.flatMap(({ sentences }) => sentences);
  return { sentences: rows.map(({ tokens, spans }) => sentenceOf(tokens, spans)), scheme };
}

export async function readConll(path: string): Promise<ConllFile> {
  return parseConll(decodeText(await readBytes(path), path), path);
}
