/** The keys of one JSON record, under the names that Hugging Face, doccano, Prodigy and spaCy use. */
import { z } from "zod";
import type { Extent } from "../text/passage.ts";
import { isTag } from "./columns/tags.ts";
import type { FileContext } from "./file.ts";
import type { StatedSpan } from "./stated_spans.ts";

export type Fields = Record<string, unknown>;

export const isObject = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Prodigy's verdicts that withdraw a record or a span. */
export const isRejected = ({ answer }: { answer?: unknown }): boolean =>
  answer === "reject" || answer === "ignore";

interface JsonSpan extends StatedSpan {
  readonly answer?: unknown;
}

export interface JsonRecord {
  /** Every key but those of annotation, which our own would contradict. */
  readonly fields: Fields;
  readonly text?: string;
  /** spaCy gives only their offsets, in code points. */
  readonly tokens?: readonly string[] | readonly Extent[];
  /** The first token of each sentence, or spaCy's offsets of each. */
  readonly sentenceStarts?: readonly number[];
  readonly sents?: readonly Extent[];
  /** By key. A record may state its entities more than once. */
  readonly tags: ReadonlyMap<string, readonly string[]>;
  readonly spans: ReadonlyMap<string, readonly JsonSpan[]>;
  /** Whether `tag` or `convert` wrote it. If so, its offsets are code points. */
  readonly ours?: boolean;
}

/** A whole number, which a spreadsheet may have turned into text. */
export const offset = z.union([
  z.int().nonnegative(),
  z.string().trim().regex(/^\d+(\.0)?$/).transform(Number),
]);
/** A probability. Any other score is passed over, since tools put all kinds under the same keys. */
export const confidence = z.number().min(0).max(1).optional().catch(undefined);
const type = z.union([z.string(), z.int()]);
const extent = z.object({ start: offset, end: offset });

/** The other names of a span's keys. */
const SYNONYMS = Object.entries({
  start: ["start_offset", "start_char", "begin"],
  end: ["end_offset", "end_char"],
  type: ["label", "entity", "entity_group", "tag"],
  confidence: ["score"],
});

/** A span under our own keys. InstructUIE has `"pos": [start, end]`, and its text as `name`. */
function withOurKeys(span: Fields): unknown {
  const [start, end] = Array.isArray(span.pos) && span.pos.length === 2 ? span.pos : [];
  const own: Fields = start === undefined ? { ...span } : { start, end, text: span.name, ...span };
  for (const [key, others] of SYNONYMS) for (const other of others) own[key] ??= span[other];
  // `tag --keep-gold` gives a kept entity the confidence 1, which is no prediction.
  return span.gold === true ? { ...own, confidence: undefined } : own;
}

const SpanObject = extent.extend({
  type,
  confidence,
  text: z.string().nullish(),
  answer: z.unknown().optional(),
});
const SpanSchema = z.union([
  z.looseObject({}).transform(withOurKeys).pipe(SpanObject),
  z.tuple([offset, offset, type], z.unknown())
    .transform(([start, end, type]) => ({ start, end, type, text: undefined })),
]).transform(({ start, end, text, ...span }): JsonSpan => (
  { ...span, text: text ?? undefined, fragments: [{ start, end }] }
));

/** What a key must hold. `expected` says so in words. */
interface Shape<T> {
  readonly schema: z.ZodType<T>;
  readonly expected: string;
}

export const TEXT = {
  names: ["text", "data", "content", "sentence"],
  schema: z.string(),
  expected: "a string",
};
export const WORDS = {
  schema: z.array(
    z.union([z.string(), z.object({ text: z.string() }).transform(({ text }) => text)]),
  ),
  expected: "a list of strings",
};
const TOKENS = {
  names: ["tokens", "words", "token"],
  schema: z.union([WORDS.schema, z.array(extent)]),
  expected: WORDS.expected,
};
export const TAGS = {
  names: ["tags", "ner_tags", "labels", "ner", "label", "ner_labels"],
  schema: z.array(z.union([z.string(), z.int().transform(String), z.null().transform(() => "-")])),
  expected: 'a list of tags such as "B-gene"',
};
export const SPANS = {
  names: ["spans", "entities", "ents", "label", "labels", "annotations"],
  schema: z.array(SpanSchema),
  expected: 'a list of spans such as {"start": 0, "end": 4, "type": "gene"}',
};
const STARTS = { names: ["sentence_starts"], schema: z.array(offset), expected: "token numbers" };
const SENTS = { names: ["sents"], schema: z.array(extent), expected: "a list of offsets" };

/** Parses the value of a key, or refuses it and shows the item at fault. */
export function parsed<T>(key: string, value: unknown, shape: Shape<T>, file: FileContext): T {
  const { data, error } = shape.schema.safeParse(value);
  if (!error) return data;
  const items = Array.isArray(value) ? value : [];
  const faulty = items.find((item) => !shape.schema.safeParse([item]).success) ?? value;
  const shown = `${JSON.stringify(faulty)}`.slice(0, 80);
  return file.refuse(`"${key}" must be ${shape.expected}, but holds ${shown}`);
}

const isOurs = ({ tokens, tags, spans }: Fields) =>
  Array.isArray(tokens) && Array.isArray(tags) && Array.isArray(spans) &&
  spans.every((span) =>
    isObject(span) && Object.keys(span).join().startsWith("start,end,type,text")
  );

/** The keys of a record that hold something, and go by one of `names`, in the order of those. */
function keysAmong(record: Fields, names: readonly string[]): string[] {
  const placeOf = (key: string) => names.indexOf(key.toLowerCase());
  return Object.keys(record).filter((key) => placeOf(key) >= 0 && record[key] != null)
    .sort((a, b) => placeOf(a) - placeOf(b));
}

/** Some corpora join a sentence's tokens with spaces, and its tags likewise. */
function withLists(record: Fields): Fields {
  if (Array.isArray(record.tokens)) return record;
  const stringAt = (names: readonly string[]) =>
    Object.keys(record).find((key) =>
      typeof record[key] === "string" && names.includes(key.toLowerCase())
    );
  const tagKey = stringAt([...TAGS.names, "tag"]);
  const textKey = stringAt([...TOKENS.names, ...TEXT.names]);
  if (!tagKey || !textKey) return record;
  const [tokens, tags] = [textKey, tagKey].map((key) =>
    (record[key] as string).trim().split(/\s+/)
  );
  return tags.every(isTag) ? { ...record, [tagKey]: undefined, tokens, tags } : record;
}

/** spaCy keeps spans that may overlap in named groups, of which `columns` may choose one. */
function withSpanGroup(record: Fields, file: FileContext): Fields {
  const { spans: groups, ents } = record;
  const tag = file.options.columns?.tag;
  if (!isObject(groups) || !file.tagged) return record;
  if (tag !== undefined) return tag in groups ? { ...record, [tag]: groups[tag] } : record;
  const isFilled = (list: unknown) => Array.isArray(list) && list.length > 0;
  const group = Object.keys(groups).find((name) => isFilled(groups[name]));
  if (group === undefined || isFilled(ents)) return record;
  return file.refuse(
    `this has spaCy's span groups and no "ents"; read a group with --columns tag=${group}`,
  );
}

const isScalar = (item: unknown) => typeof item !== "object" || item === null;

/** Finds a record's text, tokens, tags and spans, by the names and shapes of its keys. */
export function parseJsonRecord(given: Fields, file: FileContext): JsonRecord {
  const { columns, shared, onLayer } = file.options;
  const record = withLists(withSpanGroup(given, file));
  const keysOf = ({ names }: { names: string[] }) => keysAmong(record, names);
  const has = (key: string) => Object.hasOwn(record, key) && record[key] != null;
  const read = <T>(key: string | undefined, shape: Shape<T>) =>
    key === undefined ? undefined : parsed(key, record[key], shape, file);
  const [tokenKey, tagKey] = [columns?.token, columns?.tag]
    .map((key) => typeof key === "string" ? key : undefined);

  const isText = (key?: string) => typeof record[key!] === "string";
  const isList = (key?: string) => Array.isArray(record[key!]);
  const textKey = [tokenKey, ...keysOf(TEXT)].find(isText);
  // Failing all others, the usual key is read, so that the message says what is wrong with it.
  const listKey = [tokenKey, ...keysOf(TOKENS), ...textKey ? [] : keysOf(TEXT)].find(isList) ??
    ["tokens"].find(has);
  const text = read(textKey ?? (listKey ? undefined : ["text"].find(has)), TEXT);
  const tokens = read(listKey, TOKENS);
  if (text === undefined && !tokens) {
    file.refuse('expected the key "tokens" or "text"; name another with --columns token=KEY');
  }

  // "label" may hold tags, spans or a class of the whole text, so its shape decides.
  const holds = (key: string, test: (item: unknown) => boolean) =>
    Array.isArray(record[key]) && record[key].every(test);
  const lengthOf = (key: string) => (record[key] as unknown[]).length;
  const asTags = (key: string) =>
    tokens !== undefined && holds(key, isScalar) &&
    (lengthOf(key) === tokens.length || /tags$/i.test(key));
  const asSpans = (key: string) =>
    text !== undefined &&
    (holds(key, (item) => !isScalar(item)) ||
      /^(spans|entities|ents)$/i.test(key) && !isObject(record[key]));
  let tagKeys = keysOf(TAGS).filter(asTags);
  let spanKeys = keysOf(SPANS).filter(asSpans);
  const annotation = [...tagKeys, ...spanKeys, tagKey, listKey === "text" && listKey];
  const entries = Object.entries(record).filter(([key]) => !annotation.includes(key));
  const parts = {
    fields: Object.fromEntries(entries),
    text,
    tokens,
    sentenceStarts: tokens && read(keysOf(STARTS)[0], STARTS),
    sents: typeof tokens?.[0] === "object" ? read(keysOf(SENTS)[0], SENTS) : undefined,
    tags: new Map<string, string[]>(),
    spans: new Map<string, JsonSpan[]>(),
    ours: file.tagged && isOurs(given),
  };
  if (!file.tagged) return parts;

  const holdsEntities = (key: string) =>
    asTags(key) && !/pos|chunk/i.test(key) &&
      (holds(key, (item) => isTag(`${item}`)) || /tag|label|ner|pred/i.test(key)) ||
    asSpans(key) && holds(key, (item) => SpanSchema.safeParse(item).success) &&
      (SPANS.names.includes(key) || /pred/i.test(key) || lengthOf(key) > 0);
  for (const column of onLayer ? Object.keys(record) : []) {
    if (column !== listKey && holdsEntities(column)) onLayer!({ column });
  }

  const chosen = tagKey !== undefined && (has(tagKey) || !shared)
    ? [tagKey].filter(has)
    : undefined;
  if (chosen) {
    tagKeys = chosen.filter(asTags);
    spanKeys = chosen.filter((key) => !asTags(key));
  } else if (tagKeys.length > 0) {
    // Beside tags alone, a key such as "entities" more likely counts tokens, or serves another task.
    spanKeys = spanKeys.filter((key) =>
      key === "spans" || has("spans") && SPANS.schema.safeParse(record[key]).success
    );
  } else if (spanKeys.length === 0) {
    // What has the name of annotation but not its shape is a fault, since no other key does its job.
    const key = [...tokens ? keysOf(TAGS) : [], ...keysOf(SPANS)]
      .find((key) => isList(key) || isText(key) && `${record[key]}`.startsWith("["));
    if (key) (tokens && !isObject((record[key] as unknown[])[0]) ? tagKeys : spanKeys).push(key);
  }
  if (text === undefined && !tagKeys.some((key) => holds(key, isScalar))) {
    file.refuse(
      'expected "tags" beside "tokens", or another key named with --columns tag=KEY; spans need a "text" to ' +
        'count in, or else the keys of GLiNER ("tokenized_text" and "ner": [[first, last, type]])',
    );
  }

  // Version 0.1 of `tag` and `convert` copied the input's annotation, and wrote its own after it.
  const order = Object.keys(given);
  const others = [...tagKeys, ...spanKeys].filter((key) => key !== "tags" && key !== "spans");
  const isStale = parts.ours && tagKeys.includes("tags") && spanKeys.includes("spans") &&
    others.length > 0 && others.every((key) => order.indexOf(key) < order.indexOf("tags"));
  if (isStale) {
    file.count(
      `records read by "spans" and not "${others[0]}", which --columns tag=${others[0]} reads`,
    );
  }
  for (const key of isStale ? ["tags"] : tagKeys) parts.tags.set(key, read(key, TAGS)!);
  for (const key of isStale ? ["spans"] : spanKeys) parts.spans.set(key, read(key, SPANS)!);
  return parts;
}
