/** From one line of a CoNLL file to its cells. Only tabs and spaces part them, never U+00A0. */

/** A line with a tab is split at tabs alone, so its token may hold spaces. No cell is empty. */
export function cellsOf(line: string): string[] {
  if (!/[ "]/.test(line)) return line.split("\t").filter(Boolean);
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
