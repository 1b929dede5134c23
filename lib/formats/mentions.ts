/** From the spans that a file states to sound mentions: in place, in order and without overlap. */
import { UserError } from "../base/errors.ts";
import { lineError, quoted } from "../base/text.ts";
import { type Indexer, indexer, isAscii, OFFSET_UNITS, type OffsetUnit } from "../text/offsets.ts";
import { type Extent, extentKey, type Passage } from "../text/passage.ts";
import { TagReader } from "./columns/tags.ts";
import type { ReaderOptions } from "./options.ts";
import { fits, type Placed, placeSpan, type StatedSpan } from "./stated_spans.ts";

export interface Mention extends Extent {
  readonly type: string;
  readonly id?: string;
  readonly confidence?: number;
}

/** The entities alone, by which two statements of them are compared. */
export const entitiesOf = (mentions: readonly Mention[]): unknown[] =>
  mentions.map(({ start, end, type }) => [start, end, type]);

/** What a passage keeps of its mentions' confidences. */
export function confidencesOf(mentions: readonly Mention[] = []): Pick<Passage, "confidences"> {
  const rated = mentions.filter(({ confidence }) => confidence !== undefined);
  if (rated.length === 0) return {};
  return { confidences: new Map(rated.map((each) => [extentKey(each), each.confidence!])) };
}

const UNIT_NAMES = { codepoints: "code points", utf16: "UTF-16 units", bytes: "UTF-8 bytes" };

/**
 * What saving a text again may add, after its offsets were counted: a byte-order mark, CRs, and
 * accents as characters of their own.
 */
const UNCOUNTED_CHARACTERS = [/^\uFEFF/u, /(?<=\r)\n/u, /[\p{M}\u1160-\u11FF]/u];

/** A span, and the text that it covers in each unit. */
interface Disagreement {
  readonly line: number;
  readonly assumed: string;
  readonly other: string;
}

/**
 * Our unit of offsets against another: how many spans each misplaces, of those on which they
 * disagree.
 */
interface UnitComparison {
  assumed: number;
  other: number;
  /** The first span that only the other unit places cleanly, and the first that both do. */
  first?: Disagreement;
  tie?: Disagreement;
}

/**
 * Turns the stated spans of one file into mentions. It keeps counts from text to text, since a
 * wrong unit or an end that is off by one shows only in many spans together.
 */
export class MentionFinder {
  readonly #unit: OffsetUnit;
  readonly #otherUnits = new Map<OffsetUnit, UnitComparison>();
  #withoutText = 0;
  #oneLetterShort = 0;

  constructor(
    readonly source: string,
    readonly options: ReaderOptions,
    readonly tagReader: TagReader = new TagReader(source, options),
  ) {
    this.#unit = options.offsets ?? "codepoints";
    for (const unit of OFFSET_UNITS) {
      if (unit !== this.#unit) this.#otherUnits.set(unit, { assumed: 0, other: 0 });
    }
  }

  /** In reading order, without repeats. White space that was selected by accident is dropped. */
  find(text: string, spans: readonly StatedSpan[]): Mention[] {
    if (spans.length === 0) return [];
    const at = this.#indexer(text, spans);
    const placed = spans.map((span) => placeSpan(text, span, at));
    if (!isAscii(text)) this.#compareUnits(text, spans, placed);
    const found = spans.flatMap((span, s) => {
      const mention = this.#mention(text, span, placed[s], spans);
      return mention ? { ...mention, line: span.line } : [];
    });
    return this.#withoutOverlap(text, found).map(({ line: _, ...mention }) => mention);
  }

  /**
   * Call it after the last record. It refuses a file whose offsets seem to be counted in another
   * way.
   */
  end(): void {
    const { source, options } = this;
    const readings = (unit: OffsetUnit, { assumed, other }: Disagreement) =>
      `a span covers ${quoted(other)} with --offsets ${unit}, ` +
      `and ${quoted(assumed)} with --offsets ${this.#unit}`;
    for (
      const [unit, comparison] of [...this.#otherUnits].sort(([, a], [, b]) => a.other - b.other)
    ) {
      const { assumed, other, first, tie } = comparison;
      // A few spans are odd in any file, so the other unit must do far better.
      if (first && 2 * other < assumed) {
        const cause = `the offsets seem to count ${UNIT_NAMES[unit]}: ${readings(unit, first)}`;
        if (!options.offsets) throw lineError(source, first.line, `${cause}; say which is meant`);
        options.notes?.warn(`${source}, line ${first.line}: ${cause}`);
      } else if (tie && other === 0 && !options.offsets) {
        options.notes?.warn(
          `${source}, line ${tie.line}: ${readings(unit, tie)}, which is assumed`,
        );
      }
    }
    if (this.#withoutText >= 5 && this.#oneLetterShort > 0.8 * this.#withoutText) {
      throw new UserError(
        `Cannot read ${source}: ${this.#oneLetterShort} of its ${this.#withoutText} spans stop one letter short ` +
          "of a word's end; an end must be one past the last character, so add 1 to each",
      );
    }
  }

  /**
   * How to count offsets in this text: in the stated unit, unless the spans fit only if some
   * characters are not counted.
   */
  #indexer(text: string, spans: readonly StatedSpan[]): Indexer {
    const unit = this.#unit;
    const present = UNCOUNTED_CHARACTERS.filter((addition) => addition.test(text));
    const fallback = this.options.shared && unit !== "codepoints" &&
      spans.every((span) => span.text !== undefined);
    if (present.length === 0 && !fallback || fits(text, spans, unit)) return indexer(text, unit);
    // Our own output counts code points, whatever the file beside it counts.
    if (fallback && fits(text, spans)) return indexer(text, "codepoints");
    for (let subset = 1; subset < 2 ** present.length; subset++) {
      const sources = present.filter((_, i) => subset >> i & 1).map(({ source }) => source);
      const uncounted = new RegExp(sources.join("|"), "gu");
      if (!fits(text, spans, unit, uncounted)) continue;
      const what =
        "texts whose offsets do not count their CRs, separate accents or byte-order mark";
      this.options.notes?.count(what, this.source, spans[0].line);
      return indexer(text, unit, uncounted);
    }
    return indexer(text, unit);
  }

  #compareUnits(text: string, spans: readonly StatedSpan[], placed: readonly Placed[]): void {
    for (const [unit, comparison] of this.#otherUnits) {
      const at = indexer(text, unit);
      spans.forEach((span, s) => {
        const assumed = placed[s];
        const other = placeSpan(text, span, at);
        if (assumed.covered === other.covered) return;
        if (assumed.fit !== "clean") comparison.assumed++;
        if (other.fit !== "clean") comparison.other++;
        else {
          const example = { line: span.line, assumed: assumed.covered ?? "", other: other.covered };
          comparison[assumed.fit === "clean" ? "tie" : "first"] ??= example;
        }
      });
    }
  }

  #mention(
    text: string,
    span: StatedSpan,
    placed: Placed,
    all: readonly StatedSpan[],
  ): Mention | undefined {
    const { source, options: { nested, repair, notes, wanted } } = this;
    const { line } = span;
    const type = this.tagReader.type(span.type, line);
    if (placed.fit === "wrong") {
      const unit = [...this.#otherUnits.keys()].find((unit) =>
        fits(text, repair ? [span] : all, unit)
      );
      if (repair && !unit) {
        notes?.count("spans left out as misplaced", source, line);
        return undefined;
      }
      const offsets = span.fragments.map(({ start, end }) => `from ${start} to ${end}`);
      const remedy = unit
        ? `it fits in ${UNIT_NAMES[unit]}, so read the file with --offsets ${unit}`
        : `offsets count ${UNIT_NAMES[this.#unit]} from 0 unless --offsets says otherwise, ` +
          "and the end is one past the last; --repair leaves such spans out";
      const cause = `the span ${offsets.join(" and ") || "with no offsets"} ${placed.cause}`;
      throw lineError(source, line, `${cause}; ${remedy}`);
    }
    if (placed.respelt) {
      notes?.count("mentions that spell their text in ASCII", source, line, { example: span.text });
    }
    const fragments = placed.fragments.toSorted((a, b) => a.start - b.start);
    // brat breaks an entity at each line's end, which leaves no word out.
    if (fragments.some(({ start }, f) => f > 0 && text.slice(fragments[f - 1].end, start).trim())) {
      if (wanted && !wanted(type)) return;
      if (nested !== "longest") {
        const cause = `${quoted(placed.covered)} (${type}) is broken up, and a tagger's entities ` +
          "cannot be; take it from its first word to its last with --nested longest";
        throw lineError(source, line, cause);
      }
      notes?.count("broken-up entities joined from first word to last", source, line);
    }
    const from = fragments[0].start;
    const covered = text.slice(from, fragments.reduce((last, { end }) => Math.max(last, end), 0));
    const { id, confidence } = span;
    if (span.exact) return { start: from, end: from + covered.length, type, id, confidence };
    const start = from + covered.search(/\S/);
    const end = from + covered.trimEnd().length;
    if (span.text === undefined) this.#noteEdges(text, { start, end }, line);
    return { start, end, type, id, confidence };
  }

  #noteEdges(text: string, { start, end }: Extent, line: number): void {
    this.#withoutText++;
    if (/^[a-z\d]{2}(?![a-z\d])/i.test(text.slice(end - 1, end + 2))) this.#oneLetterShort++;
    for (const at of [start, end]) {
      if (at === 0 || !/^[\p{LC}\d]{2}$/u.test(text.slice(at - 1, at + 1))) continue;
      const before = /[\p{L}\d]+$/u.exec(text.slice(Math.max(0, at - 20), at))![0];
      const example = `${before}|${/^[\p{L}\d]+/u.exec(text.slice(at, at + 20))![0]}`;
      this.options.notes?.count("words cut by a span", this.source, line, { example });
    }
  }

  #withoutOverlap<M extends Mention & { line: number }>(text: string, found: M[]): M[] {
    const { source, options: { nested, notes, wanted = () => true } } = this;
    const inOrder = (a: Extent, b: Extent) => a.start - b.start;
    found.sort(inOrder);
    if (found.every(({ start }, m) => m === 0 || found[m - 1].end <= start)) return found;
    // Longest first, so that a mention overlaps an earlier one only if one of its ends does.
    const ranked = found.toSorted((a, b) => b.end - b.start - (a.end - a.start));
    const owners = new Int32Array(text.length);
    const chosen: M[] = [];
    const show = ({ start, end, type }: Mention) => `${quoted(text.slice(start, end))} (${type})`;
    for (const mention of ranked.filter(({ type }) => wanted(type))) {
      const { start, end, type, line } = mention;
      const other = chosen[(owners[start] || owners[end - 1]) - 1];
      if (!other) owners.fill(chosen.push(mention), start, end);
      else if (other.start === start && other.end === end && other.type === type) continue;
      else if (nested === "longest") {
        notes?.count("nested or overlapping entities left out", source, line);
      } else {
        const cause = `${show(other)} overlaps ${show(mention)}, and a token has one tag; ` +
          "keep the longer of each such pair with --nested longest";
        throw lineError(source, line, cause);
      }
    }
    return chosen.sort(inOrder);
  }
}
