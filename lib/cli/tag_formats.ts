/** The three forms in which `tag` writes a passage. */
import type { Passage } from "../corpus/passage.ts";
import { formatConll, formatJsonLine, type PassageSpans } from "../corpus/write.ts";
import { markup } from "../display/markup.ts";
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

export const OUTPUT_FORMATS: Record<"conll" | "jsonl" | "html", OutputFormat> = {
  conll: { passage: (passage, spans, source) => formatConll(passage, spans, "iob2", source) },
  jsonl: { passage: formatJsonLine },
  html: {
    head: (source) =>
      markup`<!doctype html>
<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Entities in ${source}</title><style>${STYLE}</style></head><body>\n`.source,
    passage: ({ sentences }, spans) =>
      sentences.map(({ tokens }, s) => `${sentenceHtml({ tokens, spans: spans[s] })}\n`).join(""),
    foot: "</body></html>\n",
  },
};
