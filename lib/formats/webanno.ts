/** WebAnno TSV 3, which INCEpTION exports: a header of layers, then a row for each token. */
import { quoted } from "../base/text.ts";
import { MAX_LINE_LENGTH } from "../corpus/limits.ts";
import { UNANNOTATED } from "../corpus/sentence.ts";
import type { Extent } from "../text/passage.ts";
import { cutAtMentions, tokenisedPassage } from "./character_spans.ts";
import { cellsAtTabs } from "./columns/cells.ts";
import { byLine, type FileContext, type Reader } from "./file.ts";
import { MentionFinder } from "./mentions.ts";
import type { StatedSpan } from "./stated_spans.ts";

/** A column that could hold types: `NamedEntity.value`, or a layer with no features. */
interface Feature {
  readonly name: string;
  readonly column: number;
}

/** `1-3 9-14`: the sentence, a suffix such as `.1` for a part of a token, and UTF-16 offsets. */
const POSITION = /^(\d+)-\d+(\.\d+)? (\d+)-(\d+)$/;
/** One of a cell's stacked values. The rows of a longer entity share an id, as in `PER[1]`. */
const VALUE = /((?:\\.|[^\\|[])+)(?:\[(\d+)\])?/g;

const unescaped = (value: string) => value.replace(/\\([\\[\]|_;*]|->)/g, "$1");

const newDocument = (line: number) => ({
  line,
  features: [] as Feature[],
  width: 3,
  /** With the columns of relations and chains, which follow those of spans. */
  rowWidth: 3,
  /** The tokens, with as much white space between them as their offsets leave. */
  text: "",
  sentences: [] as Extent[][],
  /** Of each sentence, the parts of tokens that have rows of their own. */
  parts: [] as Extent[][],
  spans: new Map<string, StatedSpan>(),
  /** The latest token's sentence and offsets, as the file gives them. */
  last: { sentence: "", start: 0, end: 0 },
});

export function webannoReader(file: FileContext): Reader {
  const given = file.options.columns?.tag;
  const finder = new MentionFinder(file);
  let document = newDocument(1);
  let chosen: Feature | undefined;

  function declareLayer(layer: string, features: string[]): void {
    const short = layer.split(".").at(-1)!;
    const first = document.width;
    document.width += features.length || 1;
    // Of the built-in layers, such as parts of speech and lemmas, only one holds entities.
    if (/\.dkpro\./.test(layer) && short !== "NamedEntity" && !given) return;
    (features.length > 0 ? features : [""]).forEach((feature, f) => {
      // A slot's role and target point to other spans, and an identifier to a knowledge base.
      if (/^(ROLE_|identifier$)|\./.test(feature)) return;
      document.features.push({ name: feature ? `${short}.${feature}` : short, column: first + f });
    });
  }

  /** An export leaves out the layers that a document does not use, so there may be none. */
  function chooseFeature(): Feature | undefined {
    const { features, line } = document;
    const named = features.filter(({ name, column }) =>
      [column + 1, name, ...name.split(".")].includes(given ?? "NamedEntity.value")
    );
    const [feature, other] = named.length > 0 || given !== undefined ? named : features;
    if (other) {
      const flags = features.map(({ name }) => `--columns tag=${name}`).join(" or ");
      file.refuse(`several features may hold the types; choose with ${flags}`, line);
    }
    if (feature) file.choose(`has its types at --columns tag=${feature.name}`);
    else file.count(`documents with no layer ${given ?? "of entities"}`, { line });
    return feature;
  }

  function mark(cell: string, { start, end }: Extent): void {
    const { spans } = document;
    for (const [, value, id = `row ${spans.size}`] of cell === "_" ? [] : cell.matchAll(VALUE)) {
      const [layer, feature] = chosen!.name.split(".");
      const earlier = spans.get(id);
      const type = value !== "*" ? unescaped(value) : feature ? UNANNOTATED : layer;
      if (value === "*" && feature && !earlier) file.count('spans with no type, read as "?"');
      // Each row of a longer entity adds to its extent.
      const [known = { start, end }] = earlier?.fragments ?? [];
      const fragments = [{ start: Math.min(known.start, start), end: Math.max(known.end, end) }];
      spans.set(id, { line: file.line, ...earlier, type, fragments, exact: true });
    }
  }

  function readRow(cells: readonly string[]): void {
    const { sentences, parts, last } = document;
    const [, sentence, isPart, from, to] = POSITION.exec(`${cells[0]} ${cells[1]}`) ?? [];
    if (!sentence || cells.length < document.width || isPart && sentences.length === 0) {
      const expected = `a row such as "1-1\\t0-3\\tAna" with at least ${document.width} columns`;
      file.refuse(`expected ${expected}, but found ${quoted(cells.join("\t"))}`);
    }
    if (+to > MAX_LINE_LENGTH || +from > +to) {
      file.refuse(`the offsets ${cells[1]} are out of range`);
    }
    if (sentences.length === 0) chosen = file.tagged ? chooseFeature() : undefined;
    document.rowWidth = cells.length;
    let extent;
    if (isPart) {
      const shift = sentences.at(-1)!.at(-1)!.start - last.start;
      extent = { start: +from + shift, end: +to + shift };
      parts.at(-1)!.push(extent);
    } else {
      if (+from < last.start) file.refuse("this token starts before the one above it");
      const opens = sentence !== last.sentence;
      const gap = Math.max(0, +from - last.end);
      document.text += (opens ? "\n" : " ").repeat(gap);
      const start = document.text.length;
      document.text += unescaped(cells[2]);
      extent = { start, end: document.text.length };
      if (opens) {
        sentences.push([]);
        parts.push([]);
      }
      sentences.at(-1)!.push(extent);
      document.last = { sentence, start: +from, end: +to };
    }
    if (chosen) mark(cells[chosen.column], extent);
  }

  function finish(): void {
    const { line, text, sentences, parts, spans } = document;
    if (sentences.length === 0) return;
    file.line = line;
    // The parts cut their tokens with or without tags, so that predictions line up with the file.
    const cut = sentences.map((tokens, s) => cutAtMentions(tokens, parts[s]));
    const mentions = finder.find(text, [...spans.values()], "utf16");
    const unread = { columns: document.rowWidth - 4 }; // All but the place, offsets, token and type.
    file.add({ ...tokenisedPassage(file, text, mentions, cut), unread });
  }

  function read(content: string, line: number): void {
    const cells = cellsAtTabs(content.trim());
    const [first = "#"] = cells;
    if (first.startsWith("#FORMAT=")) {
      finish();
      document = newDocument(line);
    } else if (first.startsWith("#T_SP=")) {
      const [layer, ...features] = first.slice("#T_SP=".length).split("|").filter(Boolean);
      declareLayer(layer ?? "", features);
    } else if (!/^#|^```/.test(first)) readRow(cells);
  }

  return byLine(file, read, finish);
}
