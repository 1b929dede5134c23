/** From one line of a CoNLL file to its cells. Only tabs and spaces part them, never U+00A0. */

const TAB = 9;
const SPACE = 32;
const QUOTE = 34;

/**
 * Nearly every line has no quote, and either one tab or one space between each two cells. This
 * splits those at a fraction of the cost. Undefined for any other line.
 */
function plainCells(line: string): string[] | undefined {
  const cells = [];
  let separator = 0;
  let start = 0;
  for (let at = 0; at < line.length; at++) {
    const code = line.charCodeAt(at);
    if (code === QUOTE) return;
    if (code !== TAB && code !== SPACE) continue;
    separator ||= code;
    if (code !== separator || at === start) return;
    cells.push(line.slice(start, at));
    start = at + 1;
  }
  if (start < line.length) cells.push(line.slice(start));
  return cells;
}

/** A line with a tab is split at tabs alone, so its token may hold spaces. No cell is empty. */
export function cellsOf(line: string): string[] {
  const plain = plainCells(line);
  if (plain && (plain.length < 4 || plain[1] !== "-X-")) return plain;
  // Label Studio's own layout, in which a type may hold spaces.
  const exported = /^(\S+) -X- _ (\S[^\t]*)$/.exec(line.trimEnd());
  if (exported) return [exported[1], "-X-", "_", exported[2]];
  const content = line.replace(/[ \t]{2,}/g, (gap) => gap.includes("\t") ? "\t" : " ")
    .replace(/^[ \t]|[ \t]$/g, "");
  if (content === "") return [];
  const tabbed = content.includes("\t");
  const cells = content.split(tabbed ? "\t" : " ");
  return content.includes('"') ? unquoted(cells, tabbed) : cells;
}

/** As a spreadsheet sees a line: each tab starts a cell, which may be empty. */
export function cellsAtTabs(line: string): string[] {
  if (!/[ "]/.test(line)) return withoutEmptyEnd(line.split("\t"));
  const cells = line.replace(/ {2,}/g, " ").split("\t").map((cell) => cell.replace(/^ | $/g, ""));
  return withoutEmptyEnd(line.includes('"') ? unquoted(cells, true) : cells);
}

export function withoutEmptyEnd(cells: readonly string[]): string[] {
  return cells.slice(0, cells.findLastIndex(Boolean) + 1);
}

/** Spreadsheets and data frames quote all text, or else the cells that hold a quote or a comma. */
function unquoted(cells: string[], tabbed: boolean): string[] {
  const inner = cells.map((cell) => /^"(.*)"$/.exec(cell)?.[1])
    .map((text) => text?.replaceAll('""', "").includes('"') ? undefined : text);
  const allQuoted = inner.filter((text) => text !== undefined).length > 1 &&
    inner.every((text, i) => text !== undefined || /^[\d.]*$/.test(cells[i]));
  return inner.map((text, i) =>
    text !== undefined && (allQuoted || tabbed && /[",]/.test(text))
      ? text.replaceAll('""', '"')
      : cells[i]
  );
}
