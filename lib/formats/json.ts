/** JSON and JSON Lines: tells which tool wrote each record, and hands it to that tool's reader. */
import { quoted } from "../base/text.ts";
import type { Passage } from "../text/passage.ts";
import { biocPassage } from "./bioc.ts";
import type { FileContext, Reader } from "./file.ts";
import { readJsonRecord } from "./json_passage.ts";
import { type Fields, isObject, isRejected, parseJsonRecord } from "./json_record.ts";
import { jsonValues } from "./json_values.ts";
import { readTask, type Task, taskOf } from "./label_studio.ts";
import { MentionFinder } from "./mentions.ts";
import { readTokenSpans } from "./token_spans.ts";

const DOCUMENT_KEYS = ["document", "doc_id", "document_id", "doc_key", "pmid"];

function idOf(value: unknown): string | undefined {
  if (typeof value === "string" || typeof value === "number") return `${value}` || undefined;
  return isObject(value) && typeof value.rawJSON === "string" ? value.rawJSON : undefined;
}

/** Formats that we do not read, and that would otherwise get a message about some missing key. */
function refuseOtherFormat({ paragraphs, passages }: Fields, file: FileContext): void {
  const has = (list: unknown, key: string) =>
    Array.isArray(list) && isObject(list[0]) && key in list[0];
  if (has(paragraphs, "sentences")) {
    file.refuse(
      "this is spaCy 2's training JSON; run python -m spacy convert on it, and save each Doc's " +
        "to_json() as a line of JSON",
    );
  }
  if (has(passages, "offsets") || has(passages, "entities")) {
    file.refuse(
      "this is a record of BigBio; read the corpus in its original format, or write each passage " +
        'as {"text": …, "spans": [[start, end, type]]}',
    );
  }
}

/** Takes a file's parsed records in order, whether they come from JSON or from CSV. */
export function recordReader(file: FileContext) {
  const finder = new MentionFinder(file);
  const { document: documentKey } = file.options.columns ?? {};
  const documentKeys = typeof documentKey === "string" ? [documentKey] : DOCUMENT_KEYS;
  /** The first record with a text or tokens, and whether any such has a key of annotation. */
  let firstLine: number | undefined;
  let annotated = false;
  /** Label Studio may have a task's annotations in several records, so all after the first wait. */
  const waiting = new Map<unknown, { line: number; task: Task } | Passage>();
  const add = (passage: Passage) =>
    waiting.size > 0 ? waiting.set(passage, passage) : file.add(passage);

  function readRecord(fields: Fields): void {
    if (isRejected(fields)) return file.count("rejected or ignored records left out");
    if (file.tagged && fields._view_id === "ner") {
      file.count("Prodigy's yes-or-no answers, which may leave other entities unmarked");
    }
    let passage = readTokenSpans(fields, finder);
    if (!passage) {
      const record = parseJsonRecord(fields, file);
      firstLine ??= file.line;
      annotated ||= record.spans.size + record.tags.size > 0;
      passage = readJsonRecord(record, finder);
    }
    const document = documentKeys.map((key) => idOf(fields[key])).find(Boolean);
    add({ ...passage, id: idOf(fields.id), document });
  }

  function push(value: unknown): void {
    // spaCy's training pairs: a text, then its annotations.
    if (Array.isArray(value) && typeof value[0] === "string" && isObject(value[1])) {
      return readRecord({ text: value[0], ...value[1] });
    }
    if (!isObject(value)) {
      file.refuse(`expected an object, but found ${quoted(JSON.stringify(value))}`);
    }
    if (!("text" in value || "tokens" in value)) {
      refuseOtherFormat(value, file);
      const bioc = "passages" in value ? [value] : value.documents ?? value.PubTator3;
      if (Array.isArray(bioc)) return bioc.forEach((each) => add(biocPassage(each, finder)));
      // Some tools wrap their records in one object.
      const inner = value.data ?? (value.classes && value.annotations);
      if (Array.isArray(inner)) return inner.filter(Boolean).forEach(push);
    }
    const task = taskOf(value);
    if (!task) return readRecord(value);
    if (task.key === undefined) return readTask(task, finder).forEach(add);
    const earlier = waiting.get(task.key);
    if (earlier && "task" in earlier) earlier.task.annotations!.push(...task.annotations!);
    else waiting.set(task.key, { line: file.line, task });
  }

  function end(): void {
    for (const held of waiting.values()) {
      if ("task" in held) file.line = held.line;
      for (const passage of "task" in held ? readTask(held.task, finder) : [held]) {
        file.add(passage);
      }
    }
    if (file.tagged && firstLine !== undefined && !annotated) {
      const cause = 'no line has "spans" beside its "text", or "tags" with "tokens"';
      file.refuse(`${cause}; name another key with --columns tag=KEY`, firstLine);
    }
    finder.end();
  }

  return { push, end };
}

export function jsonReader(file: FileContext): Reader {
  const records = recordReader(file);
  const values = jsonValues(file, records.push);
  return {
    push: values.push,
    end() {
      values.end();
      records.end();
    },
  };
}
