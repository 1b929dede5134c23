/** PubTator: `ID|t|title` and `ID|a|abstract`, then a line for each mention and each relation. */
import { quoted } from "../base/text.ts";
import { joinTokens } from "../text/passage.ts";
import { idsOf, textPassage } from "./character_spans.ts";
import type { MarkedDocument } from "./documents.ts";
import { byLine, type FileContext, type Reader } from "./file.ts";
import type { Losses } from "./losses.ts";
import { MentionFinder } from "./mentions.ts";
import { fits, type StatedSpan } from "./stated_spans.ts";

interface Article {
  readonly id: string;
  readonly line: number;
  readonly sections: string[];
  readonly spans: StatedSpan[];
  readonly relations: string[];
}

function addArticle({ id, line, sections, spans, relations }: Article, finder: MentionFinder) {
  const { file } = finder;
  file.line = line;
  // Offsets count as if one character stood between the title and the abstract. An editor may have
  // left spaces at the lines' ends, which they do not count.
  const trimmed = sections.map((section) => section.trimEnd());
  const fit = (texts: string[]) => fits(texts.join(" "), spans, file.options.offsets);
  const counted = !fit(sections) && fit(trimmed) ? trimmed : sections;
  const { text, extents: parts } = joinTokens(counted.filter((section, s) => s === 0 || section));
  const mentions = file.tagged ? finder.find(text, spans) : [];
  file.add({
    ...textPassage(file, text, mentions, parts),
    id,
    fields: { id },
    titleEnd: parts[0].end,
    carried: {
      format: "pubtator",
      mentionIds: idsOf(mentions),
      lines: file.tagged ? relations : [],
    },
  });
}

export function pubtatorReader(file: FileContext): Reader {
  const finder = new MentionFinder(file);
  let article: Article | undefined;
  file.choose("is read as PubTator");

  function read(written: string, line: number): void {
    const content = written.replace(/^\uFEFF/, "");
    if (/^\s*$|^```\w*$/.test(content)) return;
    const [, textId, kind, section] = /^([^|\t]+)\|(\w+)\|(.*)$/s.exec(content) ?? [];
    if (textId) {
      if (kind === "t" || textId !== article?.id) {
        if (article) addArticle(article, finder);
        article = { id: textId, line, sections: [], spans: [], relations: [] };
      }
      return void article.sections.push(section);
    }
    const [id, start, end, text, type, ...concept] = content.trimEnd().split("\t");
    if (end === undefined) {
      const expected = "ID|t|title, ID|a|abstract, or a mention with tabs between its fields";
      file.refuse(`expected ${expected}, but found ${quoted(content)}`);
    }
    if (id !== article?.id) {
      file.refuse(`this line is about ${quoted(id)}, but does not follow that text`);
    }
    if (!/^\s*-?\d/.test(start)) return void article.relations.push(content);
    if (!type || !/^\d+ \d+$/.test(`${start.trim()} ${end.trim()}`)) {
      file.refuse(
        "a mention needs an id, a start, an end, its text and a type, with tabs between them",
      );
    }
    const fragments = [{ start: +start, end: +end }];
    article.spans.push({ fragments, type, text, id: concept.join("\t"), line });
  }

  return byLine(file, read, () => {
    if (article) addArticle(article, finder);
    finder.end();
  });
}

export function formatPubtator(document: MarkedDocument, losses: Losses): string {
  // A space for each break, so that no offset moves.
  const oneLine = (text: string) => text.replace(/[\t\n\r\v\f\u0085\u2028\u2029]/g, " ");
  const { titleEnd, entities } = document;
  const text = oneLine(document.text);
  const id = oneLine(document.id).replaceAll("|", "_");
  // The title ends its line, so a break there is kept.
  const flattened = [document.text.slice(0, titleEnd), document.text.slice(titleEnd + 1).trimEnd()]
    .some((section) => section !== oneLine(section));
  if (flattened) losses.count("documents whose line breaks or tabs are written as spaces");
  if (id !== document.id) losses.count("document ids changed to fit PubTator's lines");
  const carried = document.carried?.format === "pubtator" ? document.carried : undefined;
  const mentions = entities.map(({ start, end, text, type, key }) =>
    [id, start, end, oneLine(text), type, carried?.mentionIds?.get(key) ?? "-"].join("\t")
  );
  const sections = [`${id}|t|${text.slice(0, titleEnd)}`, `${id}|a|${text.slice(titleEnd + 1)}`];
  return `${[...sections, ...mentions, ...carried?.lines ?? []].join("\n")}\n\n`;
}
