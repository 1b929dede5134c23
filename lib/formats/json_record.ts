/** The keys of one JSON record, under the names that Hugging Face, doccano, Prodigy and spaCy use. */
import { z } from "zod";
import type { Refuse } from "../base/text.ts";
import type { Extent } from "../text/passage.ts";
import { isTag } from "./columns/tags.ts";
import type { ReaderOptions } from "./options.ts";
import type { StatedSpan } from "./stated_spans.ts";

export type Fields = Record<string, unknown>;

export const isObject = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Prodigy's verdicts that withdraw a record or a span. */
export const isRejected = ({ answer }: { answer?: unknown }): boolean =>
  answer === "reject" || answer === "ignore";

export interface JsonSpan extends Omit<StatedSpan, "line"> {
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

const SpanSchema = z.union([
  z.looseObject({}).transform(withOurKeys)
    .pipe(
      extent.extend({
        type,
        confidence,
        text: z.string().nullish(),
        answer: z.unknown().optional(),
      }),
    ),
  z.tuple([offset, offset, type], z.unknown())
    .transform(([start, end, type]) => ({ start, end, type, text: undefined })),
]).transform(({ start, end, text, ...span }): JsonSpan => (
  { ...span, text: text ?? undefined, fragments: [{ start, end }] }
));

interface Key<T> {
  readonly names: readonly string[];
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

/** Parses a value, or refuses it and shows the item at fault. */
export function parsed<T>(
  name: string,
  value: unknown,
  key: Omit<Key<T>, "names">,
  refuse: Refuse,
): T {
  const { data, error } = key.schema.safeParse(value);
  if (!error) return data;
  const faulty = Array.isArray(value)
    ? value.find((item) => !key.schema.safeParse([item]).success) ?? value
    : value;
  return refuse(
    `"${name}" must be ${key.expected}, but holds ${`${JSON.stringify(faulty)}`.slice(0, 80)}`,
  );
}

/**
 * Whether `tag` or `convert` wrote a record. If so its `tags` and `spans` agree, and its offsets
 * are code points.
 */
export function isOurs(fields: Fields): boolean {
  const { tokens, tags, spans } = fields;
  return [tokens, tags, spans].every(Array.isArray) &&
    (spans as unknown[]).every((span) =>
      isObject(span) && Object.keys(span).join().startsWith("start,end,type,text")
    );
}

/** Some corpora join a sentence's tokens with spaces, and its tags likewise. */
function withLists(record: Fields): Fields {
  const stringAt = (names: readonly string[]) =>
    Object.keys(record).find((key) =>
      typeof record[key] === "string" && names.includes(key.toLowerCase())
    );
  const tagKey = stringAt([...TAGS.names, "tag"]);
  const textKey = stringAt([...TOKENS.names, ...TEXT.names]);
  if (!tagKey || !textKey || Array.isArray(record.tokens)) return record;
  const [tokens, tags] = [textKey, tagKey].map((key) =>
    (record[key] as string).trim().split(/\s+/)
  );
  return tags.every(isTag) ? { ...record, [tagKey]: undefined, tokens, tags } : record;
}

/** spaCy keeps spans that may overlap in named groups, of which `columns` may choose one. */
function withSpanGroup(record: Fields, { columns, tags }: ReaderOptions, refuse: Refuse): Fields {
  const { spans: groups, ents } = record;
  const tag = columns?.tag;
  if (!isObject(groups) || tags === false) return record;
  if (tag !== undefined) return tag in groups ? { ...record, [tag]: groups[tag] } : record;
  const isFilled = (list: unknown) => Array.isArray(list) && list.length > 0;
  const group = Object.keys(groups).find((name) => isFilled(groups[name]));
  if (group === undefined || isFilled(ents)) return record;
  return refuse(
    `this has spaCy's span groups and no "ents"; read a group with --columns tag=${group}`,
  );
}

/**
 * Finds which keys of a record hold its text, tokens, tags and spans, by their names and shapes,
 * and parses them.
 */
export function parseJsonRecord(given: Fields, options: ReaderOptions, refuse: Refuse): JsonRecord {
  const record = withLists(withSpanGroup(given, options, refuse));
  const keys = Object.keys(record).filter((key) =>
    record[key] !== null && record[key] !== undefined
  );
  const keysOf = ({ names }: Key<unknown>) =>
    names.flatMap((name) => keys.filter((key) => key.toLowerCase() === name));
  const read = <T>(name: string | undefined, key: Key<T>) =>
    name === undefined ? undefined : parsed(name, record[name], key, refuse);
  const [tokenKey, tagKey] = [options.columns?.token, options.columns?.tag]
    .map((name) => typeof name === "string" ? name : undefined);

  const isText = (name?: string) => typeof record[name!] === "string";
  const textKey = [tokenKey, ...keysOf(TEXT)].find(isText);
  const isList = (name?: string) => Array.isArray(record[name!]);
  const listKey = [tokenKey, ...keysOf(TOKENS), ...textKey ? [] : keysOf(TEXT)].find(isList) ??
    keys.find((key) => key === "tokens");
  const text = read(textKey ?? (listKey ? undefined : keys.find((key) => key === "text")), TEXT);
  const tokens = read(listKey, TOKENS);
  if (text === undefined && !tokens) {
    refuse('expected the key "tokens" or "text"; name another with --columns token=KEY');
  }

  // "label" may hold tags, spans or a class of the whole text, so its shape decides.
  const holds = (name: string, test: (item: unknown) => boolean) =>
    Array.isArray(record[name]) && record[name].every(test);
  const isScalar = (item: unknown) => typeof item !== "object" || item === null;
  const count = tokens?.length;
  const asTags = (name: string) =>
    tokens !== undefined && holds(name, isScalar) &&
    ((record[name] as unknown[]).length === count || /tags$/i.test(name));
  const asSpans = (name: string) =>
    text !== undefined &&
    (holds(name, (item) => !isScalar(item)) ||
      /^(spans|entities|ents)$/i.test(name) && !isObject(record[name]));
  const annotation = [
    ...keysOf(TAGS).filter(asTags),
    ...keysOf(SPANS).filter(asSpans),
    tagKey,
    listKey === "text" && listKey,
  ];
  const fields = Object.fromEntries(
    Object.entries(record).filter(([key]) => !annotation.includes(key)),
  );
  const common = {
    fields,
    text,
    tokens,
    sentenceStarts: tokens && read(keysOf(STARTS)[0], STARTS),
    sents: typeof tokens?.[0] === "object" ? read(keysOf(SENTS)[0], SENTS) : undefined,
  };
  if (options.tags === false) return { ...common, tags: new Map(), spans: new Map() };

  if (options.onLayer) {
    const holdsEntities = (name: string) =>
      asTags(name) && !/pos|chunk/i.test(name) &&
        (holds(name, (item) => isTag(`${item}`)) || /tag|label|ner|pred/i.test(name)) ||
      asSpans(name) && holds(name, (item) => SpanSchema.safeParse(item).success) &&
        (SPANS.names.includes(name) || /pred/i.test(name) ||
          (record[name] as unknown[]).length > 0);
    for (const column of keys) {
      if (column !== listKey && holdsEntities(column)) options.onLayer({ column });
    }
  }
  const chosen = tagKey !== undefined && (keys.includes(tagKey) || !options.shared)
    ? [tagKey]
    : undefined;
  const present = (names: string[]) => names.filter((name) => keys.includes(name));
  const tagKeys = present(chosen ?? keysOf(TAGS)).filter(asTags);
  const spanKeys = present(chosen ?? keysOf(SPANS))
    .filter((name) => chosen ? !asTags(name) : asSpans(name))
    // Beside tags alone, a key such as "entities" more likely counts tokens, or serves another task.
    .filter((name) =>
      tagKeys.length === 0 || name === "spans" ||
      keys.includes("spans") && SPANS.schema.safeParse(record[name]).success
    );
  // What has the name of annotation but not its shape is a fault, unless another key does its job.
  if (tagKeys.length + spanKeys.length === 0) {
    const names = present(chosen ?? [...tokens ? keysOf(TAGS) : [], ...keysOf(SPANS)]);
    const name = names.find((name) =>
      Array.isArray(record[name]) || /^\[/.test(`${record[name]}`) && isText(name)
    );
    if (name) (tokens && !isObject((record[name] as unknown[])[0]) ? tagKeys : spanKeys).push(name);
  }
  if (text === undefined && !tagKeys.some((name) => holds(name, isScalar))) {
    refuse(
      'expected "tags" beside "tokens", or another key named with --columns tag=KEY; spans need a "text" to ' +
        'count in, or else the keys of GLiNER ("tokenized_text" and "ner": [[first, last, type]])',
    );
  }
  return {
    ...common,
    tags: new Map(tagKeys.map((name) => [name, read(name, TAGS)!])),
    spans: new Map(spanKeys.map((name) => [name, read(name, SPANS)!])),
  };
}
