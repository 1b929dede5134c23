/** Tagging from a program: a text, tokens, or sentences that are partly annotated. */
import { UserError } from "../base/errors.ts";
import { MAX_SENTENCE_TOKENS, MAX_TOKEN_LENGTH } from "../corpus/limits.ts";
import { wholeSentences } from "../text/segment.ts";
import { hasSoundSpans, type Sentence, type Span, type TypeSet } from "../corpus/sentence.ts";
import type { BatchMasks } from "../ops/ops.ts";
import type { Tokens } from "./batch.ts";
import { predictWithConfidence } from "./predict.ts";
import { rounded } from "./rounded.ts";
import type { Tagger } from "./tagger.ts";
import { bestSpans, type ScoredSpan } from "./tagging.ts";
import { TextViewer } from "./text_view.ts";

export interface TaggedSentence extends Sentence {
  readonly spans: readonly ScoredSpan[];
}

/** An entity of a text. Its offsets index the string, so `text.slice(start, end)` gives it. */
export interface TextEntity extends ScoredSpan {
  readonly text: string;
}

function lengthFault(tokens: readonly string[]): string | undefined {
  if (tokens.some(({ length }) => length > MAX_TOKEN_LENGTH)) {
    return `it has a token of over ${MAX_TOKEN_LENGTH} characters`;
  }
}

function sentenceFault(sentence: Sentence): string | undefined {
  const { tokens } = sentence;
  if (!Array.isArray(tokens)) return "expected a list of tokens; tagText takes a string";
  if (tokens.length === 0) return "it has no tokens";
  if (tokens.length > MAX_SENTENCE_TOKENS) return `it has over ${MAX_SENTENCE_TOKENS} tokens`;
  if (!hasSoundSpans(sentence)) {
    return "its spans must lie within its tokens, in reading order, without overlap";
  }
  return lengthFault(tokens);
}

/** `faults[s]` is what is wrong with sentence s, or undefined. */
function refuseFirstFault(faults: readonly (string | undefined)[]): void {
  const s = faults.findIndex(Boolean);
  if (s >= 0) throw new UserError(`Cannot tag sentence ${s + 1}: ${faults[s]}`);
}

/**
 * Keeps each sentence's entities, and adds the tagger's of other types. `annotated` is the types
 * that the sentences mark in full: by default, those found in them.
 */
export function completeSentences(
  tagger: Tagger,
  sentences: readonly Sentence[],
  annotated: TypeSet = [...new Set(sentences.flatMap(({ spans }) => spans.map((s) => s.type)))],
): TaggedSentence[] {
  refuseFirstFault(sentences.map(sentenceFault));
  return predictWithConfidence(rounded(tagger), sentences, annotated)
    .map((spans, s) => ({ tokens: sentences[s].tokens, spans }));
}

/** The entities of sentences that are already cut into tokens. Spans count tokens. */
export function tagTokens(
  tagger: Tagger,
  sentences: readonly (readonly string[])[],
): TaggedSentence[] {
  return completeSentences(tagger, sentences.map((tokens) => ({ tokens, spans: [] })));
}

/**
 * Only the entities of each sentence, within its mask if it has one. It is quicker than `tagTokens`,
 * since it computes no confidences and takes each token exactly as it is spelt.
 */
export function tag(tagger: Tagger, sentences: readonly Tokens[], allowed?: BatchMasks): Span[][] {
  return bestSpans(rounded(tagger), sentences, allowed);
}

/** The entities of running text, in reading order. It is folded and cut as the tagger's corpora were. */
export function tagText(tagger: Tagger, text: string): TextEntity[] {
  const viewer = new TextViewer(tagger);
  const views = wholeSentences(text).map((usual) => {
    const place = { start: usual[0].start, end: usual.at(-1)!.end };
    return viewer.folded(text, place) ?? viewer.plain(text, usual);
  });
  const sentences = views.map(({ sentence }) => sentence);
  refuseFirstFault(sentences.map(({ tokens }) => lengthFault(tokens)));
  return predictWithConfidence(rounded(tagger), sentences, [])
    .flatMap((spans, s) => views[s].inText(spans))
    .map((span) => ({ ...span, text: text.slice(span.start, span.end) }));
}
