/** Which format a file is in, by its name and its first lines. Every command asks here. */
import { cellsOf } from "./columns/cells.ts";
import { isPlain } from "./columns/layout.ts";
import type { Format, ReaderOptions } from "./options.ts";
import { formatBySignature, isProse, splitRows } from "./signs.ts";

const EXTENSIONS: Partial<Record<Format, RegExp>> = {
  text: /\.(txt|text|md)$/i,
  conllu: /\.conllup?$/i,
  conll: /\.(conll\w*|tsv|tab|iob[12]?|iobes|bio|bioes|bmes|bilou)$/i,
  csv: /\.csv$/i,
  jsonl: /\.(jsonl|ndjson|json)$/i,
  pubtator: /\.pubtator$/i,
  bioc: /\.(xml|bioc)$/i,
  brat: /\.ann$/i,
};

export const withoutGzip = (path: string): string => path.replace(/\.gz$/i, "");

export function formatOfName(path: string): Format | undefined {
  const name = withoutGzip(path);
  return (Object.keys(EXTENSIONS) as Format[]).find((format) => EXTENSIONS[format]!.test(name));
}

/** So many lines after any blank ones, or so many characters, are enough to tell a format. */
const OPENING_LINES = 60;
const OPENING_LENGTH = 2 ** 16;

/** A file's format, as far as it is known. */
export interface Detection {
  readonly format: Format;
  /** It was taken for text on too little evidence, and is refused if a full sample is a table. */
  readonly provisional?: boolean;
}

/**
 * The format of a file, or undefined until enough of it has arrived. The result depends on the file
 * alone, and never on how its pieces were cut. `opening` starts at the first line that is not
 * blank. With `waitForSample`, no result is provisional.
 */
export async function findFormat(
  path: string,
  opening: string,
  ended: boolean,
  { tags: tagged = true, columns }: ReaderOptions,
  { waitForSample = false } = {},
): Promise<Detection | undefined> {
  const named = formatOfName(path);
  const cut = opening.length > OPENING_LENGTH;
  if (named === "jsonl" || named === "pubtator") return { format: named };
  const all = opening.slice(0, OPENING_LENGTH).split("\n");
  const whole = ended && !cut || all.length === 1 && cut ? all : all.slice(0, -1);
  const lines = whole.slice(0, OPENING_LINES);
  const [first = ""] = lines;
  const mayBeText = (named ?? "text") === "text" && !columns;
  const provisional = mayBeText && !tagged && !waitForSample;

  // The first line or sentence often settles it, and then a pipe is answered at once.
  const bySignature = formatBySignature(first);
  if (bySignature) return { format: bySignature };
  if (provisional && isProse(first)) return { format: "text", provisional };
  const rows = splitRows(
    lines.slice(0, Math.max(0, lines.findIndex((line) => !line.trim()))),
    cellsOf,
  );
  const spaced = rows.some(({ cells }) => cells[1] === "O" && !/.[,;|]$/.test(cells[0])) &&
    rows.length > 1;
  if (isPlain(rows) && (spaced || first.includes("\t"))) return { format: "conll" };
  if (!ended && !cut && lines.length < OPENING_LINES) return;

  const { formatOfLines, isTable } = await import("./guess.ts"); // With it comes a parser of CSV.
  const apparent = formatOfLines(lines, tagged);
  // "Resting B-cells" above "Activated B-cells" is no more a table than a list.
  const doubtful = named === "text" && !lines.some((line) => /\t|(^|\W)O(\W|$)/.test(line));
  if (provisional && doubtful && apparent === "conll") return { format: "text", provisional };
  // A spreadsheet's tabs need no CSV parser, unless they hold something other than tokens.
  if (named === "csv" && (!apparent || apparent === "conll" && !isTable(lines, cellsOf))) {
    return { format: named };
  }
  if (apparent) return { format: apparent };
  if (mayBeText && (!tagged || isProse(first))) return { format: "text" };
  // Files of other columns are often named for CoNLL-U.
  return { format: named === "bioc" || named === "brat" ? named : "conll" };
}
