/** JSON Lines: a record a line, as tokens with tags, as text with character spans, or as both. */
import { UserError } from "../base/errors.ts";
import {
  cutAtMentions,
  findMentions,
  locateTokens,
  type Mention,
  tokenSpans,
} from "./character_spans.ts";
import { type JsonRecord, parseRecord, type Refuse } from "./jsonl_record.ts";
import { byLine, type Passage, type PassageReader, requireLimits } from "./passage.ts";
import { spansToTags, tagsToSpans } from "./schemes.ts";
import { segment } from "./segment.ts";
import { tagChecker } from "./tags.ts";
import { lineError, quoted } from "./text.ts";

/** A record's tokens and tags, not yet cut into sentences. */
interface Tagged extends Pick<Passage, "original" | "segmented"> {
  tokens: readonly string[];
  tags: readonly string[];
  sentenceStarts: readonly number[];
}

function fromTokens(record: JsonRecord, mentions: Mention[] | undefined, refuse: Refuse): Tagged {
  const { text, tokens = [], sentenceStarts = [0] } = record;
  const extents = text === undefined ? undefined : locateTokens(text, tokens);
  let { tags } = record;
  if (tags && tags.length !== tokens.length) {
    refuse(`found ${tokens.length} tokens but ${tags.length} tags`);
  }
  if (mentions && extents) {
    const spans = tokenSpans(extents, mentions);
    const astray = mentions.find(({ start, end }, m) =>
      extents[spans[m].start]?.start !== start || extents[spans[m].end - 1]?.end !== end
    );
    if (astray) {
      refuse(`the span ${quoted(text!.slice(astray.start, astray.end))} does not fit whole tokens`);
    }
    tags ??= spansToTags(spans, tokens.length, "iob2");
    if (JSON.stringify(tagsToSpans(tags)) !== JSON.stringify(spans)) {
      refuse("the tags and the spans mark different entities; correct or remove one of them");
    }
  } else if (mentions && !tags) refuse("the tokens do not spell the text that the spans count in");
  if (sentenceStarts.some((start, s) => s ? start <= sentenceStarts[s - 1] : start !== 0)) {
    refuse('"sentence_starts" must rise from 0');
  }
  const original = extents && { text: text!, extents };
  return { tokens, tags: tags ?? tokens.map(() => "O"), sentenceStarts, original };
}

/** No token crosses a mention's edge, and no sentence ends inside one. */
function fromText(text: string, mentions: Mention[], refuse: Refuse): Tagged {
  const sentences = segment(text), extents = cutAtMentions(sentences.flat(), mentions);
  const spans = tokenSpans(extents, mentions);
  if (spans.some(({ start, end }) => start === end)) refuse("a span covers no visible text");
  const tags = spansToTags(spans, extents.length, "iob2");
  const firsts = new Set(sentences.map(([{ start }]) => start));
  return {
    tokens: extents.map(({ start, end }) => text.slice(start, end)),
    tags,
    sentenceStarts: [...tags.keys()].filter((t) =>
      firsts.has(extents[t].start) && tags[t][0] !== "I"
    ),
    original: { text, extents },
    segmented: true,
  };
}

/** Whether a mention stops one letter before the end of a word. */
const stopsShort = (text: string, { end }: Mention) =>
  /^[a-z\d]{2}(?![a-z\d])/i.test(text.slice(end - 1, end + 2));

/** With `tags: false`, tokens or text alone will do. */
export function jsonLinesReader(source: string, { tags: annotated = true } = {}): PassageReader {
  const checkTag = tagChecker(source);
  const seen = { records: 0, annotated: 0, mentions: 0, short: 0 };
  let line = 0;
  const refuse: Refuse = (cause) => {
    throw lineError(source, line, cause);
  };

  function push(content: string): Passage | undefined {
    line++;
    // `trim` also takes the byte-order marks that joining files leaves.
    if ((content = content.trim()) === "") return;
    const record = parseRecord(content, annotated, refuse), { text = "", spans } = record;
    record.tags?.forEach((tag) => checkTag(tag, line));
    spans?.forEach(({ type }) => checkTag(`B-${type}`, line));
    const mentions = spans && findMentions(record, refuse);
    seen.records++;
    if (spans || record.tags) seen.annotated++;
    if (mentions && !record.tokens) {
      seen.mentions += mentions.length;
      seen.short += mentions.filter((mention) => stopsShort(text, mention)).length;
    }
    const { tokens, tags, sentenceStarts, ...rest } = record.tokens
      ? fromTokens(record, mentions, refuse)
      : fromText(text, mentions ?? [], refuse);
    const sentences = (sentenceStarts.length > 0 ? sentenceStarts : [0]).map((start, s, starts) => {
      const own = tokens.slice(start, starts[s + 1]);
      const ownTags = annotated ? tags.slice(start, starts[s + 1]) : [];
      return { tokens: own, tags: ownTags, lines: own.map(() => line) };
    }).filter(({ tokens }) => tokens.length > 0);
    for (const rows of sentences) requireLimits(source, rows, "give each sentence its own line");
    return { ...rest, sentences, fields: record.fields };
  }

  function end(): undefined {
    if (annotated && seen.records > 0 && seen.annotated === 0) {
      throw lineError(source, 1, 'no line has "spans" beside its "text", or "tags" with "tokens"');
    }
    if (seen.mentions >= 5 && seen.short > 0.8 * seen.mentions) {
      throw new UserError(
        `Cannot read ${source}: ${seen.short} of its ${seen.mentions} spans stop one letter short ` +
          "of a word's end; an end must be one past the last character, so add 1 to each",
      );
    }
  }

  return byLine(source, { push, end });
}
