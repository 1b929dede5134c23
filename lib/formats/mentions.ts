/** From the spans that a file states to sound mentions: in place, in order and without overlap. */
import { UserError } from "../base/errors.ts";
import { quoted } from "../base/text.ts";
import { type Indexer, indexer, isAscii, OFFSET_UNITS, type OffsetUnit } from "../text/offsets.ts";
import type { Extent } from "../text/passage.ts";
import type { Mention } from "./character_spans.ts";
import { TagReader } from "./columns/tags.ts";
import type { FileContext } from "./file.ts";
import { fits, type Placed, placeSpan, type StatedSpan } from "./stated_spans.ts";

const UNIT_NAMES = { codepoints: "code points", utf16: "UTF-16 units", bytes: "UTF-8 bytes" };

/**
 * What saving a text again may add, after its offsets were counted: a byte-order mark, CRs, and
 * accents as characters of their own.
 */
const UNCOUNTED_CHARACTERS = [/^\uFEFF/u, /(?<=\r)\n/u, /[\p{M}\u1160-\u11FF]/u];

type LocatedMention = Mention & { readonly line: number };

/** A span, and the text that it covers in each unit. */
interface Disagreement {
  readonly line: number;
  readonly assumed: string;
  readonly other: string;
}

/** Our unit of offsets against another: how many spans each misplaces, of those that differ. */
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
  readonly tagReader: TagReader;
  readonly #unit: OffsetUnit;
  readonly #otherUnits = new Map<OffsetUnit, UnitComparison>();
  #withoutText = 0;
  #oneLetterShort = 0;

  constructor(readonly file: FileContext) {
    this.tagReader = new TagReader(file);
    this.#unit = file.options.offsets ?? "codepoints";
    for (const unit of OFFSET_UNITS) {
      if (unit !== this.#unit) this.#otherUnits.set(unit, { assumed: 0, other: 0 });
    }
  }

  /**
   * In reading order, without repeats. White space that was selected by accident is dropped.
   * `knownUnit` is for a format that leaves no doubt of what its offsets count.
   */
  find(text: string, spans: readonly StatedSpan[], knownUnit?: OffsetUnit): Mention[] {
    if (spans.length === 0) return [];
    const { line } = this.file;
    const unit = knownUnit ?? this.#unit;
    const at = this.#indexer(text, spans, unit);
    const placed = spans.map((span) => placeSpan(text, span, at));
    if (!knownUnit && !isAscii(text)) this.#compareUnits(text, spans, placed);
    const found = spans.map((span, s) => {
      this.file.line = span.line ?? line;
      const type = this.tagReader.type(span.type);
      const place = placed[s];
      if (place.fit !== "wrong") return this.#mention(text, span, type, place);
      this.#misplaced(text, span, place.cause, spans, unit);
    });
    this.file.line = line;
    return this.#withoutOverlap(text, found.filter((mention) => mention !== undefined));
  }

  /** After the last record: refuses a file whose offsets seem to be counted in another way. */
  end(): void {
    const { file } = this;
    const stated = file.options.offsets;
    const likeliestFirst = [...this.#otherUnits].sort(([, a], [, b]) => a.other - b.other);
    for (const [unit, { assumed, other, first, tie }] of likeliestFirst) {
      const readings = (span: Disagreement) =>
        `a span covers ${quoted(span.other)} with --offsets ${unit}, ` +
        `and ${quoted(span.assumed)} with --offsets ${this.#unit}`;
      // A few spans are odd in any file, so the other unit must do far better.
      if (first && 2 * other < assumed) {
        const cause = `the offsets seem to count ${UNIT_NAMES[unit]}: ${readings(first)}`;
        if (!stated) file.refuse(`${cause}; say which is meant`, first.line);
        file.warn(`${file.name}, line ${first.line}: ${cause}`);
      } else if (tie && other === 0 && !stated) {
        file.warn(`${file.name}, line ${tie.line}: ${readings(tie)}, which is assumed`);
      }
    }
    if (this.#withoutText >= 5 && this.#oneLetterShort > 0.8 * this.#withoutText) {
      throw new UserError(
        `Cannot read ${file.name}: ${this.#oneLetterShort} of its ${this.#withoutText} spans stop one ` +
          "letter short of a word's end; an end must be one past the last character, so add 1 to each",
      );
    }
  }

  /** Counts offsets in `unit`, unless the spans fit only if some characters are not counted. */
  #indexer(text: string, spans: readonly StatedSpan[], unit: OffsetUnit): Indexer {
    const present = UNCOUNTED_CHARACTERS.filter((addition) => addition.test(text));
    const fallback = this.file.options.shared && unit !== "codepoints" &&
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
      this.file.count(what, { line: spans[0].line });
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
          const line = span.line ?? this.file.line;
          const example = { line, assumed: assumed.covered ?? "", other: other.covered };
          comparison[assumed.fit === "clean" ? "tie" : "first"] ??= example;
        }
      });
    }
  }

  /** Refuses a span that does not fit. `--repair` leaves it out, unless another unit would fit. */
  #misplaced(
    text: string,
    span: StatedSpan,
    cause: string,
    all: readonly StatedSpan[],
    unit: OffsetUnit,
  ): void {
    const { repair } = this.file.options;
    const better = OFFSET_UNITS
      .find((other) => other !== unit && fits(text, repair ? [span] : all, other));
    if (repair && !better) return this.file.count("spans left out as misplaced");
    const offsets = span.fragments.map(({ start, end }) => `from ${start} to ${end}`).join(" and ");
    const remedy = better
      ? `it fits in ${UNIT_NAMES[better]}, so read the file with --offsets ${better}`
      : `offsets count ${UNIT_NAMES[unit]} from 0 unless --offsets says otherwise, ` +
        "and the end is one past the last; --repair leaves such spans out";
    this.file.refuse(`the span ${offsets || "with no offsets"} ${cause}; ${remedy}`);
  }

  #mention(
    text: string,
    span: StatedSpan,
    type: string,
    placed: Exclude<Placed, { fit: "wrong" }>,
  ): LocatedMention | undefined {
    const { file } = this;
    const { nested, wanted } = file.options;
    if (placed.respelt) {
      file.count("mentions that spell their text in ASCII", { example: span.text });
    }
    const fragments = placed.fragments.toSorted((a, b) => a.start - b.start);
    // brat breaks an entity at each line's end, which leaves no word out.
    if (fragments.some(({ start }, f) => f > 0 && text.slice(fragments[f - 1].end, start).trim())) {
      if (wanted && !wanted(type)) return;
      if (nested !== "longest") {
        file.refuse(
          `${quoted(placed.covered)} (${type}) is broken up, and a tagger's entities cannot be; ` +
            "take it from its first word to its last with --nested longest",
        );
      }
      file.count("broken-up entities joined from first word to last");
    }
    const from = fragments[0].start;
    const covered = text.slice(from, fragments.reduce((last, { end }) => Math.max(last, end), 0));
    const start = from + (span.exact ? 0 : covered.search(/\S/));
    const end = from + (span.exact ? covered : covered.trimEnd()).length;
    if (!span.exact && span.text === undefined) this.#noteEdges(text, { start, end });
    return { start, end, type, id: span.id, confidence: span.confidence, line: file.line };
  }

  #noteEdges(text: string, { start, end }: Extent): void {
    this.#withoutText++;
    if (/^[a-z\d]{2}(?![a-z\d])/i.test(text.slice(end - 1, end + 2))) this.#oneLetterShort++;
    for (const at of [start, end]) {
      if (at === 0 || !/^[\p{LC}\d]{2}$/u.test(text.slice(at - 1, at + 1))) continue;
      const before = /[\p{L}\d]+$/u.exec(text.slice(Math.max(0, at - 20), at))![0];
      const example = `${before}|${/^[\p{L}\d]+/u.exec(text.slice(at, at + 20))![0]}`;
      this.file.count("words cut by a span", { example });
    }
  }

  #withoutOverlap(text: string, found: LocatedMention[]): Mention[] {
    const { file } = this;
    const { nested, wanted = () => true } = file.options;
    const inOrder = (a: Extent, b: Extent) => a.start - b.start;
    found.sort(inOrder);
    if (found.every(({ start }, m) => m === 0 || found[m - 1].end <= start)) return found;
    // Longest first, so that a mention overlaps an earlier one only if one of its ends does.
    const ranked = found.toSorted((a, b) => b.end - b.start - (a.end - a.start));
    const owners = new Int32Array(text.length);
    const chosen: Mention[] = [];
    const show = ({ start, end, type }: Mention) => `${quoted(text.slice(start, end))} (${type})`;
    for (const mention of ranked.filter(({ type }) => wanted(type))) {
      const { start, end, type, line } = mention;
      const other = chosen[(owners[start] || owners[end - 1]) - 1];
      if (!other) owners.fill(chosen.push(mention), start, end);
      else if (other.start === start && other.end === end && other.type === type) continue;
      else if (nested === "longest") {
        file.count("nested or overlapping entities left out", { line });
      } else {
        const cause = `${show(other)} overlaps ${show(mention)}, and a token has one tag`;
        file.refuse(`${cause}; keep the longer of each such pair with --nested longest`, line);
      }
    }
    return chosen.sort(inOrder);
  }
}
