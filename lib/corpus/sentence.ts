/** The nouns of the whole library: spans, sentences, type sets and corpora. */

/** An entity mention: tokens `start` up to, but not including, `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
  readonly type: string;
}

/** Spans are in reading order and never overlap. */
export interface Sentence {
  readonly tokens: readonly string[];
  readonly spans: readonly Span[];
  /** Shared by the sentences of one document, where a corpus has documents. */
  readonly document?: string;
  /** Runs of tokens that nobody looked at, in reading order. None overlaps an entity. */
  readonly unannotated?: readonly Pick<Span, "start" | "end">[];
}

/** Whether two runs of tokens, or of characters, have any in common. */
export function overlap(a: Omit<Span, "type">, b: Omit<Span, "type">): boolean {
  return a.start < b.end && b.start < a.end;
}

/** The tag of a token that nobody looked at. In a file, a run of them is a span of this type. */
export const UNANNOTATED = "?";

/**
 * A sentence from the spans that a file marks, in which those of type `?` become its unannotated
 * runs.
 */
export function sentenceOf(tokens: readonly string[], marked: readonly Span[]): Sentence {
  const spans = marked.filter(({ type }) => type !== UNANNOTATED);
  if (spans.length === marked.length) return { tokens, spans };
  const unannotated = marked.flatMap(({ type, ...run }) => type === UNANNOTATED ? run : []);
  return { tokens, spans, unannotated };
}

/** The reverse of `sentenceOf`. */
export function markedSpans({ spans, unannotated = [] }: Sentence): Span[] {
  return [...spans, ...unannotated.map((run) => ({ ...run, type: UNANNOTATED }))]
    .sort((a, b) => a.start - b.start);
}

/** Whether its spans lie within its tokens, in reading order, without overlap. */
export function hasSoundSpans(sentence: Sentence): boolean {
  return [sentence.spans, markedSpans(sentence)].every((spans) =>
    spans.every(({ start, end }, i) =>
      Number.isInteger(start) && Number.isInteger(end) &&
      (spans[i - 1]?.end ?? 0) <= start && start < end && end <= sentence.tokens.length
    )
  );
}

/** The predictions that an annotation can judge: all but those wholly among unannotated tokens. */
export function judgeable<S extends Span>(
  { unannotated = [] }: Pick<Sentence, "unannotated">,
  predicted: readonly S[],
): S[] {
  return predicted.filter(({ start, end }) =>
    !unannotated.some((run) => run.start <= start && end <= run.end)
  );
}

/** The paper's 𝒯: the entity types that an annotator was asked to mark. */
export type TypeSet = readonly string[];

/** By type: the chance, from 0 to 1, that a true mention was marked. */
export type Recalls = Readonly<Record<string, number>>;

/** The paper's 𝒟ᵢ: every entity of `types` is marked, and no entity of any other type. */
export interface Corpus {
  readonly types: TypeSet;
  readonly sentences: readonly Sentence[];
  /**
   * The name of the annotation guideline that it follows, if a tagger is to learn how that differs
   * from other corpora's.
   */
  readonly guideline?: string;
  /**
   * For each type that it names, the chance that a true mention is marked. The paper takes that to
   * be 1 for `types` and 0 for all others. Below 1, an `O` may be a missed mention.
   */
  readonly recall?: Recalls;
}

/** The paper's 𝒯(y): the sentence as an annotator of `types` alone would leave it. */
export function keepTypes(sentence: Sentence, types: TypeSet): Sentence {
  return { ...sentence, spans: sentence.spans.filter((s) => types.includes(s.type)) };
}

/** The corpus that marks only `types` in these sentences. */
export function typedCorpus(sentences: readonly Sentence[], types: TypeSet): Corpus {
  return { types, sentences: sentences.map((sentence) => keepTypes(sentence, types)) };
}

/** The paper's 𝒯_all: every type that some corpus annotates, in order of first appearance. */
export function allTypes(corpora: readonly Corpus[]): TypeSet {
  return [...new Set(corpora.flatMap((corpus) => corpus.types))];
}

/** The sentences of all the corpora, in order. */
export function allSentences(corpora: readonly Pick<Corpus, "sentences">[]): Sentence[] {
  return corpora.flatMap(({ sentences }) => sentences);
}

/** The number of tokens in all the sentences. */
export function countTokens(sentences: readonly Pick<Sentence, "tokens">[]): number {
  return sentences.reduce((sum, { tokens }) => sum + tokens.length, 0);
}

/** The entities of `types` that the corpora mark. */
export function countEntities(corpora: readonly Corpus[], types: TypeSet): number {
  const spans = corpora.flatMap(({ sentences }) => sentences).flatMap(({ spans }) => spans);
  return spans.filter(({ type }) => types.includes(type)).length;
}
