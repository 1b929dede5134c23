/** The scheme of a file's tags, and the sequences that break it and so leave an entity in doubt. */
import type { SentenceRows } from "../text/passage.ts";
import { closes, continues, opens, type Scheme } from "../corpus/schemes.ts";
import { UNANNOTATED } from "../corpus/sentence.ts";
import { lineError, quoted } from "../base/text.ts";

export interface TagFault {
  /** A `cut` entity goes on after a sentence break; the others lack their first or last tag. */
  readonly kind: "cut" | "unopened" | "unclosed";
  /** The line of `tag`: for a cut, the last before the entity's first break. */
  readonly line: number;
  readonly tag: string;
}

/** What the tags of one file turned out to be. */
export interface Tagging {
  readonly source: string;
  /** The scheme whose rules the file must keep. */
  readonly scheme: Scheme;
  /** Schemes that we only read: IOE marks no beginnings, and BIOE has `B` in place of `S`. */
  readonly dialect?: "ioe" | "bioe";
  /** In file order: all of them, or the first of each kind. */
  readonly faults: readonly TagFault[];
  /** How many there are of each kind that the scheme forbids. */
  readonly counts: { readonly [kind in TagFault["kind"]]?: number };
}

/**
 * Finds a file's scheme and faults from its sentences, which must come in order. The scheme is
 * known only after the last, so it notes whatever any scheme would forbid. Without `listAll` it
 * keeps only the first fault of each kind, and its memory does not grow with the file.
 */
export class SchemeChecker {
  readonly #faults: TagFault[] = [];
  readonly #counts = { cut: 0, unopened: 0, unclosed: 0 };
  /** The prefixes seen anywhere, and those at which an entity stopped. */
  readonly #prefixes = new Set<string>();
  readonly #lasts = new Set<string>();
  /**
   * Each entity with no neighbour before it adds 1 if it starts with `I`, and −9 if not. So this is
   * positive if over nine in ten do, which makes the file IOB1.
   */
  #iob1Score = 0;
  /** The last tag of the latest entity, which the next sentence may yet carry on. */
  #last?: { tag: string; line: number; endsSentence: boolean; resumed: boolean };

  constructor(readonly source: string, readonly listAll = false) {}

  add({ tags, spans, lines }: SentenceRows): void {
    const last = this.#last;
    const resumes = !!tags && !!last?.endsSentence && continues(last.tag, tags[0]);
    if (!resumes) this.#endEntity();
    else if (!last.resumed) this.#note("cut", last);
    this.#last = undefined;
    if (!tags) return;
    for (const { start, end, type } of spans) {
      if (type === UNANNOTATED) continue;
      this.#endEntity();
      const tag = tags[start];
      const resumed = resumes && start === 0;
      if (!resumed && !opens(tag)) this.#note("unopened", { tag, line: lines[start] });
      if (tags[start - 1]?.slice(2) !== type) this.#iob1Score += tag[0] === "I" ? 1 : -9;
      for (let t = start; t < end; t++) this.#prefixes.add(tags[t][0]);
      const endsSentence = end === tags.length;
      this.#last = { tag: tags[end - 1], line: lines[end - 1], endsSentence, resumed };
    }
  }

  end(): Tagging {
    this.#endEntity();
    const { scheme, dialect } = this.#scheme();
    const { cut, unopened } = this.#counts;
    // IOB1 lets an entity start and end with any tag, and IOB2 lets it end with any.
    const counts = scheme === "iob1" ? {} : scheme === "iob2" ? { cut, unopened } : this.#counts;
    const faults = this.#faults.filter(({ kind }) => kind in counts);
    return { source: this.source, scheme, dialect, faults, counts };
  }

  #scheme(): Pick<Tagging, "scheme" | "dialect"> {
    const closing = [...this.#prefixes].filter(closes);
    const lasts = this.#lasts;
    if (closing.length === 0) return { scheme: this.#iob1Score > 0 ? "iob1" : "iob2" };
    if (closing.join() === "E") {
      if (!this.#prefixes.has("B")) return { scheme: "iob1", dialect: "ioe" };
      if (lasts.has("B") && !lasts.has("I")) return { scheme: "iob2", dialect: "bioe" };
    }
    return { scheme: "ES".includes(closing[0]) ? "iobes" : "bilou" };
  }

  #endEntity(): void {
    if (!this.#last) return;
    this.#lasts.add(this.#last.tag[0]);
    if (!closes(this.#last.tag)) this.#note("unclosed", this.#last);
  }

  #note(kind: TagFault["kind"], { line, tag }: Omit<TagFault, "kind">): void {
    if (++this.#counts[kind] === 1 || this.listAll) this.#faults.push({ kind, line, tag });
  }
}

/**
 * Throws if a file's tags have faults, as gold annotation must not. The message explains the first.
 */
export function refuseFaults({ source, scheme, faults, counts }: Tagging): void {
  if (faults.length === 0) return;
  const [{ kind, tag, line }] = faults;
  const count = counts[kind] === 1 ? "1 entity is" : `${counts[kind]} entities are`;
  const [what, end] = kind === "unopened"
    ? ["continues no entity", "first"]
    : ["leaves its entity open", "last"];
  const cause = kind === "cut"
    ? `the sentence break after ${quoted(tag)} cuts an entity (${count} cut); ` +
      "the blank lines or sentence ids are probably misplaced, so move them, " +
      "or read each part as an entity with --repair"
    : `${quoted(tag)} ${what}, which ${scheme.toUpperCase()} forbids (${count} like this); ` +
      `correct the entity's ${end} tag, make its tags agree on the type, or read it as conlleval does with --repair`;
  throw lineError(source, line, cause);
}
