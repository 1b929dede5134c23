/** Tagging from a program: a text, tokens, or sentences that are partly annotated. */
import { UserError } from "../base/errors.ts";
import { recutter } from "../corpus/convention.ts";
import { MAX_SENTENCE_TOKENS, MAX_TOKEN_LENGTH } from "../corpus/limits.ts";
import { segment } from "../corpus/segment.ts";
import { hasSoundSpans, type Sentence, type TypeSet } from "../corpus/sentence.ts";
import { predictWithConfidence, type ScoredSpan } from "./predict.ts";
import type { Tagger } from "./tagger.ts";

export interface TaggedSentence extends Sentence {
  readonly spans: readonly ScoredSpan[];
}

/** An entity of a text. Its offsets index the string, so `text.slice(start, end)` gives it. */
export interface TextEntity extends ScoredSpan {
  readonly text: string;
}

function faultOf(sentence: Sentence): string | undefined {
  const { tokens } = sentence;
  if (!Array.isArray(tokens)) return "expected a list of tokens; tagText takes a string";
  if (tokens.length === 0) return "it has no tokens";
  if (tokens.length > MAX_SENTENCE_TOKENS) return `it has over ${MAX_SENTENCE_TOKENS} tokens`;
  if (tokens.some(({ length }) => length > MAX_TOKEN_LENGTH)) {
    return `it has a token of over ${MAX_TOKEN_LENGTH} characters`;
  }
  if (!hasSoundSpans(sentence)) {
    return "its spans must lie within its tokens, in reading order, without overlap";
  }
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
  sentences.map(faultOf).forEach((fault, s) => {
    if (fault) throw new UserError(`Cannot tag sentence ${s + 1}: ${fault}`);
  });
  return predictWithConfidence(tagger, sentences, annotated)
    .map((spans, s) => ({ tokens: sentences[s].tokens, spans }));
}

/** The entities of sentences that are already cut into tokens. Spans count tokens. */
export function tagTokens(
  tagger: Tagger,
  sentences: readonly (readonly string[])[],
): TaggedSentence[] {
  return completeSentences(tagger, sentences.map((tokens) => ({ tokens, spans: [] })));
}

/** The entities of running text, in reading order. It is cut as the tagger's corpora were. */
export function tagText(tagger: Tagger, text: string): TextEntity[] {
  const sentences = segment(text, tagger.convention && recutter(tagger.convention));
  const tokens = sentences.map((extents) =>
    extents.map(({ start, end }) => text.slice(start, end))
  );
  return tagTokens(tagger, tokens).flatMap(({ spans }, s) =>
    spans.map((span) => {
      const { start } = sentences[s][span.start], { end } = sentences[s][span.end - 1];
      return { ...span, start, end, text: text.slice(start, end) };
    })
  );
}
