/** Lectures as reveal.js slides, from the `slideshow` metadata of the lessons' own cells. */
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { PLOTLY_TYPE } from "../../lessons/figures/figure.ts";
import { PROGRESS_TYPE } from "../../lessons/output/progress.ts";
import { type Cell, type Output, readNotebook } from "../notebooks/notebook.ts";
import { parseHtml } from "./page_model.ts";
import { escapeHtml, renderCell, renderMarkdown, renderOutputs } from "./render.ts";

export interface Lecture {
  title: string;
  lessons: { file: string; cells: Cell[] }[];
}

/** Each "Lecture N" section of the teaching guide, with the lessons that its table links to. */
export async function readLectures(root: string): Promise<Lecture[]> {
  const guide = join(root, "docs", "teaching.md");
  const sections = existsSync(guide) ? (await Deno.readTextFile(guide)).split(/^#+ /m) : [];
  return await Array.fromAsync(
    sections.filter((text) => /^Lecture \d/.test(text)),
    async (text) => {
      const links = text.matchAll(/^\|.*\]\(\.\.\/(notebooks\/[^)#]+\.ipynb)/gm);
      const paths = new Set(Array.from(links, ([, link]) => join(root, link)));
      const lessons = await Promise.all(
        [...paths].filter((path) => existsSync(path)).map(async (path) => ({
          file: basename(path),
          cells: (await readNotebook(path)).cells,
        })),
      );
      return { title: text.split("\n")[0].trim(), lessons };
    },
  );
}

const dataOf = (output: Output) => "data" in output ? output.data : {};

/**
 * What the room sees of a cell, and what only the presenter does. The cell's `text` stands in for
 * its prose, which then joins the notes, or goes above its code. A figure's code is left out.
 */
function renderForRoom(cell: Cell): { shown: string; notes: string } {
  const { slide_type, text, notes = "", hide_code } = cell.metadata.slideshow!;
  const own = notes && renderMarkdown(notes), lead = text ? renderMarkdown(text) : "";
  if (slide_type === "notes") return { shown: "", notes: own + (lead || renderCell(cell)) };
  if (cell.cell_type !== "code") {
    const prose = renderCell(cell);
    return lead ? { shown: lead, notes: own + prose } : { shown: prose, notes: own };
  }
  const outputs = cell.outputs.filter((output) => !(PROGRESS_TYPE in dataOf(output)));
  const hidesCode = hide_code ?? outputs.some((output) => PLOTLY_TYPE in dataOf(output));
  const render = hidesCode ? renderOutputs : renderCell;
  return { shown: lead + render({ ...cell, outputs }), notes: own };
}

interface Screen {
  /** What shows at first, and then what each fragment adds. */
  steps: string[];
  notes: string;
  /** A screen without a heading is reminded of the last one. */
  reminder: string;
}

function renderScreen({ steps: [first, ...later], notes, reminder }: Screen): string {
  const header = reminder && `<header>${reminder}</header>`;
  const fragments = later.map((html) => `<div class="fragment">${html}</div>`).join("");
  const aside = notes && `<aside class="notes">${notes}</aside>`;
  return `<section><div class="screen">${header}${first}${fragments}</div>${aside}</section>`;
}

/**
 * A `slide` opens a column of screens, and a `subslide` the next screen in it. JupyterLab writes ""
 * for the type `-`. A cell with no type is for readers only, where nbconvert treats it as `-`.
 */
function renderLesson({ file, cells }: Lecture["lessons"][number]): string {
  const columns: Screen[][] = [];
  let heading = "";
  for (const cell of cells) {
    const type = cell.metadata.slideshow?.slide_type ?? "skip";
    if (!["slide", "subslide", "fragment", "-", "", "notes"].includes(type)) continue;
    const { shown, notes } = renderForRoom(cell);
    const title = parseHtml(shown).querySelector("h1, h2, h3")?.innerHTML;
    const opens = type === "slide" || !columns.length;
    if (opens) columns.push([]);
    if (opens || type === "subslide") {
      columns.at(-1)!.push({ steps: [""], notes: "", reminder: title ? "" : heading });
    }
    const screen = columns.at(-1)!.at(-1)!;
    screen.notes += notes;
    if (type === "notes") continue;
    if (type === "fragment") screen.steps.push("");
    screen.steps[screen.steps.length - 1] += shown;
    heading = title ?? heading;
  }
  if (!columns.length) {
    const link = `<a href="${encodeURI(file)}">${escapeHtml(file)}</a>`;
    const steps = [`<p>No cell of ${link} has a slide type.</p>`];
    columns.push([{ steps, notes: "", reminder: "" }]);
  }
  const deck = parseHtml(
    columns.map((screens) => `<section>${screens.map(renderScreen).join("\n")}</section>`).join(
      "\n",
    ),
  );
  // The heading that such a link names may be on no slide.
  for (const link of deck.querySelectorAll('a[href^="#"]')) {
    link.setAttribute("href", encodeURI(file) + link.getAttribute("href"));
  }
  return deck.toString();
}

/** Relative links in the result start from the lessons' folder. */
export function renderLecture({ title, lessons }: Lecture): string {
  const keys =
    "Space goes on, Esc shows every slide, F fills the screen, and S opens the presenter's window.";
  const cover = `<section><div class="screen cover"><h1>${escapeHtml(title)}</h1>` +
    `<p class="aside">${keys}</p></div></section>`;
  return [cover, ...lessons.map(renderLesson)].join("\n");
}
