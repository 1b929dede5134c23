/** A served site, and what a student does on a lesson's page. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import type { Locator, Page } from "playwright-core";
import { filesOf, serve } from "../../lib/course/live/serve.ts";
import {
  type CodeCell,
  codeCells,
  lessonPaths,
  type Notebook,
  parseNotebook,
} from "../../lib/course/notebook.ts";
import { type FigureSpec, PLOTLY_TYPE } from "../../lib/display/figure.ts";

const SUB_PATH = "/a class/2027";

export interface Served {
  url: string;
  /** Every path that was asked for, from the site's root. */
  asked: string[];
  /** Paths that get other contents, or with null a 404. */
  replaced: Map<string, string | null>;
}

/** Under a sub-path, with nothing outside it. */
export async function serveSite(stack: AsyncDisposableStack, out: string): Promise<Served> {
  const files = filesOf(out), prefix = encodeURI(SUB_PATH), asked: string[] = [];
  const replaced: Served["replaced"] = new Map();
  const server = stack.use(
    await serve((request, response) => {
      if (!request.url!.startsWith(`${prefix}/`)) return response.writeHead(404).end();
      request.url = request.url!.slice(prefix.length);
      asked.push(request.url.slice(1));
      const other = replaced.get(request.url.slice(1));
      if (other === undefined) files(request, response);
      else response.writeHead(other === null ? 404 : 200).end(other);
    }),
  );
  return { url: `${server.url}${prefix.slice(1)}/`, asked, replaced };
}

export const lessonPath = (n: number): string =>
  lessonPaths().find((path) => parseInt(basename(path)) === n)!;

export const named = (page: Page | Locator, name: string): Locator =>
  page.getByRole("button", { name, exact: true });

export async function openLesson(page: Page, { url }: Served, path: string): Promise<void> {
  await page.goto(`${url}notebooks/${basename(path, ".ipynb")}.html`);
  await named(page, "Run all").waitFor();
}

/** The status that running ends with. */
export async function ending(page: Page): Promise<string> {
  const status = page.getByRole("status").filter({ hasText: /^(Finished|Stopped: )/ });
  await status.waitFor({ timeout: 900_000 });
  return await status.innerText();
}

export async function runAll(page: Page): Promise<void> {
  await named(page, "Run all").click();
  const status = await ending(page);
  assert.equal(
    status,
    "Finished",
    `${page.url()}: ${status}\n${await page.locator(".output .problem").allInnerTexts()}`,
  );
}

/** Replaces a cell's text, and leaves the cursor in it. */
export async function write(cell: Locator, source: string): Promise<void> {
  await cell.getByRole("textbox").focus();
  await cell.page().keyboard.press("ControlOrMeta+a");
  await cell.page().keyboard.insertText(source);
}

/** Writes a cell and runs it by the keyboard. Gives the status and what the cell shows. */
export async function run(cell: Locator, source: string): Promise<[status: string, shown: string]> {
  await write(cell, source);
  await cell.page().keyboard.press("Shift+Enter");
  return [await ending(cell.page()), (await cell.locator(".output").allInnerTexts()).join("\n")];
}

export async function downloadNotebook(
  page: Page,
): Promise<{ name: string; json: string; notebook: Notebook }> {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    named(page, "Download notebook").click(),
  ]);
  const name = download.suggestedFilename(), json = readFileSync(await download.path(), "utf8");
  return { name, json, notebook: parseNotebook(json, name) };
}

/** The numbers that a cell printed, tabled or plotted. */
function numbersOf({ outputs }: CodeCell): number[] {
  const texts = outputs.map((output) => {
    if (!("data" in output)) return "text" in output ? output.text : "";
    const figure = output.data[PLOTLY_TYPE] as FigureSpec | undefined;
    return figure ? JSON.stringify(figure.data) : output.data["text/plain"];
  });
  return Array.from(texts.join("\n").matchAll(/-?\d+(\.\d+)?(e[-+]?\d+)?/g), ([number]) => +number);
}

/** The cells whose numbers differ between two runs of a notebook, and how many numbers agree. */
export function compareNumbers(
  live: Notebook,
  saved: Notebook,
): { differing: CodeCell[]; agreeing: number } {
  const cells = new Map(codeCells(live).map(({ cell }) => [cell.id, cell]));
  const differing: CodeCell[] = [];
  let agreeing = 0;
  for (const { cell } of codeCells(saved).filter(({ cell }) => cell.outputs.length)) {
    const [ours, theirs] = [cells.get(cell.id)!, cell].map(numbersOf);
    const close = (x: number, i: number) =>
      Math.abs(x - ours[i]) <= 1e-5 * Math.max(1, Math.abs(x));
    if (ours.length === theirs.length && theirs.every(close)) agreeing += ours.length;
    else differing.push(cell);
  }
  return { differing, agreeing };
}
