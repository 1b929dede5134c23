/** CoNLL-U: ten columns, with entity tags in one of them or under a key of the last (MISC). */
import { UserError } from "../base/errors.ts";
import { lineError, quoted } from "../base/text.ts";
import type { Passage } from "../text/passage.ts";
import { cellsAtTabs } from "./columns/cells.ts";
import { newDocumentId, SentenceBuilder } from "./columns/table.ts";
import { isTag, TagReader } from "./columns/tags.ts";
import type { ReaderOptions } from "./options.ts";
import { byLine, type PassageReader } from "./readers.ts";

const COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split(" ");
/** Whatever these hold is a tag. */
const ENTITY_KEYS = /^((\w+:)?ner?|name|named_?entity|ner?_?(tag|label))$/i;
/** These hold words, which may look like tags: `B-cell`. */
const WORD_KEYS = /lemma|form|translit|gloss|seg|orig|norm/i;

interface ConlluWord {
  readonly line: number;
  readonly token: string;
  /** By the number of a column, from 1, or by a key of MISC. */
  readonly values: ReadonlyMap<number | string, string>;
}

export function conlluReader(source: string, options: ReaderOptions = {}): PassageReader {
  const sentences = new SentenceBuilder(source);
  const tagReader = new TagReader(source, options);
  let names = COLUMNS;
  let words: ConlluWord[] = [];
  let seen = false;
  /** Where the tags are, once a sentence has shown it. */
  let tagColumn: number | string | undefined;

  const given = (role: "token" | "tag") => {
    const name = options.columns?.[role];
    return typeof name === "string" && names.indexOf(name.toUpperCase()) + 1 || name;
  };

  function readWord(cells: readonly string[], line: number): ConlluWord {
    const values = new Map<number | string, string>(cells.map((cell, c) => [c + 1, cell]));
    const misc = names.indexOf("MISC") + 1;
    // A tag may stand in MISC with no key. It then counts as that column's value.
    values.delete(misc);
    for (const attribute of cells[misc - 1]?.split("|") ?? []) {
      const [, key, value] = /^(?:([^=]+)=)?(.*)$/s.exec(attribute)!;
      values.set(key ?? misc, value);
    }
    const token = values.get(given("token") ?? names.indexOf("FORM") + 1);
    if (token !== undefined) return { line, token, values };
    throw lineError(source, line, "the word's form is missing");
  }

  const nameOf = (where: number | string) =>
    typeof where === "string" ? where : names[where - 1] ?? "MISC";

  function holdsTags(where: number | string, value: string): boolean {
    const name = nameOf(where);
    if (ENTITY_KEYS.test(name)) return !/^[_*]$/.test(value);
    return !WORD_KEYS.test(name) && isTag(value) && (value !== "O" || name === "MISC");
  }

  function findTagColumn({ line, token, values }: ConlluWord): void {
    for (const [where, value] of values) {
      if (where === tagColumn || !holdsTags(where, value)) continue;
      if (tagColumn !== undefined && value !== "O") {
        const readings = [tagColumn, where].map((p) =>
          `${quoted(`${token} ${values.get(p) ?? "O"}`)} with --columns tag=${p}`
        );
        throw lineError(source, line, `two places hold tags; read ${readings.join(", or ")}`);
      }
      tagColumn ??= where;
    }
  }

  function tellLayers({ values }: ConlluWord): void {
    for (const [column, value] of values) {
      if (!holdsTags(column, value) && !(value === "O" && !WORD_KEYS.test(nameOf(column)))) {
        continue;
      }
      options.onLayer?.({ column, name: nameOf(column) });
    }
  }

  function endSentence(passages: Passage[]): void {
    const stated = given("tag");
    const tagged = options.tags !== false;
    if (options.onLayer) words.forEach(tellLayers);
    if (stated === undefined && tagged) words.forEach(findTagColumn);
    else if (words.some(({ values }) => values.has(stated!))) tagColumn = stated;
    // CoNLL-U Plus writes * for nothing, but between brackets it carries an entity on.
    const nothing = words.some(({ values }) => values.get(tagColumn!)?.startsWith("("))
      ? /^_$/
      : /^[_*]$/;
    for (const { line, token, values } of words) {
      const written = values.get(tagColumn!)?.replace(nothing, "") || "O";
      sentences.add(token, tagged ? tagReader.tag(written, line) : undefined, line);
      seen = true;
    }
    words = [];
    sentences.unread = { columns: names.length - 3 }; // All but the word's number, form and tag.
    sentences.endSentence(passages);
  }

  function push(text: string, line: number, passages: Passage[]): void {
    text = text.trim();
    if (text === "") return endSentence(passages);
    if (/^"?#|^```\w*$/.test(text)) {
      names = /^# global\.columns = (.+)/.exec(text)?.[1].split(/\s+/) ?? names;
      const id = newDocumentId(text);
      if (id === undefined) return;
      endSentence(passages);
      return sentences.startDocument(passages, id);
    }
    const cells = cellsAtTabs(text);
    const id = cells[names.indexOf("ID")] ?? "0";
    // Contractions (`3-4`) are followed by their words, and elided words (`8.1`) are not in the text.
    if (/^\d+[-.]\d+$/.test(id)) return;
    if (cells.length < names.length || !/^\d+$/.test(id)) {
      const expected = `a word's number and ${
        names.length - 1
      } more columns, with tabs between them`;
      throw lineError(source, line, `expected ${expected}, but found ${quoted(text)}`);
    }
    if (id === "1") endSentence(passages);
    words.push(readWord(cells, line));
  }

  function end(passages: Passage[]): void {
    endSentence(passages);
    if (tagColumn !== undefined) {
      options.notes?.choose(source, `has its tags at --columns tag=${tagColumn}`);
    } else if (seen && options.tags !== false) {
      throw new UserError(
        `Cannot read ${source}: no word has a tag such as NER=B-gene in ` +
          `${given("tag") ?? "any column"}; name a key of MISC or a column with --columns tag=NAME`,
      );
    }
  }

  return byLine(source, { push, end });
}
