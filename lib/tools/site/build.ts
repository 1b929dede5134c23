/**
 * The saved course as static HTML. The site has the repository's folders, so that a relative link
 * needs only a new ending; whatever a page links to in the repository is exported too.
 */
import { existsSync, statSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { unescape } from "node:querystring";
import { fileURLToPath } from "node:url";
import { filesIn, projectPath, readBytes, writeAtomically } from "../../base/files.ts";
import { bundleForBrowser } from "../live/bundle.ts";
import { readNotebook } from "../notebooks/notebook.ts";
import { frontPage } from "./front/page.ts";
import { layOut, layOutSlides, type ManualPart } from "./layout.ts";
import { escapeHtml, renderCode, renderMarkdown, renderNotebook } from "./render.ts";
import type { Section } from "./search.ts";
import { sectionsOf } from "./sections.ts";
import { readLectures, renderLecture } from "./slides.ts";
import { lessonPaths, solutionPaths } from "../notebooks/course.ts";
import { isInside, relativePath } from "../paths.ts";
import { anchor, definePage, href, type Page } from "./page_model.ts";

/** A link with a scheme or a host. */
const EXTERNAL = /^([a-z][\w+.-]*:|\/\/)/i;

const isFolder = (file: string) => existsSync(file) && statSync(file).isDirectory();

const located = (specifier: string) => fileURLToPath(import.meta.resolve(specifier));

async function writeAssets(out: string, sections: Section[]): Promise<void> {
  await bundleForBrowser(
    {
      site: located("./page/main.ts"),
      search: located("./page/search.ts"),
      slides: located("./page/slides.ts"),
    },
    join(out, "assets"),
    new Map([[
      located("./page/sections.ts"),
      `export const SECTIONS = ${JSON.stringify(sections)}`,
    ]]),
    "iife",
  );
  const katex = located("katex/dist/katex.min.css");
  const fonts = filesIn(join(dirname(katex), "fonts"), /\.woff2$/);
  const files = [
    katex,
    ...filesIn(located("./"), /\.css$/),
    ...["plotly.js-dist-min", "reveal.js/reveal.css"].map(located),
  ];
  for (const [folder, sources] of [["assets", files], ["assets/fonts", fonts]] as const) {
    for (const file of sources) {
      await writeAtomically(join(out, folder, basename(file)), await readBytes(file));
    }
  }
}

/** A file's HTML, or nothing if it is to be copied as it is. */
async function render(file: string, name: string): Promise<string | undefined> {
  const text = async () => new TextDecoder().decode(await readBytes(file));
  const heading = `<h1><code>${escapeHtml(name)}</code></h1>`;
  if (isFolder(file)) {
    const items = filesIn(file, /\.(ts|md|ipynb)$/).map((entry) => basename(entry)).map((entry) =>
      `<li><a href="${encodeURIComponent(entry)}">${escapeHtml(entry)}</a></li>`
    );
    return `${heading}<ul class="links">${items.join("")}</ul>`;
  }
  if (extname(file) === ".ipynb") return renderNotebook(await readNotebook(file));
  if (extname(file) === ".md") return renderMarkdown(await text());
  if (extname(file) === ".ts") return heading + renderCode(await text());
}

/**
 * The manual, grouped and ordered as in the README's table, where a row's first cell may start a new
 * part. Pages that the table lacks, such as the README itself, open the first part.
 */
function inParts(manual: readonly Page[]): ManualPart[] {
  const readme = manual.find(({ path }) => path === "README.html");
  const parts: ManualPart[] = [];
  for (const row of readme?.body.querySelectorAll("tbody tr") ?? []) {
    const heading = escapeHtml(row.querySelector("td")!.text.trim());
    if (heading) parts.push({ heading, pages: [] });
    const link = row.querySelector("a")?.getAttribute("href")?.replace(/\.md$/, ".html");
    parts.at(-1)?.pages.push(...manual.filter(({ path }) => path === link));
  }
  const unlisted = manual.filter((page) => !parts.some(({ pages }) => pages.includes(page)));
  const [first = { heading: "Manual", pages: [] }, ...rest] = parts;
  return [{ ...first, pages: [...unlisted, ...first.pages] }, ...rest];
}

/** Writes the site, and gives a line for each link that leads nowhere and each page of bad maths. */
export async function buildSite(out: string, root: string = projectPath()): Promise<string[]> {
  /** By path from `root`: each file's page, or the path again if it was copied as it is. */
  const exported = new Map<string, Page | string>();
  const broken: string[] = [];
  const add = async (file: string): Promise<Page | string> => {
    const name = relativePath(root, file);
    if (exported.has(name)) return exported.get(name)!;
    const html = await render(file, name);
    if (html === undefined) await writeAtomically(join(out, name), await readBytes(file));
    const stem = isFolder(file) ? `${name || "."}/files` : name.replace(/\.(md|ipynb)$/, "");
    exported.set(name, html === undefined ? name : definePage(`${stem}.html`, html));
    return exported.get(name)!;
  };
  const pages = async (files: string[]) => await Array.fromAsync(files, add) as Page[];
  // A lecture goes by the name of a file beside the lessons, since its links are theirs.
  const lectures = (await readLectures(root)).map((lecture, i) => {
    const page = definePage(`notebooks/lecture-${i + 1}.html`, renderLecture(lecture));
    exported.set(page.path, page);
    return page;
  });
  const manual = await pages([
    ...filesIn(root, /^README\.md$/),
    ...filesIn(join(root, "docs"), /\.md$/),
  ]);
  const contents = {
    lessons: await pages(lessonPaths(root)),
    lectures,
    solutions: await pages(solutionPaths(root).filter((path) => path.endsWith(".ipynb"))),
    manual: inParts(manual),
  };
  const listed = [...contents.lessons, ...lectures, ...contents.solutions, ...manual];
  for (const solution of contents.solutions) {
    solution.origin = contents.lessons.find(({ path }) =>
      basename(path) === basename(solution.path)
    );
  }

  /** Exports what a link in the file `name` leads to, and gives its address from `page`. */
  const follow = async (link: string, name: string, page: Page): Promise<string | undefined> => {
    const source = join(root, name);
    const [path, fragment = ""] = unescape(link).split("#");
    const file = path ? resolve(isFolder(source) ? source : dirname(source), path) : source;
    if (!isInside(root, file) || !existsSync(file)) return;
    const target = await add(file);
    const id = anchor(fragment);
    if (typeof target === "string") return href(page.path, target);
    if (!listed.includes(target) && target !== page) target.origin ??= page;
    // Source files have no anchors for their lines.
    if (!id || /^l\d+(-l\d+)?$/.test(id)) return href(page.path, target.path);
    if (target.body.getElementById(id)) return `${href(page.path, target.path)}#${id}`;
  };

  // A Map's iterator also reaches the entries that following links adds.
  for (const [name, page] of exported) {
    if (typeof page === "string") continue;
    for (const element of page.body.querySelectorAll("a[href], img[src]")) {
      const attribute = element.tagName === "A" ? "href" : "src";
      const link = element.getAttribute(attribute)!;
      if (EXTERNAL.test(link)) continue;
      const target = await follow(link, name, page);
      if (target !== undefined) {
        element.setAttribute(attribute, target);
        continue;
      }
      // What leads nowhere, as a handout's links to absent lessons do, is left as plain text.
      element.removeAttribute(attribute);
      broken.push(`${name}: nothing at ${link}`);
    }
    if (page.body.querySelector(".katex-error")) {
      broken.push(`${name}: has maths that cannot be typeset`);
    }
    await writeAtomically(
      join(out, page.path),
      lectures.includes(page) ? layOutSlides(page) : layOut(page, contents),
    );
  }
  await writeAtomically(join(out, "index.html"), layOut(frontPage(contents), contents));
  // Solutions stay out, or a search would give an exercise away.
  await writeAssets(out, [...contents.lessons, ...manual].flatMap(sectionsOf));
  return broken;
}
