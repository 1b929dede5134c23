/** Passages as one web page with no scripts, under the names of their files and documents. */
import { basename, extname, relative } from "node:path";
import type { MarkedPassage } from "../formats/documents.ts";
import { documentStarts } from "../formats/write.ts";
import { Markup, markup } from "../lessons/output/markup.ts";
import { sentenceHtml, textHtml } from "../lessons/output/sentences.ts";

const STYLE = ":root{color-scheme:light dark}" +
  "body{font-family:system-ui,sans-serif;max-width:60em;margin:2em auto;padding:0 1em;" +
  "overflow-wrap:anywhere}h1{font-size:1.3em;margin-top:1.5em}h2{font-size:1em;margin-top:1.5em}" +
  "body>div{margin:0.6em 0;unicode-bidi:plaintext}small{white-space:nowrap}";

/** How every such page starts. */
export const PAGE_START = `<!doctype html>
<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Entities in `;
export const PAGE_END = "</body></html>\n";

export function pageHead(name: string): string {
  return PAGE_START +
    markup`${name}</title><style>${new Markup(STYLE)}</style></head><body>\n`.source;
}

/** Each sentence as HTML, with the spacing of its original text if it has one. */
function sentencesAsWritten({ passage: { sentences, original }, spans }: MarkedPassage): string[] {
  let passed = 0;
  return sentences.map(({ tokens }, s) => {
    if (!original) return sentenceHtml({ tokens, spans: spans[s] });
    const extents = original.extents.slice(passed, passed + tokens.length);
    passed += tokens.length;
    const first = extents[0].start;
    const entities = spans[s].map(({ start, end, type }) => (
      { start: extents[start].start - first, end: extents[end - 1].end - first, type }
    ));
    return textHtml(original.text.slice(first, extents.at(-1)!.end), entities).source;
  });
}

/** Formats one passage after another. `input` is the file or folder that they come from, if any. */
export function pageBody(input?: string): (marked: MarkedPassage) => string {
  const startsDocument = documentStarts();
  let lastFile: string | undefined;
  return (marked) => {
    const { passage } = marked;
    const member = passage.sentences[0]?.source;
    const lines: string[] = [];
    if (passage.sentences.length === 0) return "";
    const file = member ? relative(input!, member).replaceAll("\\", "/") : input && basename(input);
    if (file !== lastFile) lines.push(markup`<h1>${file!}</h1>`.source);
    lastFile = file;
    // A document that is a whole file goes by that file's name.
    const name = passage.document ?? passage.id;
    const stem = file?.replace(/\.gz$/i, "");
    const isFile = name === stem?.slice(0, stem.length - extname(stem).length);
    if (startsDocument(passage) && name !== undefined && !isFile) {
      lines.push(markup`<h2>Document ${name}</h2>`.source);
    }
    return [...lines, ...sentencesAsWritten(marked)].map((line) => `${line}\n`).join("");
  };
}
