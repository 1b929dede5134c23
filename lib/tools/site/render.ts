/** Markdown, code and notebook cells as HTML. */
import { Buffer } from "node:buffer";
import { stripVTControlCharacters } from "node:util";
import katexPlugin from "@vscode/markdown-it-katex";
import hljs from "highlight.js";
import katex from "katex";
import MarkdownIt from "markdown-it";
import {
  type Cell,
  type CodeCell,
  type Notebook,
  type Output,
  showsCorpusText,
} from "../notebooks/notebook.ts";
import { PLOTLY_TYPE } from "../../lessons/figures/figure.ts";
import { completed } from "./figure_steps.ts";
import { labelOf } from "./figure_text.ts";

const markdown = new MarkdownIt({ html: true, highlight }).use(katexPlugin.default, {
  katex,
  strict: false,
});
markdown.renderer.rules.table_open = () => '<div class="scroll"><table>';
markdown.renderer.rules.table_close = () => "</table></div>";

export const escapeHtml: (text: string) => string = markdown.utils.escapeHtml;

function highlight(code: string, language: string): string {
  return hljs.getLanguage(language) ? hljs.highlight(code, { language }).value : escapeHtml(code);
}

export function renderMarkdown(text: string): string {
  return `<div class="prose">${markdown.render(text)}</div>`;
}

export function renderCode(code: string): string {
  return `<pre class="source"><code>${highlight(code.trimEnd(), "typescript")}</code></pre>`;
}

function renderText(text: string, kind = ""): string {
  return `<pre class="${kind}">\n${escapeHtml(stripVTControlCharacters(text).trimEnd())}</pre>`;
}

function renderImage(type: string, base64: string, alt = "Figure"): string {
  return `<img alt="${escapeHtml(alt)}" src="data:${type};base64,${escapeHtml(base64)}">`;
}

const renderSvg = (svg: string, alt?: string) =>
  renderImage("image/svg+xml", Buffer.from(svg).toString("base64"), alt);

/** The richest form that an output offers, in JupyterLab's order of preference. Live pages call it too. */
export function renderOutput(output: Output): string {
  if (output.output_type === "stream") {
    return renderText(output.text, output.name === "stderr" ? "problem" : "");
  }
  if (output.output_type === "error") {
    return renderText(
      output.traceback.join("\n") || `${output.ename}: ${output.evalue}`,
      "problem",
    );
  }
  const data = output.data as Record<string, string | undefined>;
  if (data[PLOTLY_TYPE]) {
    // The picture stands in until site.js has drawn the figure.
    const figure = JSON.stringify(data[PLOTLY_TYPE]).replaceAll("<", "\\u003c");
    const svg = data["image/svg+xml"];
    return `<figure class="plot"><script type="application/json">${figure}</script>` +
      `${svg ? renderSvg(svg, labelOf(completed(output.data[PLOTLY_TYPE]!))) : ""}</figure>`;
  }
  if (data["text/html"]) return `<div class="rich">${data["text/html"]}</div>`;
  const prose = data["text/markdown"] ?? data["text/latex"];
  if (prose) return renderMarkdown(prose);
  if (data["image/svg+xml"]) return renderSvg(data["image/svg+xml"], data["text/plain"]);
  const picture = ["image/png", "image/jpeg"].find((type) => data[type]);
  if (picture) return renderImage(picture, data[picture]!, data["text/plain"]);
  return data["text/plain"] ? renderText(data["text/plain"]) : "";
}

export function renderOutputs(cell: CodeCell): string {
  const outputs = showsCorpusText(cell) && !cell.outputs.length
    ? ['<p class="withheld">This cell shows text from a corpus. Run the notebook to see it.</p>']
    : cell.outputs.map(renderOutput).filter(Boolean);
  return outputs.map((html) => `<div class="output">${html}</div>`).join("");
}

/** One element, which a live page finds by `data-cell`. `fold` is any text that hides its code. */
export function renderCell(
  cell: Cell,
  fold = cell.metadata.jupyter?.source_hidden ? "Show the code" : "",
): string {
  const box = (kind: string, html: string) =>
    `<div class="${kind}" data-cell="${escapeHtml(cell.id)}">${html}</div>`;
  if (cell.cell_type === "markdown") return box("prose", markdown.render(cell.source));
  if (cell.cell_type !== "code") return box("raw", renderText(cell.source));
  const code = fold
    ? `<details><summary>${fold}</summary>${renderCode(cell.source)}</details>`
    : renderCode(cell.source);
  return box("cell", code + renderOutputs(cell));
}

export function renderNotebook({ cells }: Notebook): string {
  const first = cells.find((cell) => cell.cell_type === "code");
  const setup = first && /^import /m.test(first.source) && !first.outputs.length && first;
  return cells.map((cell) => renderCell(cell, cell === setup ? "Show the setup" : undefined))
    .join("\n");
}
