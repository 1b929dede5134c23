/** From one line of a CoNLL file to its cells. Only tabs and spaces part them, never U+00A0. */

const PLAIN_PAIR = /^[^\t "]+\t[^\t "]+$/;

/** A line with a tab is split at tabs alone, so its token may hold spaces. No cell is empty. */
export function cellsOf(line: string): string[] {
  // The commonest line by far, at a fraction of the cost.
  if (PLAIN_PAIR.test(line)) {
    const tab = line.indexOf("\t");
    return [line.slice(0, tab), line.slice(tab + 1)];
  }
  const content = line.replace(/[ \t]{2,}/g, (gap) => gap.includes("\t") ? "\t" : " ")
    .replace(/^[ \t]|[ \t]$/g, "");
  if (content === "") return [];
  const tabbed = content.includes("\t"), cells = content.split(tabbed ? "\t" : " ");
  return content.includes('"') ? unquoted(cells, tabbed) : cells;
}

/** Spreadsheets and data frames quote every cell, or else those that hold a quote or a comma. */
function unquoted(cells: string[], tabbed: boolean): string[] {
  const inner = cells.map((cell) => /^"(.+)"$/.exec(cell)?.[1])
    .map((text) => text?.replaceAll('""', "").includes('"') ? undefined : text);
  const allQuoted = cells.length > 1 && !inner.includes(undefined);
  return inner.map((text, i) =>
    text && (allQuoted || tabbed && /[",]/.test(text)) ? text.replaceAll('""', '"') : cells[i]
  );
}
