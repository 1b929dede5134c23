/** From one JSON record to a passage: of tokens with tags, of text with character spans, or of both. */
import { tagsToSpans } from "../corpus/schemes.ts";
import type { Span } from "../corpus/sentence.ts";
import { lineError, quoted, type Refuse, refuser } from "../base/text.ts";
import { indexer, isAscii } from "../text/offsets.ts";
import type { Extent, Passage } from "../text/passage.ts";
import {
  cutAtMentions,
  cutIntoSentences,
  locateTokens,
  textPassage,
  tokensAt,
  tokenSpans,
} from "./character_spans.ts";
import {
  type Fields,
  isOurs,
  isRejected,
  type JsonRecord,
  parseJsonRecord,
} from "./json_record.ts";
import { confidencesOf, entitiesOf, type Mention, MentionFinder } from "./mentions.ts";

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/**
 * The annotation that several keys of a record state, which must be the same in all. A key with no
 * entities is ignored.
 */
function agreed<T>(
  stated: readonly (readonly [key: string, value: T, entities: readonly unknown[]])[],
  refuse: Refuse,
): T | undefined {
  const [first = stated[0], ...others] = stated.filter(([, , entities]) => entities.length > 0);
  const other = others.find(([, , entities]) => !same(entities, first[2]));
  if (!other) return first?.[1];
  return refuse(
    `"${first[0]}" and "${other[0]}" mark different entities; choose with --columns ` +
      `tag=${first[0]} or --columns tag=${other[0]}`,
  );
}

/** A record's tokens, and where they lie if it has a text that they spell. */
function placeTokens({ text, tokens = [] }: JsonRecord, refuse: Refuse) {
  if (tokens.every((token) => typeof token === "string")) {
    return { tokens, extents: text === undefined ? undefined : locateTokens(text, tokens) };
  }
  const at = indexer(text ?? "", "codepoints");
  const beyond = () => refuse("a token runs past the text");
  // spaCy makes tokens of line breaks and of extra spaces.
  const extents = tokens.map(({ start, end }) => ({
    start: at(start) ?? beyond(),
    end: at(end) ?? beyond(),
  }))
    .filter(({ start, end }) => text!.slice(start, end).trim());
  return { tokens: extents.map(({ start, end }) => text!.slice(start, end)), extents };
}

/** `read` takes the records of one file in order, and `end` refuses a file that marks nothing. */
export function jsonPassageReader(finder: MentionFinder) {
  const { source, options, tagReader } = finder;
  const { notes } = options;
  /** For records that we wrote, which count code points whatever `options` say. */
  const ourFinder = new MentionFinder(source, { ...options, offsets: "codepoints" }, tagReader);
  let firstLine: number | undefined;
  let annotated = false;

  function findMentions(record: JsonRecord, line: number, ours: boolean): Mention[] | undefined {
    const exact = typeof record.tokens?.[0] === "string";
    const stated = [...record.spans].map(([key, spans]) => {
      const accepted = spans.filter((span) => !isRejected(span));
      const times = spans.length - accepted.length;
      notes?.count("rejected or ignored spans left out", source, line, { times });
      const mentions = (ours ? ourFinder : finder)
        .find(record.text!, accepted.map((span) => ({ ...span, line, exact })));
      return [key, mentions, entitiesOf(mentions)] as const;
    });
    return agreed(stated, refuser(source, line));
  }

  function findTags({ tags, tokens }: JsonRecord, line: number): string[] | undefined {
    const refuse: Refuse = refuser(source, line);
    // Hugging Face's exports may have the names beside the numbers.
    const named = [...tags].filter(([, list]) =>
      options.labels || !list.every((tag) => /^\d+$/.test(tag))
    );
    const stated = (named.length > 0 ? named : [...tags]).map(([key, list]) => {
      if (list.length !== tokens!.length) {
        refuse(`found ${tokens!.length} tokens but ${list.length} tags`);
      }
      const ours = list.map((tag) => tagReader.tag(tag, line));
      return [key, ours, tags.size > 1 ? tagsToSpans(ours) : []] as const;
    });
    return agreed(stated, refuse);
  }

  function fromTokens(record: JsonRecord, mentions: Mention[] | undefined, line: number): Passage {
    const refuse: Refuse = refuser(source, line);
    const { text = "" } = record;
    let { tokens, extents } = placeTokens(record, refuse);
    let tags = findTags(record, line);
    // Tags that are all `O` are ignored beside several keys of spans, as a key with no spans is.
    if (record.spans.size > 1 && tags?.every((tag) => tag === "O")) tags = undefined;
    let starts = record.sentenceStarts ?? [];
    let spans: Span[] = [];
    if (starts.some((start, s) => s ? start <= starts[s - 1] : start !== 0)) {
      refuse('"sentence_starts" must rise from 0');
    }
    if (extents) {
      const at = indexer(text, "codepoints");
      const given = extents;
      const firsts = record.sents?.map(({ start }) => at(start) ?? 0) ??
        starts.map((t) => given[t]?.start ?? text.length);
      extents = cutAtMentions(given, mentions ?? []);
      if (extents.length > given.length) {
        allowCuts(text, given, extents, mentions!, line, !tags);
        tokens = extents.map(({ start, end }) => text.slice(start, end));
      }
      starts = tokensAt(extents, firsts);
      spans = tokenSpans(extents, mentions ?? []);
      if (spans.some(({ start, end }) => start === end)) refuse("a span covers no token");
      if (tags && mentions && !same(tagsToSpans(tags), spans)) {
        refuse(
          "the tags and the spans mark different entities; correct one of them, or choose its key " +
            "with --columns tag=KEY",
        );
      }
    } else if (mentions && !tags) {
      refuse("the tokens do not spell the text that the spans count in");
    }
    const sentences = cutIntoSentences({ tokens, spans, tags, starts }, { source, line });
    return { sentences, original: extents && { text, extents } };
  }

  /** Only `--repair` lets a mention cut one of the record's own tokens. */
  function allowCuts(
    text: string,
    given: readonly Extent[],
    cut: readonly Extent[],
    mentions: readonly Mention[],
    line: number,
    mendable: boolean,
  ): void {
    if (options.repair && mendable) {
      const times = cut.length - given.length;
      return notes?.count("tokens cut to fit a span", source, line, { times });
    }
    const edge = cut.find(({ end }, t) => end !== given[t].end)!.end;
    const { start, end } = mentions.find(({ start, end }) => start === edge || end === edge)!;
    const cause = `the span ${quoted(text.slice(start, end))} does not fit whole tokens`;
    const unit = isAscii(text) ? "" : "if it does not count code points, use --offsets; otherwise ";
    throw lineError(
      source,
      line,
      `${cause}; ${unit}${mendable ? "--repair cuts them" : "correct it"}`,
    );
  }

  function read(fields: Fields, line: number): Passage {
    const stated = parseJsonRecord(fields, options, refuser(source, line));
    const record = withoutStaleKeys(stated, fields, line);
    const { text, tokens, spans, tags } = record;
    firstLine ??= line;
    annotated ||= spans.size + tags.size > 0;
    const mentions = findMentions(record, line, isOurs(fields));
    const passage = tokens
      ? fromTokens(record, mentions, line)
      : textPassage(text!, mentions, { source, line });
    const kept = text === undefined ? record.fields : { ...record.fields, text };
    return { ...passage, ...confidencesOf(mentions), fields: kept };
  }

  /** Version 0.1 of `tag` and `convert` copied the input's annotation, and wrote its own after it. */
  function withoutStaleKeys(record: JsonRecord, fields: Fields, line: number): JsonRecord {
    const { tags, spans } = record;
    const keys = Object.keys(fields);
    const ours = ["tags", "spans"];
    const others = [...tags.keys(), ...spans.keys()].filter((key) => !ours.includes(key));
    const copied = others.length > 0 && tags.has("tags") && spans.has("spans") && isOurs(fields) &&
      others.every((key) => keys.indexOf(key) < keys.indexOf("tags"));
    if (!copied) return record;
    const flag = `--columns tag=${others[0]}`;
    notes?.count(
      `records read by "spans" and not "${others[0]}", which ${flag} reads`,
      source,
      line,
    );
    const own = <T>(lists: ReadonlyMap<string, T>, key: string) =>
      new Map([[key, lists.get(key)!]]);
    return { ...record, tags: own(tags, "tags"), spans: own(spans, "spans") };
  }

  function end(): void {
    if (options.tags === false || firstLine === undefined || annotated) return;
    const cause = 'no line has "spans" beside its "text", or "tags" with "tokens"';
    throw lineError(source, firstLine, `${cause}; name another key with --columns tag=KEY`);
  }

  return { read, end };
}
