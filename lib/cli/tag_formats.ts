/** The three forms in which `tag` writes a passage. */
import type { Passage } from "../corpus/passage.ts";
import type { Sentence } from "../corpus/sentence.ts";
import { formatConll, formatJsonLine, type PassageSpans } from "../corpus/write.ts";
import { Markup, markup } from "../display/markup.ts";
import { sentenceHtml } from "../display/sentences.ts";

/** `source` names the input. */
interface OutputFormat {
  head?(source: string): string;
  passage(passage: Passage, spans: PassageSpans, source: string): string;
  foot?: string;
}

const STYLE = ":root{color-scheme:light dark}" +
  "body{font-family:system-ui,sans-serif;max-width:60em;margin:2em auto;padding:0 1em}" +
  "body>div{margin:0.6em 0;overflow-wrap:anywhere;unicode-bidi:plaintext}small{white-space:nowrap}";

/** Each entity and each stretch between them as one token, so that the text keeps its own spacing. */
function asWritten({ sentences, original }: Passage, spans: PassageSpans): Sentence[] {
  let passed = 0;
  return sentences.map(({ tokens }, s) => {
    if (!original) return { tokens, spans: spans[s] };
    const extents = original.extents.slice(passed, passed += tokens.length);
    const edges = [
      ...new Set([0, ...spans[s].flatMap((span) => [span.start, span.end]), tokens.length]),
    ];
    const places = new Map(edges.map((edge, place) => [edge, place]));
    return {
      tokens: edges.slice(1)
        .map((end, i) => original.text.slice(extents[edges[i]].start, extents[end - 1].end)),
      spans: spans[s].map(({ start, end, type }) => (
        { start: places.get(start)!, end: places.get(end)!, type }
      )),
    };
  });
}

export const OUTPUT_FORMATS: Record<"conll" | "jsonl" | "html", OutputFormat> = {
  conll: { passage: (passage, spans, source) => formatConll(passage, spans, "iob2", source) },
  jsonl: { passage: formatJsonLine },
  html: {
    head: (source) =>
      markup`<!doctype html>
<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Entities in ${source}</title><style>${new Markup(STYLE)}</style></head><body>\n`.source,
    passage: (passage, spans) =>
      asWritten(passage, spans).map((sentence) => `${sentenceHtml(sentence)}\n`).join(""),
    foot: "</body></html>\n",
  },
};
