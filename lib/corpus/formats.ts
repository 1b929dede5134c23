/** Which format a file is in. */
import { extname } from "node:path";
import { cellsOf } from "./cells.ts";
import { isTag } from "./tags.ts";

export const FORMATS = ["text", "conll", "jsonl"] as const;
export type Format = typeof FORMATS[number];

const EXTENSIONS: Record<Format, RegExp> = {
  text: /^\.(txt|text|md)$/i,
  conll: /^\.(conll\w*|tsv|iob[12]?|iobes|bio|bioes|bilou)$/i,
  jsonl: /^\.(jsonl|ndjson|json)$/i,
};

export function formatOfName(path: string): Format | undefined {
  return FORMATS.find((format) => EXTENSIONS[format].test(extname(path)));
}

/** What the first lines of a file look like. */
export function formatOfOpening(opening: string): Format {
  if (/^\s*\{\s*"[^"\n]*"\s*:/.test(opening)) return "jsonl";
  const lines = opening.split("\n", 30), whole = lines.length > 1 ? lines.slice(0, -1) : lines;
  const rows = whole.filter((line) => line.trim() !== "" && !line.startsWith("#"));
  const tagged = rows.filter((line) =>
    line.startsWith("-DOCSTART-") || cellsOf(line).slice(1).slice(-2).some(isTag)
  );
  // One line such as "Resting B-cells" proves nothing, unless a tab parts it.
  const enough = tagged.length > 1 || tagged[0]?.includes("\t");
  return enough && tagged.length > 0.8 * rows.length ? "conll" : "text";
}
