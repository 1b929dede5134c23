import type { Span } from "../../lib/corpus/sentence.ts";
import * as exercises from "../../notebooks/exercises/09-your-own-corpora.ts";
import { testCheckers } from "./support.ts";

const apart = (a: Span, b: Span) => a.end <= b.start || b.end <= a.start;
const sorted = (spans: Span[]) => spans.sort((a, b) => a.start - b.start);
const merged = (found: Span[][]) =>
  found.flat().reduce<Span[]>((all, a) => all.every((b) => apart(a, b)) ? [...all, a] : all, []);

const gene = (start: number, end: number) => ({ start, end, type: "GENE" });
const disease = (start: number, end: number) => ({ start, end, type: "Disease" });

testCheckers("09-your-own-corpora", exercises, {
  naiveF1: {
    right: [66.7, 67, "66.67%"],
    wrong: {
      "gives the precision": [50, /precision/],
      "takes the ordinary mean": [75, /harmonic/],
      "ignores the stated scale": [0.667, /100 times too small/],
    },
  },
  mergeTaggers: {
    wrong: {
      "keeps everything": [(found) => sorted(found.flat()), /keep every entity/],
      "lets a dropped entity push another out": [
        (found) =>
          sorted(found.flat().filter((a, i, all) => all.slice(0, i).every((b) => apart(a, b)))),
        /was dropped/,
      ],
      "does not sort": [merged, /wrong order/],
    },
  },
  safeTypes: {
    right: [(annotated: string[], all: string[], renaming: Map<string, string>) => {
      const safe = new Set(all.map((type) => renaming.get(type) ?? type).reverse());
      for (const type of all) {
        if (!annotated.includes(type)) safe.delete(renaming.get(type) ?? type);
      }
      return safe;
    }],
    wrong: {
      "only renames": [
        (
          annotated,
          _,
          renaming,
        ) => [...new Set(annotated.map((type) => renaming.get(type) ?? type))],
        /only rename/,
      ],
      "drops every renamed type": [
        (annotated, _, renaming) => annotated.filter((type) => !renaming.has(type)),
        /still annotated/,
      ],
      "indexes the Map": [
        (annotated, _, renaming) => annotated.map((type) => Reflect.get(renaming, type).trim()),
        /threw a TypeError/,
      ],
    },
  },
  noPerfectTagger: {
    right: [{ genes: [gene(0, 1)], diseases: [disease(3, 4), disease(0, 2)] }],
    wrong: {
      "has entities that only touch": [
        { genes: [gene(0, 1)], diseases: [disease(1, 2)] },
        /any tagging +100/,
      ],
      "marks no gene": [{ genes: [], diseases: [disease(0, 2)] }, /✗ +one marks some GENE/],
      "overlaps within one corpus": [
        { genes: [gene(0, 1), gene(0, 2)], diseases: [disease(3, 4)] },
        /✗ .*free of overlaps/,
      ],
    },
  },
});
