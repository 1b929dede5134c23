/** PubTator: `ID|t|title` and `ID|a|abstract`, then a line for each mention and each relation. */
import { quoted, type Refuse, refuser } from "../base/text.ts";
import { extentKey, joinTokens, type Passage } from "../text/passage.ts";
import { textPassage } from "./character_spans.ts";
import type { MarkedDocument } from "./documents.ts";
import type { Losses } from "./losses.ts";
import { MentionFinder } from "./mentions.ts";
import type { ReaderOptions } from "./options.ts";
import { byLine, type PassageReader } from "./readers.ts";
import { fits, type StatedSpan } from "./stated_spans.ts";

interface Article {
  readonly id: string;
  readonly line: number;
  readonly sections: string[];
  readonly spans: StatedSpan[];
  readonly relations: string[];
}

/** Offsets count as if one character stood between the title and the abstract. */
function passageOf(
  { id, line, sections, spans, relations }: Article,
  finder: MentionFinder,
): Passage {
  const { source, options } = finder;
  const trimmed = sections.map((section) => section.trimEnd());
  // An editor may have left spaces at the lines' ends, which the offsets do not count.
  if (
    !fits(sections.join(" "), spans, options.offsets) &&
    fits(trimmed.join(" "), spans, options.offsets)
  ) {
    sections = trimmed;
  }
  const present = sections.filter((section, s) => s === 0 || section);
  const { text, extents: parts } = joinTokens(present);
  const mentions = options.tags === false ? undefined : finder.find(text, spans);
  const mentionIds = new Map(mentions?.flatMap((m) => m.id ? [[extentKey(m), m.id]] : []));
  return {
    ...textPassage(text, mentions, { source, line }, parts),
    id,
    fields: { id },
    titleEnd: parts[0].end,
    carried: { format: "pubtator", mentionIds, lines: mentions && relations },
  };
}

export function pubtatorReader(source: string, options: ReaderOptions = {}): PassageReader {
  const finder = new MentionFinder(source, options);
  let article: Article | undefined;
  options.notes?.choose(source, "is read as PubTator");

  function finish(passages: Passage[]): void {
    if (article) passages.push(passageOf(article, finder));
    article = undefined;
  }

  function push(content: string, line: number, passages: Passage[]): void {
    const refuse: Refuse = refuser(source, line);
    content = content.replace(/^\uFEFF/, "");
    if (/^\s*$|^```\w*$/.test(content)) return;
    const [, textId, kind, section] = /^([^|\t]+)\|(\w+)\|(.*)$/s.exec(content) ?? [];
    if (textId) {
      if (kind === "t" || textId !== article?.id) finish(passages);
      article ??= { id: textId, line, sections: [], spans: [], relations: [] };
      article.sections.push(section);
      return;
    }
    const [id, start, end, text, type, ...concept] = content.trimEnd().split("\t");
    if (end === undefined) {
      refuse(
        `expected ID|t|title, ID|a|abstract, or a mention with tabs between its fields, but found ${
          quoted(content)
        }`,
      );
    }
    if (id !== article?.id) {
      refuse(`this line is about ${quoted(id)}, but does not follow that text`);
    }
    if (!/^\s*-?\d/.test(start)) {
      article.relations.push(content);
      return;
    }
    if (!type || !/^\d+ \d+$/.test(`${start.trim()} ${end.trim()}`)) {
      refuse("a mention needs an id, a start, an end, its text and a type, with tabs between them");
    }
    const fragments = [{ start: +start, end: +end }];
    article.spans.push({ fragments, type, text, id: concept.join("\t"), line });
  }

  function end(passages: Passage[]): void {
    finish(passages);
    finder.end();
  }

  return byLine(source, { push, end });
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
