/**
 * What corpora have in common: sentences, conflicts over those, and names under different types.
 * Then the flags that would reconcile them.
 */
import { sum } from "../base/numbers.ts";
import { listed, quoted } from "../base/text.ts";
import { type Corpus, judgeable, type Span, UNANNOTATED } from "../corpus/sentence.ts";
import { fineTypes, type Subtypes } from "../corpus/subtypes.ts";
import { fineRecalls, recallOfEach } from "../crf/methods/recall.ts";
import { nameKey } from "../scoring/mistakes.ts";
import { overlapGroups } from "../scoring/overlaps.ts";
import { charactersOf, characterSpans, groupCopies } from "./copies.ts";
import type { NamedCorpus } from "./sources.ts";

type Pair<T> = readonly [T, T];

/** Two corpora that share sentences. Here and below, a corpus goes by its place in the list. */
interface SharedSentences {
  readonly corpora: Pair<number>;
  readonly shared: number;
  /** The shared sentences in which the two contradict each other. */
  readonly conflicts: number;
}

/** All the spans of shared sentences that two corpora mark in one way. */
interface SpanCount {
  readonly corpora: Pair<number>;
  /** Null where a corpus marks nothing, though it claims to mark every entity of the other's type. */
  readonly types: Pair<string | null>;
  /** What differs, if anything. */
  readonly kind: "agreed" | "type" | "boundary" | "boundary and type" | "unmarked";
  spans: number;
  /** The words that each marks in the first such place. */
  readonly example: Pair<readonly string[]>;
}

/** The names that one corpus mostly marks with one type, and another with another. */
interface NameCount {
  readonly corpora: Pair<number>;
  readonly types: Pair<string>;
  names: number;
  /** In each corpus, the share of that type's mentions that have these names. */
  readonly shares: [number, number];
  readonly examples: string[];
}

export interface Comparison {
  /** The distinct sentences that stand in several corpora, and those with a contradiction. */
  readonly shared: number;
  readonly conflicts: number;
  /** Each list has its largest counts first. */
  readonly pairs: SharedSentences[];
  readonly spans: SpanCount[];
  readonly names: NameCount[];
}

/** What a run's corpora have in common, with each other and with its devel sets. */
export interface Overlap extends Comparison {
  /** Whether each shared sentence is one example. Guidelines and some methods keep copies apart. */
  readonly merged: boolean;
  /** For each devel set, the number of its sentences that are in a training corpus too. */
  readonly inDevel: readonly number[];
}

const NAMES_SHOWN = 3;

function* pairsOf<T>(items: readonly T[]): Generator<Pair<T>> {
  for (const [i, first] of items.entries()) {
    for (const second of items.slice(i + 1)) yield [first, second];
  }
}

/** The entry for `key`, which starts as `empty`. */
function entryOf<T>(table: Map<string, T>, key: unknown[], empty: T): T {
  const name = JSON.stringify(key);
  if (!table.has(name)) table.set(name, empty);
  return table.get(name)!;
}

/** Whether one entity can have both types. */
const compatible = (subtypes: Subtypes, a: string, b: string) =>
  fineTypes(subtypes, [a]).some((fine) => fineTypes(subtypes, [b]).includes(fine));

function compareSentences(corpora: readonly Corpus[], subtypes: Subtypes) {
  const recalls = corpora.map(({ types, recall }) =>
    new Map([
      ...fineRecalls(recallOfEach(types, 1), subtypes),
      ...fineRecalls(recall ?? {}, subtypes),
    ])
  );
  type Marks = { corpus: number; entities: ReturnType<typeof characterSpans>; unannotated: Span[] };

  /** Undefined if one corpus marks an entity here, and the other has no opinion of it. */
  function kindOf(copies: Pair<Marks>, [left, right]: Span[][]): SpanCount["kind"] | undefined {
    const all = [...left, ...right];
    if (all.length === 1) {
      const silent = copies[left.length];
      const marksAll = fineTypes(subtypes, [all[0].type])
        .every((type) => recalls[silent.corpus].get(type) === 1);
      return marksAll && judgeable(silent, all).length > 0 ? "unmarked" : undefined;
    }
    const sameType = compatible(subtypes, left[0].type, right[0].type);
    if (all.every(({ start, end }) => start === all[0].start && end === all[0].end)) {
      return sameType ? "agreed" : "type";
    }
    return sameType ? "boundary" : "boundary and type";
  }

  /** Sets of texts, so that a heading which a corpus repeats counts once. */
  const noTexts = () => ({ shared: new Set<string>(), conflicts: new Set<string>() });
  const sizesOf = ({ shared, conflicts }: ReturnType<typeof noTexts>) => (
    { shared: shared.size, conflicts: conflicts.size }
  );
  const total = noTexts();
  const pairs = new Map<string, ReturnType<typeof noTexts> & { corpora: Pair<number> }>();
  const spans = new Map<string, SpanCount>();

  function countCopies(text: string, copies: Pair<Marks>): void {
    const corpora = [copies[0].corpus, copies[1].corpus] as const;
    const marked = copies.flatMap(({ entities }, side) => entities.map((e) => ({ ...e, side })));
    let conflict = false;
    for (const group of overlapGroups(marked)) {
      const sides = [0, 1].map((own) => group.spans.filter(({ side }) => side === own));
      const kind = kindOf(copies, sides);
      if (!kind) continue;
      conflict ||= kind !== "agreed";
      const types = [sides[0][0]?.type ?? null, sides[1][0]?.type ?? null] as const;
      const [left, right] = sides.map((side) => side.map(({ words }) => words));
      const empty = { corpora, types, kind, spans: 0, example: [left, right] as const };
      entryOf(spans, [corpora, types, kind], empty).spans++;
    }
    for (const texts of [total, entryOf(pairs, [corpora], { corpora, ...noTexts() })]) {
      texts.shared.add(text);
      if (conflict) texts.conflicts.add(text);
    }
  }

  const withoutGuidelines = corpora.map(({ types, sentences }) => ({ types, sentences }));
  for (const copies of groupCopies(withoutGuidelines).filter(({ length }) => length > 1)) {
    const marks = copies.map(({ corpus, sentence }) => {
      const all = characterSpans(sentence);
      const unannotated = all.filter(({ type }) => type === UNANNOTATED);
      return { corpus, unannotated, entities: all.filter(({ type }) => type !== UNANNOTATED) };
    });
    const text = charactersOf(copies[0].sentence);
    for (const pair of pairsOf(marks)) countCopies(text, pair);
  }
  return {
    ...sizesOf(total),
    pairs: [...pairs.values()].map((pair) => ({ corpora: pair.corpora, ...sizesOf(pair) }))
      .sort((a, b) => b.conflicts - a.conflicts || b.shared - a.shared),
    spans: [...spans.values()].sort((a, b) => b.spans - a.spans),
  };
}

/** Each name of a corpus, under its commonest type, with its share of that type's mentions. */
function namesOf({ sentences }: Corpus, corpus: number) {
  const mentions = sentences.flatMap(({ tokens, spans }) =>
    spans.map(({ start, end, type }) => ({ words: tokens.slice(start, end).join(" "), type }))
  );
  const byType = Map.groupBy(mentions, ({ type }) => type);
  return [...Map.groupBy(mentions, ({ words }) => nameKey(words))].map(([key, alike]) => {
    const commonest = [...Map.groupBy(alike, ({ type }) => type).values()]
      .reduce((best, next) => next.length > best.length ? next : best);
    const [{ words, type }] = commonest;
    return { key, corpus, words, type, share: commonest.length / byType.get(type)!.length };
  });
}

function compareNames(corpora: readonly Corpus[], subtypes: Subtypes): NameCount[] {
  const counts = new Map<string, NameCount>();
  const byShare = corpora.flatMap((corpus, c) =>
    namesOf(corpus, c).sort((a, b) => b.share - a.share)
  );
  for (const uses of Map.groupBy(byShare, ({ key }) => key).values()) {
    for (const [a, b] of pairsOf(uses)) {
      if (compatible(subtypes, a.type, b.type)) continue;
      const pair = { corpora: [a.corpus, b.corpus], types: [a.type, b.type] } as const;
      const count = entryOf(counts, [pair], { ...pair, names: 0, shares: [0, 0], examples: [] });
      count.names++;
      count.shares[0] += a.share;
      count.shares[1] += b.share;
      if (count.examples.length < NAMES_SHOWN) count.examples.push(a.words);
    }
  }
  return [...counts.values()].sort((a, b) => b.names - a.names);
}

/** A contradiction is what no one labelling can satisfy, given each corpus's types and recalls. */
export function compareCorpora(corpora: readonly Corpus[], subtypes: Subtypes = {}): Comparison {
  return { ...compareSentences(corpora, subtypes), names: compareNames(corpora, subtypes) };
}

/** Counts cannot tell what annotators meant, so a flag comes with the case in which it is right. */
interface Remedy {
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
