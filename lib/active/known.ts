/**
 * Earlier answers, found by a sentence's characters. An annotation tool gives back text, which may
 * then be cut into other tokens, and even other sentences, than those of the pool.
 */
import {
  markedSpans,
  type Sentence,
  type Span,
  type TypeSet,
  UNANNOTATED,
} from "../corpus/sentence.ts";
import { overlapGroups } from "../scoring/overlaps.ts";
import { shifted } from "../tagger/cuts.ts";
import type { Extent } from "../text/passage.ts";
import { TREEBANK_BRACKETS } from "../text/treebank.ts";

/** What is left of a text however it is tokenised: its visible characters, with brackets as signs. */
const keyOf = (text: string): string =>
  text.replace(/-[LR][RSC]B-|[\s\p{Cc}\u200B]+/gu, (found) => TREEBANK_BRACKETS[found] ?? "");

/** For each UTF-16 unit of `keyOf(text)`, the part of `text` that it stands for. */
function originsOfKey(text: string): Extent[] {
  return [...text.matchAll(/-[LR][RSC]B-|[^\s\p{Cc}\u200B]/gu)].flatMap(({ 0: found, index }) =>
    Array.from({ length: keyOf(found).length }, () => ({ start: index, end: index + found.length }))
  );
}

/** The answers for one set of types: by a sentence's key, its spans in units of that key. */
type AnswersByKey = Map<string, readonly Span[]>;

/** Adds the sentence, and each part of it between two stops, which the pool may have by itself. */
function addSentence(answers: AnswersByKey, sentence: Sentence): void {
  const keys = sentence.tokens.map(keyOf);
  const key = keys.join("");
  const edges = [0];
  for (const { length } of keys) edges.push(edges.at(-1)! + length);
  const spans = markedSpans(sentence)
    .map(({ start, end, type }) => ({ start: edges[start], end: edges[end], type }))
    .filter(({ start, end }) => start < end);
  answers.set(key, spans);

  const stops = edges.filter((_, t) => /^[.?!]$/.test(keys[t - 1] ?? ""));
  [...stops, key.length].forEach((end, part) => {
    const start = stops[part - 1] ?? 0;
    if (start === end || answers.has(key.slice(start, end))) return;
    const inside = spans.filter((span) => start < span.end && span.start < end).map((span) => ({
      start: Math.max(span.start, start) - start,
      end: Math.min(span.end, end) - start,
      // A piece of an entity is not known to be one.
      type: start <= span.start && span.end <= end ? span.type : UNANNOTATED,
    }));
    answers.set(key.slice(start, end), inside);
  });
}

/** The spans of `key`, if it is one answered sentence, or several that each end at one of `ends`. */
function findSpans(answers: AnswersByKey, key: string, ends: readonly number[]) {
  const spans: Span[] = [];
  for (let start = 0; start < key.length;) {
    const end = ends.findLast((end) => end > start && answers.has(key.slice(start, end)));
    if (end === undefined) return;
    spans.push(...answers.get(key.slice(start, end))!.map((span) => shifted(span, start)));
    start = end;
  }
  return spans;
}

/** Spans in reading order, without overlap. Where answers claim the same words, neither is trusted. */
function reconcile(spans: readonly Span[]): Span[] {
  return overlapGroups(spans).map(({ start, end, spans: claims }) => {
    const { type } = claims[0];
    const agree = claims.every((claim) =>
      claim.start === start && claim.end === end && claim.type === type
    );
    return { start, end, type: agree ? type : UNANNOTATED };
  });
}

interface Known {
  /** The types whose every entity is among `marks`. */
  readonly annotated: TypeSet;
  /** The types that an annotator was asked about, and declined to mark. */
  readonly skipped: TypeSet;
  /** Entities and runs of `?`, as `slice` takes them from the text. */
  readonly marks: readonly Span[];
}

export class KnownAnswers {
  readonly #groups = new Map<string, { types: TypeSet; skipped: boolean; answers: AnswersByKey }>();

  /** Sentences that were annotated for `types`, or else were skipped when those were asked. */
  add(sentences: readonly Sentence[], types: TypeSet, { skipped = false } = {}): void {
    if (sentences.length === 0) return;
    const name = JSON.stringify([skipped, types.toSorted()]);
    const group = this.#groups.get(name) ?? { types, skipped, answers: new Map() };
    this.#groups.set(name, group);
    for (const sentence of sentences) addSentence(group.answers, sentence);
  }

  /** What is known about one sentence of the pool. */
  about(text: string): Known {
    if (this.#groups.size === 0) return { annotated: [], skipped: [], marks: [] };
    const key = keyOf(text);
    // Rules end a sentence at a stop, a closing mark or a citation, and never at a letter.
    const ends = Array.from(key.matchAll(/\P{L}(?=.)|$/gsu), (m) => m.index + m[0].length);
    const found = [...this.#groups.values()].flatMap(({ answers, ...group }) => {
      const spans = findSpans(answers, key, ends);
      return spans ? { ...group, spans } : [];
    });
    const spans = reconcile(found.flatMap(({ spans }) => spans));
    const origins = spans.length > 0 ? originsOfKey(text) : [];
    return {
      annotated: found.flatMap(({ types, skipped }) => skipped ? [] : types),
      skipped: found.flatMap(({ types, skipped }) => skipped ? types : []),
      marks: spans.map(({ start, end, type }) => (
        { start: origins[start].start, end: origins[end - 1].end, type }
      )),
    };
  }
}
