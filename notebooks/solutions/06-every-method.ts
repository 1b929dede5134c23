import type { Span } from "../../lib/corpus/sentence.ts";

/**
 * "STAT6" is O, a protein or DNA. "IL-4 promoter" is O O, a protein and O, or DNA. The proposal on
 * "monocytes" touches a gold entity, and is dropped.
 */
export const propagatePaths = 3 * 3;

/** Concat sees the label with probability certainty × share, and O the rest of the time. */
export function concatFinds(certainty: number, share: number): boolean {
  const labelled = certainty * share;
  return labelled > 1 - labelled;
}

/** Propagate may decline the false alarm on "binds". The hard reading must take it. */
export const hardProposals: Span[] = [
  { start: 0, end: 1, type: "protein" },
  { start: 1, end: 2, type: "protein" },
  { start: 3, end: 5, type: "DNA" },
];

export function relaxedRecall(gold: Span[], predicted: Span[]): number {
  const found = gold.filter(({ start, end, type }) =>
    predicted.some((span) => span.type === type && span.start < end && start < span.end)
  );
  return 100 * found.length / gold.length;
}
