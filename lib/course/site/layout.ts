/** The frame around every page, and the index. Paths here are from the site's root, with `/`. */
import { posix } from "node:path";
import { OFFERED_FILES } from "../live/jnlpba.ts";
import { escapeHtml } from "./render.ts";

export interface Page {
  path: string;
  /** These three are HTML, and only `body` has links. */
  title: string;
  summary: string;
  body: string;
  sections: { id: string; title: string }[];
}

export interface Contents {
  lessons: Page[];
  lectures: Page[];
  solutions: Page[];
  manual: Page[];
}

const NAME = "partial-ner";

// No script in an output runs, and nothing comes from another site but JNLPBA, on request.
const POLICY = "default-src 'self' file:; img-src 'self' file: data: blob:; " +
  "font-src 'self' file: data:; style-src 'self' file: 'unsafe-inline'; " +
  `connect-src 'self' ${OFFERED_FILES.map(({ url }) => url).join(" ")}`;

/** One spelling for the anchors that JupyterLab and GitHub make of a heading. */
export function anchor(heading: string): string {
  return heading.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "");
}

export function href(from: string, to: string): string {
  const path = posix.relative(posix.dirname(`/${from}`), `/${to}`);
  return path.split("/").map(encodeURIComponent).join("/");
}

const withoutLinks = (html: string) => html.replace(/<\/?a\b[^>]*>/g, "");
const withoutTags = (html: string) => html.replace(/<math.*?<\/math>|<[^>]*>/gs, "");

/** Gives headings their anchors, and takes the title and the summary from the top of the page. */
export function definePage(path: string, html: string): Page {
  const sections: Page["sections"] = [], seen = new Map<string, number>();
  const body = html.replace(/<h([1-6])>(.*?)<\/h\1>/gs, (_, level: string, title: string) => {
    const name = anchor(withoutTags(title).replace(/&\w+;/g, " ")), repeats = seen.get(name) ?? 0;
    seen.set(name, repeats + 1);
    const id = repeats ? `${name}-${repeats}` : name;
    if (level === "2") sections.push({ id, title: withoutLinks(title) });
    return `<h${level} id="${id}">${title}</h${level}>`;
  });
  const first = (tag: string) =>
    withoutLinks(html.match(new RegExp(`<${tag}>(.*?)</${tag}>`, "s"))?.[1] ?? "");
  const title = first("h1") || escapeHtml(posix.basename(path, ".html"));
  return { path, title, summary: first("p"), body, sections };
}

const numberOf = ({ path }: Page): number => Number(posix.basename(path).match(/^\d+/)?.[0] ?? NaN);

/** A lesson's number stands apart from its title, whether or not the title repeats it. */
function label(page: Page): string {
  const n = numberOf(page);
  if (Number.isNaN(n)) return `<span>${page.title}</span>`;
  const title = page.title.replace(new RegExp(`^(Lesson )?0?${n}\\s*[.:·]\\s*`), "");
  return `<span class="number">${n}</span><span>${title}</span>`;
}

export function indexPage({ lessons, lectures, solutions, manual }: Contents): Page {
  const link = (page: Page, inside: string) =>
    `<li><a href="${href("index.html", page.path)}">${inside}</a></li>`;
  const list = (heading: string, pages: Page[]) =>
    pages.length
      ? `<h2>${heading}</h2><ul class="links">${pages.map((p) => link(p, label(p))).join("")}</ul>`
      : "";
  const cards = lessons.map((page) => link(page, `<h3>${label(page)}</h3><p>${page.summary}</p>`));
  const body = `<header class="hero">
<h1>Learning from partial annotation</h1>
<p>How do you train one entity tagger from corpora that each mark only some of the types? These
lessons derive, implement and test the answer of Zhi et al. (2020), and ask with Ning et al. (2019)
when annotating in part is the better use of a budget.</p>
<p class="aside">The outputs are saved from a run, and the figures respond to the pointer. Served by
a web host, or by <code>deno task site --serve</code>, every lesson can also be edited and run here.</p>
</header>
<ol class="cards">${cards.join("")}</ol>
${list("Slides", lectures)}${list("Solutions to the exercises", solutions)}${
    list("Manual", manual)
  }`;
  return { path: "index.html", title: "The course", summary: "", body, sections: [] };
}

/** The start of a document, up to its body. `assets` are styles and scripts besides the usual. */
function head(page: Page, assets: string[]): string {
  const plotly = page.body.includes('<figure class="plot">') ? ["plotly.min.js"] : [];
  const tags = ["katex.min.css", "page.css", "site.js", ...plotly, ...assets].map((name) => {
    const path = href(page.path, `assets/${name}`);
    if (name.endsWith(".css")) return `<link rel="stylesheet" href="${path}">`;
    // site.js sets the theme, which must not flash.
    return `<script${name === "site.js" ? "" : " defer"} src="${path}"></script>`;
  });
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${withoutTags(page.title)} · ${NAME}</title>
<link rel="icon" href="data:,">
${tags.join("\n")}
</head>`;
}

export function layOutSlides(page: Page): string {
  return `${head(page, ["reveal.css", "slides.css", "reveal.js", "slides.js"])}
<body>
<div class="reveal"><div class="slides">
${page.body}
</div></div>
</body>
</html>
`;
}

export function layOut(page: Page, { lessons, solutions, manual }: Contents): string {
  const to = (path: string) => href(page.path, path);
  const sections = page.sections.map(({ id, title }) => `<li><a href="#${id}">${title}</a></li>`);
  const item = (other: Page) =>
    other === page
      ? `<li><a href="#" aria-current="page">${label(page)}</a><ul>${sections.join("")}</ul></li>`
      : `<li><a href="${to(other.path)}">${label(other)}</a></li>`;
  const group = (heading: string, pages: Page[]) =>
    pages.length
      ? `<details${pages === lessons || pages.includes(page) ? " open" : ""}>` +
        `<summary>${heading}</summary><ul>${pages.map(item).join("")}</ul></details>`
      : "";
  const series = [lessons, solutions, manual].find((pages) => pages.includes(page)) ?? [];
  const turn = (rel: string, word: string, step: number) => {
    const other = series[series.indexOf(page) + step];
    if (!other || !series.length) return "";
    return `<a rel="${rel}" href="${to(other.path)}"><small>${word}</small>${other.title}</a>`;
  };
  return `${head(page, ["frame.css"])}
<body>
<nav class="contents" aria-label="Contents">
<header><a href="${to("index.html")}">${NAME}</a>
<button id="theme" aria-label="Switch between light and dark" title="Light or dark"></button></header>
${group("Lessons", lessons)}${group("Solutions", solutions)}${group("Manual", manual)}
</nav>
<main>
${page.body}
<nav class="turn">${turn("prev", "Previous", -1)}${turn("next", "Next", 1)}</nav>
</main>
</body>
</html>
`;
}
