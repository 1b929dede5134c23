/**
 * JSON and JSON Lines: tells which tool's layout each record has, and hands it to that layout's
 * reader.
 */
import { quoted, type Refuse, refuser } from "../base/text.ts";
import type { Passage } from "../text/passage.ts";
import { biocDocuments, biocPassage } from "./bioc.ts";
import { TagReader } from "./columns/tags.ts";
import { jsonPassageReader } from "./json_passage.ts";
import { type Fields, isObject, isRejected } from "./json_record.ts";
import { jsonValues } from "./json_values.ts";
import { readTask, type Task, taskOf } from "./label_studio.ts";
import { MentionFinder } from "./mentions.ts";
import type { ReaderOptions } from "./options.ts";
import type { PassageReader } from "./readers.ts";
import { readTokenSpans } from "./token_spans.ts";

const DOCUMENT_KEYS = ["document", "doc_id", "document_id", "doc_key", "pmid"];

function idOf(value: unknown): string | undefined {
  if (typeof value === "string" || typeof value === "number") return `${value}` || undefined;
  return isObject(value) && typeof value.rawJSON === "string" ? value.rawJSON : undefined;
}

/** Formats that we do not read, and that would otherwise get a message about some missing key. */
function refuseOtherFormat({ paragraphs, passages, text, tokens }: Fields, refuse: Refuse): void {
  const has = (list: unknown, key: string) =>
    Array.isArray(list) && isObject(list[0]) && key in list[0];
  if (text !== undefined || tokens !== undefined) return;
  if (has(paragraphs, "sentences")) {
    refuse(
      "this is spaCy 2's training JSON; run python -m spacy convert on it, and save each Doc's " +
        "to_json() as a line of JSON",
    );
  }
  if (has(passages, "offsets") || has(passages, "entities")) {
    refuse(
      "this is a record of BigBio; read the corpus in its original format, or write each passage " +
        'as {"text": …, "spans": [[start, end, type]]}',
    );
  }
}

/** Takes parsed records, wherever they come from, and adds what they hold to `passages`. */
export function recordReader(source: string, options: ReaderOptions, passages: Passage[]) {
  const { notes } = options;
  const tagged = options.tags !== false;
  const tagReader = new TagReader(source, options);
  const finder = new MentionFinder(source, options, tagReader);
  const records = jsonPassageReader(finder);
  const tokenFinder = new MentionFinder(source, { ...options, offsets: "utf16" }, tagReader);
  /** Label Studio may have a task's annotations in several records, so all after the first wait. */
  const waiting = new Map<unknown, { line: number; task: Task } | Passage>();
  const emit = (passage: Passage) =>
    waiting.size > 0 ? waiting.set(passage, passage) : passages.push(passage);

  function readRecord(fields: Fields, line: number): void {
    if (isRejected(fields)) {
      return notes?.count("rejected or ignored records left out", source, line);
    }
    if (tagged && fields._view_id === "ner") {
      const what = "Prodigy's yes-or-no answers, which may leave other entities unmarked";
      notes?.count(what, source, line);
    }
    const passage = readTokenSpans(fields, tokenFinder, line) ?? records.read(fields, line);
    const given = options.columns?.document;
    const keys = typeof given === "string" ? [given] : DOCUMENT_KEYS;
    emit({
      ...passage,
      id: idOf(fields.id),
      document: keys.map((key) => idOf(fields[key])).find(Boolean),
    });
  }

  function push(value: unknown, line: number): void {
    const refuse: Refuse = refuser(source, line);
    // spaCy's training pairs: a text, then its annotations.
    if (Array.isArray(value) && typeof value[0] === "string" && isObject(value[1])) {
      return readRecord({ text: value[0], ...value[1] }, line);
    }
    if (!isObject(value)) refuse(`expected an object, but found ${quoted(JSON.stringify(value))}`);
    refuseOtherFormat(value, refuse);
    const documents = biocDocuments(value, line, refuse);
    if (documents) return documents.forEach((document) => emit(biocPassage(document, finder)));
    // Some tools wrap their records in one object.
    const inner = "text" in value || "tokens" in value
      ? undefined
      : value.data ?? (value.classes && value.annotations);
    if (Array.isArray(inner)) return inner.filter(Boolean).forEach((record) => push(record, line));
    const task = taskOf(value);
    if (!task) return readRecord(value, line);
    if (task.key === undefined) return readTask(task, finder, line).forEach(emit);
    const earlier = waiting.get(task.key);
    if (earlier && "task" in earlier) earlier.task.annotations!.push(...task.annotations!);
    else waiting.set(task.key, { line, task });
  }

  function end(): void {
    for (const held of waiting.values()) {
      passages.push(..."task" in held ? readTask(held.task, finder, held.line) : [held]);
    }
    records.end();
    finder.end();
  }

  return { push, end };
}

export function jsonReader(source: string, options: ReaderOptions = {}): PassageReader {
  const passages: Passage[] = [];
  const records = recordReader(source, options, passages);
  const values = jsonValues(source, records.push);
  return {
    push(piece) {
      values.push(piece);
      return passages.splice(0);
    },
    end() {
      values.end();
      records.end();
      return passages;
    },
  };
}
