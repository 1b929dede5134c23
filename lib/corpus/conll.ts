/** Annotated corpora in CoNLL form: a token a line, and a blank line after each sentence. */
import { UserError } from "../base/errors.ts";
import { readBytes } from "../base/files.ts";
import { findFaults, refuseFaults } from "./faults.ts";
import { parseRows, type SentenceRows } from "./rows.ts";
import { type Scheme, SchemeDetector, tagsToSpans } from "./schemes.ts";
import { type Sentence, sentenceOf } from "./sentence.ts";
import { decodeText } from "./text.ts";

export interface ConllFile {
  sentences: Sentence[];
  scheme: Scheme;
}

export function requireSentences(source: string, count: number): void {
  if (count === 0) throw new UserError(`Cannot read ${source}: it holds no sentences`);
}

/** Takes rows as gold annotation, so refuses tags that break their scheme. */
export function goldSentences(rows: readonly SentenceRows[], source: string): ConllFile {
  requireSentences(source, rows.length);
  const detector = new SchemeDetector();
  for (const { tags } of rows) detector.add(tags);
  const scheme = detector.rules;
  refuseFaults(source, findFaults(rows, scheme), scheme);
  return {
    sentences: rows.map(({ tokens, tags }) => sentenceOf(tokens, tagsToSpans(tags))),
    scheme,
  };
}

/** `source` names the file in messages. */
export function parseConll(text: string, source: string): ConllFile {
  return goldSentences(parseRows(text, source), source);
}

export async function readConll(path: string): Promise<ConllFile> {
  return parseConll(decodeText(await readBytes(path), path), path);
}
