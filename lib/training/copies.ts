/** The *copies* of a sentence are the places where it stands in several corpora. */
import {
  type Corpus,
  markedSpans,
  type Sentence,
  sentenceOf,
  type Span,
} from "../corpus/sentence.ts";
import type { LabelMask } from "../crf/masks.ts";
import type { Example } from "../crf/methods/method.ts";
import { cutAtMentions, tokenSpans } from "../formats/character_spans.ts";
import { overlapGroups } from "../scoring/overlaps.ts";
import type { Extent } from "../text/passage.ts";

/** A sentence's characters without the gaps, so that copies match however each was tokenised. */
export const charactersOf = ({ tokens }: Pick<Sentence, "tokens">): string => tokens.join("");

/** Where each token lies in `charactersOf(sentence)`. */
function tokenExtents({ tokens }: Sentence): Extent[] {
  let end = 0;
  return tokens.map(({ length }) => {
    end += length;
    return { start: end - length, end };
  });
}

/** The sentence's entities and its runs of `?`, as spans of `charactersOf(sentence)`. */
export function characterSpans(sentence: Sentence): (Span & { words: string })[] {
  const extents = tokenExtents(sentence);
  return markedSpans(sentence).map(({ start, end, type }) => ({
    start: extents[start].start,
    end: extents[end - 1].end,
    type,
    words: sentence.tokens.slice(start, end).join(" "),
  }));
}

interface Copy {
  readonly sentence: Sentence;
  /** Its corpus's place in the list. */
  readonly corpus: number;
  /** Its own place among the sentences of all the corpora, which is also that of its example. */
  readonly index: number;
}

/** For each distinct text, its copies in each corpus that has any. Guidelines keep copies apart. */
function copiesByText(corpora: readonly Corpus[]): Copy[][][] {
  let index = 0;
  const all = corpora.flatMap(({ sentences }, corpus) =>
    sentences.map((sentence) => ({ sentence, corpus, index: index++ }))
  );
  const keyOf = ({ sentence, corpus }: Copy) =>
    `${corpora[corpus].guideline ?? ""}\n${charactersOf(sentence)}`;
  return Array.from(
    Map.groupBy(all, keyOf).values(),
    (copies) => [...Map.groupBy(copies, ({ corpus }) => corpus).values()],
  );
}

/**
 * The sentences of all the corpora in order, each with one copy from every corpus that has it. A
 * sentence that one corpus repeats counts as often as it stands there: its k-th copy goes with the
 * k-th in each other corpus, or with the last. Corpora of different guidelines share nothing, since
 * each copy must teach its own guideline.
 */
export function groupCopies(corpora: readonly Corpus[]): Copy[][] {
  const groups: Copy[][] = [];
  for (const byCorpus of copiesByText(corpora)) {
    let taken = 0;
    for (const own of byCorpus) {
      for (; taken < own.length; taken++) {
        groups[own[taken].index] = byCorpus.map((copies) => copies[taken] ?? copies.at(-1));
      }
    }
  }
  // `filter` passes over the holes that the other copies have left.
  return groups.filter(() => true);
}

/** Gives all the copies of a sentence the first one's tokens, cut further at every copy's spans. */
export function alignCopies<C extends Corpus>(corpora: readonly C[]): C[] {
  const aligned = new Map<number, Sentence>();
  for (const byCorpus of copiesByText(corpora)) {
    const copies = byCorpus.flat();
    if (byCorpus.length === 1) continue;
    const first = copies[0].sentence;
    const marks = copies.map(({ sentence }) => characterSpans(sentence));
    const extents = cutAtMentions(tokenExtents(first), marks.flat());
    const characters = charactersOf(first);
    const tokens = extents.map(({ start, end }) => characters.slice(start, end));
    copies.forEach(({ sentence, index }, c) => {
      aligned.set(index, { ...sentence, ...sentenceOf(tokens, tokenSpans(extents, marks[c])) });
    });
  }
  let index = 0;
  return corpora.map((corpus) => ({
    ...corpus,
    sentences: corpus.sentences.map((sentence) => aligned.get(index++) ?? sentence),
  }));
}

const both = (a: LabelMask, b: LabelMask) => a.map((flag, i) => flag & b[i]);
const either = (a: LabelMask, b: LabelMask) => a.map((flag, i) => flag | b[i]);

/** Whether a mask of `L` labels a token leaves each token some label. */
function isPossible(mask: LabelMask, L: number): boolean {
  for (let row = 0; row < mask.length; row += L) {
    if (!mask.subarray(row, row + L).includes(1)) return false;
  }
  return true;
}

type MergedCorpus = Corpus & { readonly fromTerms?: boolean };

/**
 * One example from the copies of a sentence. Annotators work apart, so the likelihood of all their
 * annotations is the product of each one's: a label must pass every mask, and pays every factor.
 * Under Partial, that is the mask of one annotator of all their types. Coarse types, `?` and recalls
 * need no rule of their own, since they are in the masks and factors already.
 *
 * Where annotations contradict each other, that product is zero for every path. All that is known
 * there is that some annotator is right, so each one's reading is allowed, and the loss prefers none.
 */
function merge(
  copies: readonly Copy[],
  corpora: readonly MergedCorpus[],
  examples: readonly Example[],
): Example {
  const own = copies.map(({ index }) => examples[index]);
  const masks = own.map(({ allowed }) => allowed);
  const allowed = masks.reduce(both);
  const L = allowed.length / own[0].tokens.length;

  // Every copy allows `O` on a token that none marks, so contradictions lie within these groups.
  for (const { start, end } of overlapGroups(copies.flatMap(({ sentence }) => sentence.spans))) {
    const stretchOf = (mask: LabelMask) => mask.subarray(start * L, end * L);
    if (isPossible(stretchOf(allowed), L)) continue;
    const stretches = masks.map(stretchOf);
    // An annotator's reading is narrowed by the others that agree with it.
    const readingOf = (stretch: LabelMask) =>
      stretches.reduce((reading, other) => {
        const narrowed = both(reading, other);
        return isPossible(narrowed, L) ? narrowed : reading;
      }, stretch);
    // The match of a term list never stands against an annotator.
    const annotators = stretches.filter((_, c) => !corpora[copies[c].corpus].fromTerms);
    allowed.set(annotators.map(readingOf).reduce(either), start * L);
  }

  const paid = own.flatMap(({ factors }) => factors ? [factors] : []);
  if (paid.length === 0) return { ...own[0], allowed };
  const factors = paid.reduce((a, b) => a.map((row, t) => row.map((x, y) => x * b[t][y])));
  return { ...own[0], allowed, factors };
}

/** `examples` are those of all the corpora's sentences, in order, after `alignCopies`. */
export function mergeExamples(
  corpora: readonly MergedCorpus[],
  examples: readonly Example[],
): Example[] {
  return groupCopies(corpora).map((copies) =>
    copies.length === 1 ? examples[copies[0].index] : merge(copies, corpora, examples)
  );
}
