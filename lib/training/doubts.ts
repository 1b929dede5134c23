/** `inspect --model`: the places where a model finds an annotation hardest to believe. */
import { sum } from "../base/numbers.ts";
import {
  type Corpus,
  markedSpans,
  type Sentence,
  sentenceOf,
  type Span,
  type TypeSet,
  UNANNOTATED,
} from "../corpus/sentence.ts";
import { fineTypes } from "../corpus/subtypes.ts";
import { viterbi } from "../crf/inference.ts";
import { OUTSIDE } from "../crf/labels.ts";
import { isAllowed, type LabelMask } from "../crf/masks.ts";
import { overlapGroups } from "../scoring/overlaps.ts";
import { latticesGiven } from "../tagger/predict.ts";
import type { Tagger } from "../tagger/tagger.ts";
import { spansOfPath } from "../tagger/tagging.ts";
import type { Extent } from "../text/passage.ts";
import { type PathDistribution, pathDistribution } from "../theory/bits.ts";

/** A stretch of tokens on which the model's best path breaks the annotation. */
export interface Doubt extends Extent {
  /** The sentence's place in its corpus. */
  readonly sentence: number;
  readonly marked: readonly Span[];
  readonly predicted: readonly Span[];
  /** The model's probability that the annotation of this stretch is right. */
  readonly probability: number;
}

/** The probability that every token of the stretch has a label that the mask allows. */
function probabilityOf(paths: PathDistribution, { start, end }: Extent, allowed?: LabelMask) {
  const { labels, marginals, steps } = paths;
  let mass = start > 0 ? [...marginals[start - 1]] : labels.names.map((_, y) => +(y === OUTSIDE));
  for (let t = start; t < end; t++) {
    const next = mass.map(() => 0);
    labels.pairs.forEach(({ from, to }, p) => {
      if (!isAllowed(labels, allowed, t, to)) return;
      next[to] += mass[from] * steps[t * labels.pairs.length + p];
    });
    mass = next;
  }
  return sum(mass);
}

/** The types of a corpus on which a tagger has an opinion. */
export function typesKnownTo({ types: known, subtypes = {} }: Tagger, types: TypeSet): TypeSet {
  return types.filter((type) => fineTypes(subtypes, [type]).some((fine) => known.includes(fine)));
}

/** An entity of a type that the tagger lacks is not judged, nor is anything predicted within it. */
function withOnly(types: TypeSet, sentence: Sentence): Sentence {
  const spans = markedSpans(sentence)
    .map((span) => types.includes(span.type) ? span : { ...span, type: UNANNOTATED });
  return sentenceOf(sentence.tokens, spans);
}

/** The least probable annotations come first. Each sentence must fit in a batch. */
export function findDoubts(tagger: Tagger, corpus: Corpus): Doubt[] {
  const annotated = typesKnownTo(tagger, corpus.types);
  const given = corpus.sentences.map((own) => ({ sentence: withOnly(annotated, own), annotated }));
  const doubts: Doubt[] = [];
  let sentence = 0;
  for (const { lattice, allowed } of latticesGiven(tagger, given)) {
    const { path } = viterbi(lattice);
    const breaks = path.map((label, t) => !isAllowed(tagger.labels, allowed, t, label));
    if (breaks.includes(true)) {
      const paths = pathDistribution(lattice);
      const marked = new Set(given[sentence].sentence.spans);
      const predicted = spansOfPath(tagger, path);
      for (const { start, end, spans } of overlapGroups([...marked, ...predicted])) {
        if (!breaks.slice(start, end).includes(true)) continue;
        doubts.push({
          sentence,
          start,
          end,
          marked: spans.filter((span) => marked.has(span)),
          predicted: spans.filter((span) => !marked.has(span)),
          probability: probabilityOf(paths, { start, end }, allowed),
        });
      }
    }
    sentence++;
  }
  return doubts.sort((a, b) => a.probability - b.probability);
}
