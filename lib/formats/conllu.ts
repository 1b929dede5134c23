/** CoNLL-U: ten columns, with entity tags in one of them or under a key of the last (MISC). */
import { UserError } from "../base/errors.ts";
import { quoted } from "../base/text.ts";
import { cellsAtTabs } from "./columns/cells.ts";
import type { CellRow } from "./columns/column_kinds.ts";
import { newDocumentId, SentenceBuilder } from "./columns/table.ts";
import { isTag, TagReader } from "./columns/tags.ts";
import { byLine, type FileContext, type Reader } from "./file.ts";

const COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split(" ");
/** Whatever these hold is a tag. */
const ENTITY_KEYS = /^((\w+:)?ner?|name|named_?entity|ner?_?(tag|label))$/i;
/** These hold words, which may look like tags: `B-cell`. */
const WORD_KEYS = /lemma|form|translit|gloss|seg|orig|norm/i;

/** The number of a column, from 1, or a key of MISC. */
type Place = number | string;

export function conlluReader(file: FileContext): Reader {
  const { columns, onLayer } = file.options;
  const sentences = new SentenceBuilder(file);
  const tagReader = new TagReader(file);
  let names = COLUMNS;
  let words: CellRow[] = [];
  /** Where the tags are, once a sentence has shown it. */
  let tagPlace: Place | undefined;

  const given = (role: "token" | "tag") => {
    const name = columns?.[role];
    return typeof name === "string" && names.indexOf(name.toUpperCase()) + 1 || name;
  };
  const nameOf = (place: Place) => typeof place === "string" ? place : names[place - 1] ?? "MISC";

  function valuesOf({ cells }: CellRow): Map<Place, string> {
    const values = new Map<Place, string>(cells.map((cell, c) => [c + 1, cell]));
    const misc = names.indexOf("MISC") + 1;
    // A tag may stand in MISC with no key. It then counts as that column's value.
    values.delete(misc);
    for (const attribute of cells[misc - 1]?.split("|") ?? []) {
      const [, key, value] = /^(?:([^=]+)=)?(.*)$/s.exec(attribute)!;
      values.set(key ?? misc, value);
    }
    return values;
  }

  function valueAt(word: CellRow, place?: Place): string | undefined {
    if (place === undefined) return;
    const isColumn = typeof place === "number" && names[place - 1] !== "MISC";
    return isColumn ? word.cells[place - 1] : valuesOf(word).get(place);
  }

  const tokenOf = (word: CellRow) =>
    valueAt(word, given("token") ?? names.indexOf("FORM") + 1) ??
      file.refuse("the word's form is missing", word.line);

  function holdsTags(place: Place, value: string): boolean {
    const name = nameOf(place);
    if (ENTITY_KEYS.test(name)) return !/^[_*]$/.test(value);
    return isTag(value) && !WORD_KEYS.test(name) && (value !== "O" || name === "MISC");
  }

  function findTagPlace(word: CellRow): void {
    for (const [place, value] of valuesOf(word)) {
      if (place === tagPlace || !holdsTags(place, value)) continue;
      if (tagPlace !== undefined && value !== "O") {
        const readings = [tagPlace, place].map((p) =>
          `${quoted(`${tokenOf(word)} ${valueAt(word, p) ?? "O"}`)} with --columns tag=${p}`
        );
        file.refuse(`two places hold tags; read ${readings.join(", or ")}`, word.line);
      }
      tagPlace ??= place;
    }
  }

  function tellLayers(word: CellRow): void {
    for (const [column, value] of valuesOf(word)) {
      const name = nameOf(column);
      const isOutside = value === "O" && !WORD_KEYS.test(name);
      if (isOutside || holdsTags(column, value)) onLayer!({ column, name });
    }
  }

  function endSentence(): void {
    const stated = given("tag");
    if (onLayer) words.forEach(tellLayers);
    if (stated === undefined && file.tagged) words.forEach(findTagPlace);
    else if (words.some((word) => valueAt(word, stated) !== undefined)) tagPlace = stated;
    const written = words.map((word) => valueAt(word, tagPlace) ?? "");
    // CoNLL-U Plus writes * for nothing, but between brackets it carries an entity on.
    const nothing = written.some((tag) => tag.startsWith("(")) ? /^_?$/ : /^[_*]?$/;
    words.forEach((word, w) => {
      file.line = word.line;
      const tag = file.tagged ? tagReader.tag(written[w].replace(nothing, "O")) : undefined;
      sentences.add(tokenOf(word), tag);
    });
    words = [];
    sentences.unread = { columns: names.length - 3 }; // All but the word's number, form and tag.
    sentences.endSentence();
  }

  function read(content: string, line: number): void {
    const text = content.trim();
    if (text === "") return endSentence();
    if (/^"?#|^```\w*$/.test(text)) {
      names = /^# global\.columns = (.+)/.exec(text)?.[1].split(/\s+/) ?? names;
      const id = newDocumentId(text);
      if (id === undefined) return;
      endSentence();
      return sentences.startDocument(id);
    }
    const cells = cellsAtTabs(text);
    const id = cells[names.indexOf("ID")] ?? "0";
    // Contractions (`3-4`) are followed by their words, and elided words (`8.1`) are not in the text.
    if (/^\d+[-.]\d+$/.test(id)) return;
    if (cells.length < names.length || !/^\d+$/.test(id)) {
      const expected = `a word's number and ${names.length - 1} more columns`;
      file.refuse(`expected ${expected}, with tabs between them, but found ${quoted(text)}`);
    }
    if (id === "1") endSentence();
    words.push({ cells, line });
  }

  return byLine(file, read, () => {
    if (tagPlace !== undefined) file.choose(`has its tags at --columns tag=${tagPlace}`);
    else if (sentences.ended.tokens > 0 && file.tagged) {
      throw new UserError(
        `Cannot read ${file.name}: no word has a tag such as NER=B-gene in ` +
          `${given("tag") ?? "any column"}; name a key of MISC or a column with --columns tag=NAME`,
      );
    }
  });
}
