/** Pictures of Zhi et al.'s premise and bounds. */
import { mean } from "../../base/numbers.ts";
import { theoremBounds } from "../../theory/errors.ts";
import { GREY, POSITIVE, translucent } from "../output/colours.ts";
import { markup } from "../output/markup.ts";
import { formatNumber } from "../output/numbers.ts";
import { type Displayable, displayable, htmlBundle, plainGrid } from "../output/output.ts";
import { htmlTable, td, th } from "../output/html_table.ts";
import { chart, markTrace, namedTicks } from "./chart.ts";
import type { Figure } from "./figure.ts";

/** Items filed in a grid by two keys. A cell that holds several is shaded. */
export function filingGrid(
  items: readonly { name: string; row: string; column: string }[],
  titles: { rows: string; columns: string },
): Displayable {
  const [rows, columns] = (["row", "column"] as const)
    .map((key) => [...new Set(items.map((item) => item[key]))]);
  const filed = rows.map((row) =>
    columns.map((column) =>
      items.filter((item) => item.row === row && item.column === column).map(({ name }) => name)
    )
  );
  const box = `text-align:center;padding:4px 14px;border:1px solid ${translucent(GREY, 0.4)}`;
  const heading = (text: string) => th(text, box);
  const cell = (names: string[]) => {
    const fill = names.length > 1 ? `;background-color:${translucent(POSITIVE, 0.18)}` : "";
    return td(names.map((name) => markup`<div>${name}</div>`), box + fill);
  };
  const above = markup`<th colspan="${columns.length}" style="${box}">${titles.columns}</th>`;
  const lines = [
    [th(""), above],
    [titles.rows, ...columns].map(heading),
    ...rows.map((row, r) => [heading(row), ...filed[r].map(cell)]),
  ];
  return displayable(htmlBundle(
    htmlTable(lines),
    plainGrid([
      ["", ...columns],
      ...rows.map((row, r) => [row, ...filed[r].map((names) => names.join(", "))]),
    ]),
  ));
}

/**
 * Which sentences each corpus finds wrong, over those that are wrong at all, under Theorem 1's
 * bounds. `partial` has an error, 0 or 1, for each of `corpora`.
 */
export function mistakesFigure(
  testSet: readonly { full: number; partial: readonly number[] }[],
  corpora: readonly string[],
): Figure {
  const rows = [...corpora.keys(), corpora.length]
    .map((i) => testSet.map(({ full, partial }) => partial[i] ?? full));
  const rates = rows.map(mean);
  const { lower, sharperLower, upper } = theoremBounds(rates.slice(0, -1));
  const values = [lower, sharperLower, rates.at(-1)!, upper];
  const shown = values.map((value) => formatNumber(value, 2));
  const signs = values.slice(1).map((value, i) => value - values[i] < 1e-9 ? "=" : "<");
  const lowerBounds = `mean ${shown[0]} ${signs[0]} maximum ${shown[1]} ${signs[1]}`;
  const error = markup`<b>E<sub>all</sub> ${shown[2]}</b>`;
  const title = markup`${lowerBounds} ${error} ${signs[2]} sum ${shown[3]}`;
  const WRONG = { text: "wrong", fill: POSITIVE, ink: "#ffffff" };
  const marks = rows.flatMap((row, y) =>
    row.map((wrong, x) => ({ x, y, ...wrong ? WRONG : { fill: "#eeeeee" } }))
  );
  const names = [...corpora, "all types"].map((name, i) => `${name}: ${formatNumber(rates[i], 2)}`);
  const numbers = testSet.map((_, s) => String(s + 1));
  const errors = rows.map((row, y) => [names[y], ...row.map((wrong) => wrong ? "wrong" : "right")]);
  const trace = markTrace(marks, { symbol: "square", size: 42 });
  return chart([trace], { title, x: "Sentence", y: "Error rate" }, {
    height: 120 + 52 * rows.length,
    xaxis: { ...namedTicks(numbers), range: [-0.6, testSet.length - 0.4] },
    yaxis: { ...namedTicks(names), range: [rows.length - 0.5, -0.5] },
    meta: {
      tables: { Sentences: [["Error rate", ...numbers], ...errors] },
      leastWidth: Math.max(420, 100 + 50 * testSet.length),
    },
  });
}
