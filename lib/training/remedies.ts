/** The flags that would reconcile corpora, from a comparison of them. */
import { sum } from "../base/numbers.ts";
import { listed, quoted } from "../base/text.ts";
import type { Comparison, SpanCount } from "./comparison.ts";
import type { NamedCorpus } from "./sources.ts";

/** Counts cannot tell what annotators meant, so a flag comes with the case in which it is right. */
export interface Remedy {
  readonly flag: string;
  readonly condition: string;
}

type Corpora = readonly Pick<NamedCorpus, "name" | "types" | "guideline">[];

/** A type lies within another corpus's if this share of its mentions have names of that type. */
const LEAST_SHARE_OF_MENTIONS = 0.2;

/** A corpus is hurried if it misses this many times as many entities as it adds. */
const LOPSIDED = 3;
/** A recall from the first of these up is not worth stating, and one of 0 is refused. */
const NEARLY_COMPLETE = 0.9;
const LEAST_RECALL = 0.05;

/** As one word of a POSIX shell, since the flags are there to be pasted. */
const shellWord = (text: string) =>
  /^[\p{L}\p{N}_=,:./+-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

/** For types that share many names, and that no corpus of the two tells apart. */
function typeRemedies(corpora: Corpora, { names }: Comparison): Remedy[] {
  const distinct = names.filter(({ corpora: [a, b], types }) =>
    !corpora[a].types.includes(types[1]) && !corpora[b].types.includes(types[0])
  ).sort((x, y) => x.corpora[0] - y.corpora[0]);
  const inclusions = distinct.flatMap(({ corpora, types, shares }) =>
    [1, 0].filter((side) => shares[side] >= LEAST_SHARE_OF_MENTIONS)
      .map((side) => ({ corpus: corpora[side], inner: types[side], outer: types[1 - side] }))
  );

  const remedies: Remedy[] = [];
  const settled = new Set<string>();
  for (const [outer, within] of Map.groupBy(inclusions, ({ outer }) => outer)) {
    // Two types of one corpus cannot both be other names for `outer`.
    const fine = [...Map.groupBy(within, ({ corpus }) => corpus).values()]
      .map((own) => [...new Set(own.map(({ inner }) => inner))])
      .filter(({ length }) => length > 1).flat();
    if (fine.length === 0) continue;
    const subtypes = [...new Set(fine)].sort();
    for (const type of [outer, ...subtypes]) settled.add(type);
    remedies.push({
      flag: `--subtypes ${shellWord(`${outer}=${subtypes}`)}`,
      condition: `${quoted(outer)} covers ${listed(subtypes)}`,
    });
  }
  // `--rename` takes no chains, so a type is either renamed once, or has others renamed to it.
  const targets = new Set<string>();
  for (const { inner, outer } of inclusions) {
    if (settled.has(inner) || settled.has(outer) || targets.has(inner)) continue;
    settled.add(inner);
    targets.add(outer);
    remedies.push({
      flag: `--rename ${shellWord(`${inner}=${outer}`)}`,
      condition: `${listed([inner, outer])} are one type`,
    });
  }
  return remedies;
}

const countSpans = (counts: readonly SpanCount[]) => sum(counts.map(({ spans }) => spans));

/** The recall of the corpus that marks nothing here, if it has simply missed many such entities. */
function recallOf(unmarked: SpanCount, ofPair: readonly SpanCount[]): number | undefined {
  const side = unmarked.types.indexOf(null);
  const other = 1 - side;
  const lackedBy = (own: number) => countSpans(ofPair.filter(({ types }) => types[own] === null));
  const all = countSpans(ofPair.filter(({ types }) => types[other] === unmarked.types[other]));
  const recall = Math.floor(100 * (all - unmarked.spans) / all) / 100;
  if (recall >= NEARLY_COMPLETE || lackedBy(side) < LOPSIDED * lackedBy(other)) return;
  return Math.max(LEAST_RECALL, recall);
}

/** For conflicts over a type that both corpora annotate. */
function conflictRemedies(corpora: Corpora, { spans }: Comparison): Remedy[] {
  const missed = new Map<number, Map<string, number>>();
  let rulesDiffer = false;
  for (const ofPair of Map.groupBy(spans, ({ corpora }) => `${corpora}`).values()) {
    for (const count of ofPair.filter(({ kind }) => kind === "unmarked" || kind === "boundary")) {
      const recall = count.kind === "unmarked" ? recallOf(count, ofPair) : undefined;
      if (recall === undefined) {
        rulesDiffer = true;
        continue;
      }
      const corpus = count.corpora[count.types.indexOf(null)];
      const type = count.types[0] ?? count.types[1]!;
      missed.set(corpus, (missed.get(corpus) ?? new Map()).set(type, recall));
    }
  }
  const remedies = [...missed].map(([corpus, recalls]) => {
    const { name } = corpora[corpus];
    const shares = [...recalls].map(([type, recall]) => `${type}:${recall}`);
    return {
      flag: `--recall ${shellWord(`${name}=${shares}`)}`,
      condition: `${name} has missed mentions of ${listed([...recalls.keys()])}`,
    };
  });
  if (rulesDiffer && corpora.every(({ guideline }) => guideline === undefined)) {
    remedies.push({
      flag: "--guidelines",
      condition: "the corpora mark a type by different rules",
    });
  }
  return remedies;
}

export function remediesFor(corpora: Corpora, comparison: Comparison): Remedy[] {
  return [...typeRemedies(corpora, comparison), ...conflictRemedies(corpora, comparison)];
}

export const describeRemedy = ({ flag, condition }: Remedy): string =>
  `If ${condition}, add ${flag}`;

/** What one corpus marks in a conflict's example, as in `"IL-2 gene" as "DNA"`. */
export function describeMarks({ example, types }: SpanCount, side: number): string {
  const type = types[side];
  return type === null ? "nothing" : `${listed(example[side])} as ${quoted(type)}`;
}
