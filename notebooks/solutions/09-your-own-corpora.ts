/** Solutions to the exercises of lesson 9. */
import type { Span, TypeSet } from "../../lib/corpus/sentence.ts";

/** The tagger finds 400 entities in each set. The files confirm 300 + 100 of those 800. */
export function naiveF1(): number {
  const precision = 400 / 800, recall = 1;
  return 100 * 2 * precision * recall / (precision + recall);
}

export function mergeTaggers(found: Span[][]): Span[] {
  const kept: Span[] = [];
  for (const span of found.flat()) {
    if (kept.every(({ start, end }) => end <= span.start || span.end <= start)) kept.push(span);
  }
  return kept.sort((a, b) => a.start - b.start);
}

/** If DNA and RNA become one type, a corpus that marks only DNA has unmarked entities of it. */
export function safeTypes(annotated: TypeSet, all: TypeSet, renaming: Map<string, string>) {
  const rename = (type: string) => renaming.get(type) ?? type;
  return [...new Set(annotated.map(rename))].filter((name) =>
    all.filter((type) => rename(type) === name).every((type) => annotated.includes(type))
  );
}

/** "BRCA1" is a gene inside the name of a disease, and a token can carry only one label. */
export function noPerfectTagger(): { genes: Span[]; diseases: Span[] } {
  return {
    genes: [{ start: 0, end: 1, type: "GENE" }],
    diseases: [{ start: 0, end: 2, type: "Disease" }, { start: 3, end: 4, type: "Disease" }],
  };
}
