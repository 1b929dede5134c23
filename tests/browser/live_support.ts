/** A served site, and what a student does on a lesson's page. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { filesOf, serve } from "../../lib/tools/live/serve.ts";
import {
  type CodeCell,
  codeCells,
  type Notebook,
  parseNotebook,
} from "../../lib/tools/notebooks/notebook.ts";
import { type FigureSpec, PLOTLY_TYPE } from "../../lib/lessons/figures/figure.ts";
import { lessonPaths } from "../../lib/tools/notebooks/course.ts";

const SUB_PATH = "/a class/2027";

export interface Served {
  url: string;
  /** Every path that was asked for, from the site's root. */
  asked: string[];
  /** Paths that get other contents, or with null a 404. */
  replaced: Map<string, string | null>;
  /** The paths for which the connection drops. */
  isDown?: RegExp;
}

/** What a step is given. */
export interface Scene {
  page: Page;
  site: Served;
  /** The site's folder, and one for scratch. */
  out: string;
  folder: string;
  hasJnlpba: boolean;
  /** As `openBrowser` gives them. A step takes out those that it expects. */
  problems: string[];
}

/** A small window, which leaves less to lay out and paint. */
export const WINDOW = { width: 800, height: 500 };

export const IMPORT = 'import * as ner from "partial-ner/course";\n';

/** site_test.ts draws the saved figures, which would be most of the cost of every visit here. */
const withoutFigures = (html: string) =>
  html.replace(/<figure class="plot.*?<\/figure>|<script[^>]*plotly[^>]*><\/script>/gs, "");

/** Under a sub-path, with nothing outside it. */
export async function serveSite(stack: AsyncDisposableStack, out: string): Promise<Served> {
  const files = filesOf(out), prefix = encodeURI(SUB_PATH), asked: string[] = [];
  const replaced: Served["replaced"] = new Map();
  const server = stack.use(
    await serve((request, response) => {
      if (!request.url!.startsWith(`${prefix}/`)) return response.writeHead(404).end();
      request.url = request.url!.slice(prefix.length);
      asked.push(request.url.slice(1));
      const path = request.url.slice(1), isLesson = /^notebooks\/\d.*\.html$/.test(path);
      if (site.isDown?.test(path)) return request.socket.destroy();
      const other = isLesson
        ? withoutFigures(readFileSync(join(out, path), "utf8"))
        : replaced.get(path);
      if (other === undefined) files(request, response);
      else {response.writeHead(other === null ? 404 : 200, { "content-type": "text/html" }).end(
          other,
        );}
    }),
  );
  const site: Served = { url: `${server.url}${prefix.slice(1)}/`, asked, replaced };
  return site;
}

export const lessonPath = (n: number): string =>
  lessonPaths().find((path) => parseInt(basename(path)) === n)!;

/** By CSS, since finding roles among thousands of elements of maths takes seconds. */
export const named = (page: Page | Locator, name: string): Locator =>
  page.locator(`button:not([aria-label]):text-is("${name}"), button[aria-label="${name}"]`);

export async function openLesson(page: Page, { url }: Served, path: string): Promise<void> {
  await page.goto(`${url}notebooks/${basename(path, ".ipynb")}.html`, { waitUntil: "commit" });
  await named(page, "Run all").waitFor();
}

/** The status that running ends with. */
export async function ending(page: Page): Promise<string> {
  const status = page.locator('[role="status"]').filter({ hasText: /^(Finished|Stopped: )/ });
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
  // As a paste would. Firefox's driver can only press keys, and the editor would close each bracket.
  await cell.locator(".cm-content").evaluate((content, insert) => {
    const { view } = Reflect.get(content, "cmTile").root;
    const changes = { from: 0, to: view.state.doc.length, insert };
    view.dispatch({ changes, selection: { anchor: insert.length } });
    view.focus();
  }, source);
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

/** How long a study says that it will take, which depends on the machine. */
const FORECAST = /Expect .* of training.*/g;

/** The numbers that a cell printed, tabled or plotted. */
function numbersOf({ outputs }: CodeCell): number[] {
  const texts = outputs.map((output) => {
    if (!("data" in output)) return "text" in output ? output.text : "";
    const figure = output.data[PLOTLY_TYPE] as FigureSpec | undefined;
    return figure ? JSON.stringify(figure.data) : output.data["text/plain"];
  });
  return Array.from(
    texts.join("\n").replace(FORECAST, "").matchAll(/-?\d+(\.\d+)?(e[-+]?\d+)?/g),
    ([number]) => +number,
  );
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

/** Presses the button, and gives what the page says in the end. */
export async function getJnlpba(page: Page): Promise<string> {
  await page.locator(".live-files summary").click();
  await named(page, "Get JNLPBA").click();
  return await page.locator(".live-tools").getByText(/JNLPBA is here|Cannot get/).innerText();
}

/** Drops files on the first editor, where they must not become its text. */
export async function drop(page: Page, files: Record<string, string | Uint8Array>): Promise<void> {
  const encoded = Object.entries(files).map((
    [name, contents],
  ) => [name, Buffer.from(contents).toString("base64")]);
  await page.evaluate(`{
    const dataTransfer = new DataTransfer();
    for (const [name, text] of ${JSON.stringify(encoded)}) {
      dataTransfer.items.add(new File([Uint8Array.fromBase64(text)], name));
    }
    document.querySelector(".cm-content")
      .dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }`);
}

/** A cell of the student's own, straight after the imports. */
export async function addCell(page: Page): Promise<Locator> {
  await page.locator(".cell").first().evaluate((cell) =>
    cell.querySelector("details")?.setAttribute("open", "")
  );
  await named(page, "Add a cell after cell 1").click();
  return page.locator(".cell").nth(1);
}
