/** Each method of Section 3.2 is a function from an annotated sentence to its allowed labels. */
import { spansToTags } from "../corpus/schemes.ts";
import type { Corpus, Sentence, Span, TypeSet } from "../corpus/sentence.ts";
import { type Labels, OUTSIDE, type Path, pathOf } from "../lattice/labels.ts";
import { buildMask, type LabelMask, partialMask, pathMask } from "../lattice/masks.ts";
import type { Tokens } from "../tagger/batch.ts";

export interface Annotation {
  readonly sentence: Sentence;
  /** The types that its corpus marks. */
  readonly annotated: TypeSet;
  /** Entities that teachers trained on the other corpora found here. They may overlap. */
  readonly proposals?: readonly Span[];
}

/** The IOBES path that marks `spans`. */
export function spanPath(labels: Labels, length: number, spans: readonly Span[]): Path {
  return pathOf(labels, spansToTags(spans, length, "iobes"));
}

export function goldPath(labels: Labels, { tokens, spans }: Sentence): Path {
  return spanPath(labels, tokens.length, spans);
}

const overlap = (a: Span, b: Span) => a.start < b.end && b.start < a.end;
const same = (a: Span, b: Span) => a.start === b.start && a.end === b.end && a.type === b.type;

/** The annotator wins: a proposal may neither touch a gold entity nor add one of a marked type. */
function usableProposals({ sentence, annotated, proposals = [] }: Annotation): Span[] {
  return proposals.filter((proposal) =>
    !annotated.includes(proposal.type) && !sentence.spans.some((gold) => overlap(gold, proposal))
  );
}

/** Entities that are `certain` keep their labels. Elsewhere `O`, or any `optional` entity. */
function proposalMask(
  labels: Labels,
  length: number,
  certain: Span[],
  optional: Span[],
): LabelMask {
  const required = spanPath(labels, length, certain);
  const options = optional.map((span) => spanPath(labels, length, [span]));
  return buildMask(
    labels,
    length,
    (t, label) =>
      label === required[t] || required[t] === OUTSIDE && options.some((path) => path[t] === label),
  );
}

export const METHODS = {
  /** Takes every `O` at its word. On a fully-typed corpus this is Standard, the ordinary CRF. */
  concat: (labels, { sentence }) => pathMask(labels, goldPath(labels, sentence)),

  /** An `O` may hide any type that the corpus does not mark. */
  partial: (labels, { sentence, annotated }) =>
    partialMask(labels, goldPath(labels, sentence), annotated),

  /** An `O` may hide only what a teacher proposed. */
  propagate(labels, annotation) {
    const { tokens, spans } = annotation.sentence;
    return proposalMask(labels, tokens.length, [...spans], usableProposals(annotation));
  },

  /** The other reading of Propagate: a proposal is forced, unless another one contests it. */
  "propagate-hard"(labels, annotation) {
    const { tokens, spans } = annotation.sentence, usable = usableProposals(annotation);
    const uncontested = usable.filter((a) => usable.every((b) => same(a, b) || !overlap(a, b)));
    return proposalMask(labels, tokens.length, [...spans, ...uncontested], usable);
  },
} satisfies Record<string, (labels: Labels, annotation: Annotation) => LabelMask>;

export type Method = keyof typeof METHODS;

/** All that the training loop sees. It never knows which method it serves. */
export interface Example {
  readonly tokens: Tokens;
  readonly allowed: LabelMask;
}

/** `proposals[i][s]` are the teachers' entities in sentence s of corpus i. */
export type Proposals = readonly (readonly (readonly Span[])[])[];

export function buildExamples(
  method: Method,
  labels: Labels,
  corpora: readonly Corpus[],
  proposals?: Proposals,
): Example[] {
  return corpora.flatMap(({ types: annotated, sentences }, i) =>
    sentences.map((sentence, s) => ({
      tokens: sentence.tokens,
      allowed: METHODS[method](labels, { sentence, annotated, proposals: proposals?.[i][s] }),
    }))
  );
}
