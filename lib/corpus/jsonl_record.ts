/** The keys of one line of JSON Lines, under the names that the common tools give them. */
import { z } from "zod";
import { quoted } from "./text.ts";

/** Stops reading, with the cause. The caller adds the file and line. */
export type Refuse = (cause: string) => never;

/** Offsets count code points, and `end` is one past the last. */
export interface CharacterSpan {
  start: number;
  end: number;
  type: string;
  text?: string;
}

export interface JsonRecord {
  /** Every key of the line. */
  fields: Record<string, unknown>;
  text?: string;
  tokens?: string[];
  tags?: string[];
  spans?: CharacterSpan[];
  /** The first token of each sentence, if there are several. */
  sentenceStarts?: number[];
}

const offset = z.int().nonnegative(), token = z.string().min(1), text = z.string().optional();
const Span = z.union([
  z.object({ start: offset, end: offset, type: z.string(), text }),
  z.object({ start: offset, end: offset, label: z.string(), text })
    .transform(({ label, ...span }) => ({ ...span, type: label })),
  z.object({ start_offset: offset, end_offset: offset, label: z.string() })
    .transform((span) => ({ start: span.start_offset, end: span.end_offset, type: span.label })),
  z.tuple([offset, offset, z.string()]).transform(([start, end, type]) => ({ start, end, type })),
]);

/** A value is taken from the first of its keys that the line has. */
interface Key<T> {
  names: string[];
  schema: z.ZodType<T>;
  expected: string;
}

const TEXT = { names: ["text"], schema: z.string(), expected: "a string" };
const TOKENS = {
  names: ["tokens", "words"],
  schema: z.array(z.union([token, z.object({ text: token }).transform(({ text }) => text)])),
  expected: "a list of strings, none empty",
};
const TAGS = {
  names: ["tags", "ner_tags", "labels", "ner"],
  schema: z.array(z.string()),
  expected: 'a list of tags by name, such as "B-gene", and not by number',
};
const SPANS = {
  names: ["spans", "entities", "ents", "label", "labels"],
  schema: z.array(Span),
  expected: 'a list of spans such as {"start": 0, "end": 4, "type": "gene"}',
};
const STARTS = { names: ["sentence_starts"], schema: z.array(offset), expected: "token numbers" };

/** Identifiers of 16 digits or more would be rounded, so they are passed on as written. */
function parseJson(line: string): unknown {
  if (!/\d{16}/.test(line)) return JSON.parse(line);
  const { rawJSON } = JSON as unknown as { rawJSON(source: string): unknown };
  return JSON.parse(
    line,
    (_, value, context?: { source: string }) =>
      Number.isInteger(value) && !Number.isSafeInteger(value) ? rawJSON(context!.source) : value,
  );
}

function parseObject(line: string, refuse: Refuse): Record<string, unknown> {
  let value;
  try {
    value = parseJson(line);
  } catch {
    refuse(`${quoted(line)} is not valid JSON; JSON Lines has one whole object on each line`);
  }
  if (typeof value === "object" && value && !Array.isArray(value)) return { ...value };
  return refuse(`found ${quoted(line)}, but JSON Lines has one object on each line`);
}

/** Without `annotated`, tags and spans are not looked at. */
export function parseRecord(line: string, annotated: boolean, refuse: Refuse): JsonRecord {
  const fields = parseObject(line, refuse);
  function read<T>({ names, schema, expected }: Key<T>): T | undefined {
    const name = names.find((name) => fields[name] !== undefined && fields[name] !== null);
    if (name === undefined) return;
    const { data, error } = schema.safeParse(fields[name]);
    if (!error) return data;
    const [item] = error.issues[0].path, value = fields[name];
    const found = JSON.stringify(typeof item === "number" ? (value as unknown[])[item] : value);
    return refuse(`"${name}" must be ${expected}, but holds ${found.slice(0, 80)}`);
  }
  const text = read(TEXT), tokens = read(TOKENS);
  if (text === undefined && !tokens) refuse('expected the key "tokens" or "text"');
  const record = { fields, text, tokens, sentenceStarts: tokens && read(STARTS) };
  if (!annotated) return record;
  const tags = tokens && read(TAGS);
  if (text === undefined) {
    if (!tags) refuse('expected "tags" beside "tokens", or "text" for spans to count in');
    return { ...record, tags };
  }
  // Beside tags, a key such as "label" more likely belongs to another task.
  return { ...record, tags, spans: read(tags ? { ...SPANS, names: ["spans"] } : SPANS) };
}
