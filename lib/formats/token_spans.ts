/** JSON whose spans count tokens. Tools differ on where a span ends, so the keys must show the tool. */
import { startsOf } from "../base/numbers.ts";
import { joinTokens, type Passage } from "../text/passage.ts";
import { cutIntoSentences, locateTokens, tokenSpans } from "./character_spans.ts";
import { type Fields, isObject, parsed, SPANS, TAGS, TEXT, WORDS } from "./json_record.ts";
import type { MentionFinder } from "./mentions.ts";
import type { Columns } from "./options.ts";

/** The keys of each tool's tokens and spans, and whether a span's end is its last token. */
const LAYOUTS = {
  GLiNER: { tokens: "tokenized_text", spans: "ner", inclusive: true },
  DyGIE: { tokens: "sentences", spans: "ner", inclusive: true },
  SpERT: { tokens: "tokens", spans: "entities", inclusive: false },
};

const isListOf = (list: unknown, test: (item: unknown) => boolean): list is unknown[] =>
  Array.isArray(list) && list.every(test);

function toolOf(record: Fields, { token, tag }: Columns = {}): keyof typeof LAYOUTS | undefined {
  const { tokens, tokenized_text, sentences, entities, ner } = record;
  if (Array.isArray(tokens)) {
    // Beside a text, the entities would count its characters. Beside tags, they are not read.
    const otherKeys = [...TEXT.names, ...TAGS.names];
    const hasOtherKey = Object.keys(record).some((key) =>
      otherKeys.includes(key.toLowerCase()) || key === token
    );
    return !hasOtherKey && isListOf(record[`${tag}`] ?? entities, isObject) ? "SpERT" : undefined;
  }
  if (Array.isArray(tokenized_text) && !token && isListOf(ner ?? [], Array.isArray)) {
    return "GLiNER";
  }
  if ("doc_key" in record && isListOf(sentences, Array.isArray)) return "DyGIE";
}

/** Undefined if the record is in none of the layouts. */
export function readTokenSpans(record: Fields, finder: MentionFinder): Passage | undefined {
  const { file } = finder;
  const { columns, shared, onLayer } = file.options;
  const tool = toolOf(record, columns);
  if (!tool) return;
  const layout = LAYOUTS[tool];
  const given = `${columns?.tag}`;
  const key = given in record || columns?.tag && !shared ? given : layout.spans;
  const { [layout.tokens]: listed, [key]: stated, ...fields } = record as Record<string, unknown[]>;
  const ending = layout.inclusive ? "at" : "one past";
  const rule = `spans count tokens from 0, and end ${ending} the last`;
  file.choose(`is read as ${tool}'s JSON, whose ${rule}`);
  for (const column of Object.keys(record)) {
    if (column.replace(/^predicted_/, "") === layout.spans) onLayer?.({ column });
  }

  // DyGIE has a list for each sentence, but counts tokens from the start of the document.
  const nested = tool === "DyGIE";
  const sentences = (nested ? listed : [listed]).map((list) =>
    parsed(layout.tokens, list, WORDS, file)
  );
  const starts = startsOf(sentences);
  const tokens = sentences.flat();
  const { text, extents } = joinTokens(tokens);
  const list = nested && Array.isArray(stated) ? stated.flat() : stated;
  const marked = file.tagged ? parsed(key, list, SPANS, file) : [];
  const placed = marked.map(({ type, fragments: [{ start, end }] }) => {
    const first = extents[start];
    const last = extents[layout.inclusive ? end : end - 1];
    if (!first || !last || last.start < first.start) {
      const cause = `the span from ${start} to ${end} does not fit ${tokens.length} tokens`;
      file.refuse(`${cause}; ${tool}'s ${rule}`);
    }
    return { type, fragments: [{ start: first.start, end: last.end }], exact: true };
  });
  const spans = tokenSpans(extents, finder.find(text, placed, "utf16"));
  const own = typeof record.text === "string" && locateTokens(record.text, tokens);
  return {
    sentences: cutIntoSentences(file, { tokens, spans, starts }),
    original: own ? { text: record.text as string, extents: own } : undefined,
    fields,
  };
}
