/** Between spans and tags. A tag is `O`, `?`, or a prefix letter, a hyphen and an entity type. */
import { type Span, UNANNOTATED } from "./sentence.ts";

export const SCHEMES = ["iob1", "iob2", "iobes", "bilou"] as const;
export type Scheme = typeof SCHEMES[number];

/** The prefixes of a one-token entity, and of a longer one's first and last; `I` goes between. */
const PREFIXES: Record<Scheme, { only: string; first: string; last: string }> = {
  iob1: { only: "I", first: "I", last: "I" },
  iob2: { only: "B", first: "B", last: "I" },
  iobes: { only: "S", first: "B", last: "E" },
  bilou: { only: "U", first: "B", last: "L" },
};

/** Whether a tag says that its entity starts here. */
export const opens = (tag: string): boolean => "BSU".includes(tag[0]);

/** Whether a tag says that its entity ends here. */
export const closes = (tag: string): boolean => "ELSU".includes(tag[0]);

/** Empty for `O`, and beyond either end of the sentence. */
const typeOf = (tag = "O") => tag === UNANNOTATED ? tag : tag.slice(2);

/** For judging a scheme, in which `?` has no part. */
export const outsideIfUnannotated = (tag: string): string => tag === UNANNOTATED ? "O" : tag;

/** One tag a token, in a scheme such as "iobes", for a sentence of `length` tokens. */
export function spansToTags(spans: readonly Span[], length: number, scheme: Scheme): string[] {
  const { only, first, last } = PREFIXES[scheme];
  const tags = new Array<string>(length).fill("O");
  for (const { start, end, type } of spans) {
    if (type === UNANNOTATED) {
      tags.fill(type, start, end);
      continue;
    }
    tags.fill(`I-${type}`, start, end);
    tags[end - 1] = `${last}-${type}`;
    // IOB1 spends a `B` only to part two neighbours of one type.
    const parts = scheme === "iob1" && typeOf(tags[start - 1]) === type;
    tags[start] = `${parts ? "B" : end - start === 1 ? only : first}-${type}`;
  }
  return tags;
}

/**
 * The lenient reading of conlleval, for any scheme: every tag but `O` is part of an entity, and a
 * new one starts wherever the type changes or a prefix says so.
 */
export function tagsToSpans(tags: readonly string[]): Span[] {
  const spans: Span[] = [];
  for (let start = 0, end = 1; start < tags.length; start = end++) {
    if (tags[start] === "O") continue;
    const type = typeOf(tags[start]);
    while (end < tags.length && continues(tags[end - 1], tags[end])) end++;
    spans.push({ start, end, type });
  }
  return spans;
}

/** Whether `tag` carries on the entity of the tag before it. */
export function continues(before: string, tag: string): boolean {
  return tag !== "O" && before !== "O" && !opens(tag) && !closes(before) &&
    typeOf(before) === typeOf(tag);
}

/**
 * The strict reading of seqeval: only entities that are spelt as the scheme demands. A prefix from
 * another scheme, which seqeval refuses, spoils its entity.
 */
export function strictSpans(tags: readonly string[], scheme: Scheme): Span[] {
  const { only, first, last } = PREFIXES[scheme];
  return tagsToSpans(tags).flatMap((span) => {
    const { start, end, type } = span;
    if (type === UNANNOTATED) return span;
    const head = tags[start][0], tail = tags[end - 1][0], single = end - start === 1;
    if (scheme !== "iob1" || head !== "B") {
      return (single ? head === only : head === first && tail === last) ? span : [];
    }
    // seqeval skips an IOB1 `B` that parts nothing, and a lone one before another type's `B`.
    if (!single && tail !== last) return [];
    if (typeOf(tags[start - 1]) !== type) return single ? [] : { ...span, start: start + 1 };
    return single && tags[end]?.[0] === "B" && typeOf(tags[end]) !== type ? [] : span;
  });
}

/**
 * Finds the scheme of a file, a sentence at a time. With only `B` and `I`, it is IOB1 when over nine
 * in ten entities start with `I`, leaving aside those that follow one of their own type.
 */
export class SchemeDetector {
  #certain?: Scheme;
  #leadOfIob1 = 0;
  readonly #prefixes = new Set<string>();
  /** The prefixes at which an entity has stopped. */
  readonly #lasts = new Set<string>();
  #before = "O";

  add(tags: readonly string[]): void {
    for (let t = 0; t < tags.length; t++) {
      const before = this.#before, prefix = (this.#before = outsideIfUnannotated(tags[t]))[0];
      if (before !== "O" && !continues(before, tags[t])) this.#lasts.add(before[0]);
      if (prefix === "O") continue;
      this.#prefixes.add(prefix);
      if ("ES".includes(prefix)) this.#certain ??= "iobes";
      if ("LU".includes(prefix)) this.#certain ??= "bilou";
      if (typeOf(tags[t - 1]) !== typeOf(tags[t])) this.#leadOfIob1 += prefix === "I" ? 1 : -9;
    }
  }

  get scheme(): Scheme {
    return this.#certain ?? (this.#leadOfIob1 > 0 ? "iob1" : "iob2");
  }

  /**
   * Two schemes that we only read, and that would be IOBES with faults: IOE marks no beginnings, and
   * BIOE has `B` in place of `S`.
   */
  get dialect(): "ioe" | "bioe" | undefined {
    const has = (prefix: string) => this.#prefixes.has(prefix);
    if (!has("E") || [..."SLU"].some(has)) return undefined;
    if (!has("B")) return "ioe";
    const lasts = this.#lasts.union(new Set([this.#before[0]]));
    return lasts.has("B") && !lasts.has("I") ? "bioe" : undefined;
  }

  /** The scheme whose rules the file must keep. */
  get rules(): Scheme {
    const { dialect } = this;
    return dialect ? ({ ioe: "iob1", bioe: "iob2" } as const)[dialect] : this.scheme;
  }
}

/** The scheme of a file, from each sentence's tags. */
export function detectScheme(sentences: Iterable<readonly string[]>): Scheme {
  const detector = new SchemeDetector();
  for (const tags of sentences) detector.add(tags);
  return detector.scheme;
}
