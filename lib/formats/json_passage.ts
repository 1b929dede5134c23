/** From one JSON record to a passage: of tokens with tags, of text with character spans, or of both. */
import { quoted } from "../base/text.ts";
import { tagsToSpans } from "../corpus/schemes.ts";
import { indexer, isAscii } from "../text/offsets.ts";
import type { Extent, Passage } from "../text/passage.ts";
import {
  confidencesOf,
  cutAtMentions,
  cutIntoSentences,
  entitiesOf,
  locateTokens,
  type Mention,
  textPassage,
  tokensAt,
  tokenSpans,
} from "./character_spans.ts";
import type { FileContext } from "./file.ts";
import { isRejected, type JsonRecord } from "./json_record.ts";
import type { MentionFinder } from "./mentions.ts";

/** The annotation that several keys state, which must be the same in all that mark any entity. */
function agreed<T>(
  stated: readonly (readonly [key: string, value: T])[],
  entitiesIn: (value: T) => readonly Mention[],
  file: FileContext,
): T | undefined {
  if (stated.length < 2) return stated[0]?.[1];
  const [first = stated[0], ...others] = stated.filter(([, value]) => entitiesIn(value).length > 0);
  const wanted = entitiesOf(entitiesIn(first[1]));
  const other = others.find(([, value]) => entitiesOf(entitiesIn(value)) !== wanted);
  if (!other) return first[1];
  return file.refuse(
    `"${first[0]}" and "${other[0]}" mark different entities; choose with --columns ` +
      `tag=${first[0]} or --columns tag=${other[0]}`,
  );
}

function findMentions({ text, tokens, spans, ours }: JsonRecord, finder: MentionFinder) {
  const exact = typeof tokens?.[0] === "string";
  const stated = [...spans].map(([key, list]) => {
    const accepted = list.filter((span) => !isRejected(span)).map((span) => ({ ...span, exact }));
    finder.file.count("rejected or ignored spans left out", {
      times: list.length - accepted.length,
    });
    return [key, finder.find(text!, accepted, ours ? "codepoints" : undefined)] as const;
  });
  return agreed(stated, (mentions) => mentions, finder.file);
}

function findTags({ tags, tokens, spans }: JsonRecord, { file, tagReader }: MentionFinder) {
  // Hugging Face's exports may have the names beside the numbers.
  const named = [...tags]
    .filter(([, list]) => file.options.labels || !list.every((tag) => /^\d+$/.test(tag)));
  const stated = (named.length > 0 ? named : [...tags]).map(([key, list]) => {
    if (list.length !== tokens!.length) {
      file.refuse(`found ${tokens!.length} tokens but ${list.length} tags`);
    }
    return [key, list.map((tag) => tagReader.tag(tag))] as const;
  });
  const found = agreed(stated, tagsToSpans, file);
  // Tags that are all `O` are ignored beside several keys of spans, as a key with no spans is.
  return spans.size > 1 && found?.every((tag) => tag === "O") ? undefined : found;
}

/** A record's tokens, and where they lie if it has a text that they spell. */
function placeTokens({ text, tokens = [] }: JsonRecord, file: FileContext) {
  if (tokens.every((token) => typeof token === "string")) {
    return { tokens, extents: text === undefined ? undefined : locateTokens(text, tokens) };
  }
  const indexOf = indexer(text ?? "", "codepoints");
  const at = (offset: number) => indexOf(offset) ?? file.refuse("a token runs past the text");
  // spaCy makes tokens of line breaks and of extra spaces.
  const extents = tokens.map(({ start, end }) => ({ start: at(start), end: at(end) }))
    .filter(({ start, end }) => text!.slice(start, end).trim());
  return { tokens: extents.map(({ start, end }) => text!.slice(start, end)), extents };
}

/** Only `--repair` lets a mention cut one of a record's own tokens, and only if they have no tags. */
function cutToFit(
  text: string,
  given: readonly Extent[],
  mentions: readonly Mention[],
  hasTags: boolean,
  file: FileContext,
): Extent[] {
  const cut = cutAtMentions(given, mentions);
  const times = cut.length - given.length;
  if (times === 0 || file.options.repair && !hasTags) {
    file.count("tokens cut to fit a span", { times });
    return cut;
  }
  const edge = cut.find(({ end }, t) => end !== given[t].end)!.end;
  const { start, end } = mentions.find(({ start, end }) => start === edge || end === edge)!;
  const cause = `the span ${quoted(text.slice(start, end))} does not fit whole tokens`;
  const unit = isAscii(text) ? "" : "if it does not count code points, use --offsets; otherwise ";
  return file.refuse(`${cause}; ${unit}${hasTags ? "correct it" : "--repair cuts them"}`);
}

function fromTokens(
  record: JsonRecord,
  mentions: Mention[] | undefined,
  finder: MentionFinder,
): Passage {
  const { file } = finder;
  const { text = "", sentenceStarts = [] } = record;
  const own = placeTokens(record, file);
  const tags = findTags(record, finder);
  if (sentenceStarts.some((start, s) => s ? start <= sentenceStarts[s - 1] : start !== 0)) {
    file.refuse('"sentence_starts" must rise from 0');
  }
  if (!own.extents) {
    if (mentions && !tags) file.refuse("the tokens do not spell the text that the spans count in");
    const marked = { tokens: own.tokens, spans: [], tags, starts: sentenceStarts };
    return { sentences: cutIntoSentences(file, marked) };
  }
  const extents = mentions ? cutToFit(text, own.extents, mentions, !!tags, file) : own.extents;
  const tokens = extents.length === own.tokens.length
    ? own.tokens
    : extents.map(({ start, end }) => text.slice(start, end));
  const spans = tokenSpans(extents, mentions ?? []);
  if (spans.some(({ start, end }) => start === end)) file.refuse("a span covers no token");
  if (tags && mentions && entitiesOf(tagsToSpans(tags)) !== entitiesOf(spans)) {
    file.refuse(
      "the tags and the spans mark different entities; correct one of them, or choose its key " +
        "with --columns tag=KEY",
    );
  }
  const at = indexer(text, "codepoints");
  const firsts = record.sents?.map(({ start }) => at(start) ?? 0) ??
    sentenceStarts.map((t) => own.extents![t]?.start ?? text.length);
  const marked = { tokens, spans, tags, starts: tokensAt(extents, firsts) };
  return { sentences: cutIntoSentences(file, marked), original: { text, extents } };
}

export function readJsonRecord(record: JsonRecord, finder: MentionFinder): Passage {
  const { text, tokens, fields } = record;
  const mentions = findMentions(record, finder);
  const passage = tokens
    ? fromTokens(record, mentions, finder)
    : textPassage(finder.file, text!, mentions);
  const kept = text === undefined ? fields : { ...fields, text };
  return { ...passage, confidences: confidencesOf(mentions), fields: kept };
}
