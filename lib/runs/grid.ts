/** A finished table of text, and the ways to print it. */
import escapeLatex from "escape-latex";
import { markdownTable } from "markdown-table";

export interface Grid {
  readonly caption: string;
  readonly header: readonly string[];
  readonly rows: readonly (readonly string[])[];
  /** This many columns come first and align left. The rest hold numbers. */
  readonly textColumns: number;
}

const alignment = ({ header, textColumns }: Grid) =>
  header.map((_, i) => i < textColumns ? "l" : "r");

export function asMarkdown(grid: Grid): string {
  const table = markdownTable([grid.header, ...grid.rows], { align: alignment(grid) });
  return `${grid.caption}:\n\n${table}\n`;
}

/** It needs the booktabs package. */
export function asLatex(grid: Grid): string {
  const text = (cell: string): string => escapeLatex(cell).replaceAll("±", "$\\pm$");
  const line = (cells: readonly string[]) => `${cells.map(text).join(" & ")} \\\\`;
  return [
    "\\begin{table}\n\\centering",
    `\\caption{${text(grid.caption)}}`,
    `\\begin{tabular}{${alignment(grid).join("")}}\n\\toprule`,
    line(grid.header),
    "\\midrule",
    ...grid.rows.map(line),
    "\\bottomrule\n\\end{tabular}\n\\end{table}\n",
  ].join("\n");
}
