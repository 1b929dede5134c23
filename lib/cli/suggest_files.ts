/** The files in which an annotator gets `suggest`'s questions: one sheet for each set of types. */
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Suggestion } from "../active/suggest.ts";
import { attempt } from "../base/files.ts";
import { writeFolder } from "../base/folders.ts";
import type { TypeSet } from "../corpus/sentence.ts";
import { bratSettings, formatUnchecked } from "../formats/brat.ts";
import { UNCHECKED_LINE } from "../formats/columns/table.ts";
import { markedDocument, type MarkedPassage } from "../formats/documents.ts";
import { formatOpenTask, labellingConfig } from "../formats/label_studio.ts";
import { formatConll } from "../formats/write.ts";
import { pathsOf } from "./output_brat.ts";

export const SHEET_FORMATS = ["conll", "label-studio", "brat"] as const;
export type SheetFormat = typeof SHEET_FORMATS[number];

/** The questions that ask for the same types. */
export interface Sheet {
  /** Its files' name, without an extension. */
  readonly name: string;
  /** By each of its types, what the files call that type. */
  readonly labels: ReadonlyMap<string, string>;
  readonly questions: readonly Suggestion[];
}

/** About a screenful in brat. The annotator says of each page that it has been checked. */
const PAGE_SENTENCES = 10;

/** Tools differ on how they count and show a line break, so each becomes a space. */
const BREAKS = /[\t\n\v\f\r\u0085\u2028\u2029]/g;

function passageOf(question: Suggestion, { labels }: Sheet): MarkedPassage {
  const { text, tokens, extents, origin: { file, line, document } } = question;
  return {
    passage: {
      sentences: [{ tokens, spans: [], lines: tokens.map(() => line), source: file }],
      original: { text: text.replace(BREAKS, " "), extents },
      fields: { source: document === undefined ? `line ${line}` : document },
    },
    spans: [question.spans.map((span) => ({ ...span, type: labels.get(span.type)! }))],
  };
}

const BLANK_LINE: MarkedPassage = { passage: { sentences: [] }, spans: [] };

interface SheetWriter {
  /** What the format cannot have in a type's name. A comma would part the types of `FILE=TYPE`. */
  readonly unfit: RegExp;
  /** What follows a sheet's name: in the file that the annotator opens, and in the one to train on. */
  readonly questions: string;
  readonly answers: string;
  /** What to do with the files. */
  readonly instructions: string;
  /** Each file's content, by what follows the sheet's name. */
  files(sheet: Sheet, passages: readonly MarkedPassage[]): Iterable<[string, string]>;
}

export const SHEET_WRITERS: Readonly<Record<SheetFormat, SheetWriter>> = {
  conll: {
    unfit: /,/g,
    questions: ".tsv",
    answers: ".tsv",
    instructions:
      "Correct the tags in each file. A sentence counts as answered once the UNCHECKED line\n" +
      "above it has been deleted.",
    *files({ name }, passages) {
      const rows = passages.map(({ passage, spans }) =>
        `${UNCHECKED_LINE}\n${formatConll(passage, spans, "iob2", name)}`
      );
      yield [".tsv", rows.join("")];
    },
  },
  "label-studio": {
    // In a labelling config, `$name` stands for a task's data.
    unfit: /[,$]/g,
    questions: ".json",
    answers: ".answers.json",
    instructions:
      "Make a Label Studio project for each file, with the .xml beside it as its labelling config.\n" +
      "Export the answers as JSON, under the names below.",
    *files({ name, labels }, passages) {
      const tasks = passages.map((marked, q) =>
        formatOpenTask({ ...markedDocument([marked], q + 1), id: `${name}-${q + 1}` })
      );
      yield [".json", `[\n${tasks.join(",\n")}\n]\n`];
      yield [".xml", labellingConfig(labels)];
    },
  },
  brat: {
    unfit: /[^\w-]|^-/gu,
    questions: "",
    answers: "",
    instructions:
      "Open each folder in brat. A page counts as answered once its UNCHECKED mark, on its last\n" +
      "token, has been deleted.",
    *files({ labels }, passages) {
      for (const [file, content] of bratSettings(labels)) yield [`/${file}`, content];
      const count = Math.ceil(passages.length / PAGE_SENTENCES);
      for (let page = 1; page <= count; page++) {
        const own = passages.slice((page - 1) * PAGE_SENTENCES, page * PAGE_SENTENCES);
        // A blank line ends a sentence for our reader, even one with no stop.
        const document = markedDocument(own.flatMap((marked) => [marked, BLANK_LINE]), page);
        const stem = `/${`${page}`.padStart(`${count}`.length, "0")}`;
        yield [`${stem}.txt`, document.text];
        yield [`${stem}.ann`, formatUnchecked(document)];
      }
    },
  },
};

/** By type, a name that the format can hold, and that is no other type's. */
function labelsOf(types: TypeSet, unfit: RegExp): Map<string, string> {
  const taken = new Set(types);
  return new Map(types.map((type) => {
    const respelt = type.replace(unfit, "_");
    if (respelt === type) return [type, type];
    let label = respelt;
    for (let number = 2; taken.has(label); number++) label = `${respelt}-${number}`;
    taken.add(label);
    return [type, label];
  }));
}

/**
 * Sorts questions into sheets, in the order of the model's `types`. A sheet is named after its type,
 * or is `all`, or else `DNA+RNA` where only those types are still open.
 */
export function sheetsOf(
  questions: readonly Suggestion[],
  types: TypeSet,
  format: SheetFormat,
): Sheet[] {
  const labels = labelsOf(types, SHEET_WRITERS[format].unfit);
  const groups = [...Map.groupBy(questions, (question) => JSON.stringify(question.types)).values()]
    .sort(([a], [b]) =>
      b.types.length - a.types.length || types.indexOf(a.types[0]) - types.indexOf(b.types[0])
    );
  const names = pathsOf(groups.map(([{ types: asked }]) => {
    const name = asked.length > 1 && asked.length === types.length ? "all" : asked.join("+");
    // With no stop in a name, no sheet's file can be taken for another's answers.
    return name.replace(/[^\p{L}\p{M}\p{N}_+-]/gu, "_").slice(0, 60);
  }));
  return groups.map((questions, g) => ({
    name: names[g],
    labels: new Map(questions[0].types.map((type) => [type, labels.get(type)!])),
    questions,
  }));
}

/** People go on to work in the folder, so it must be new or empty, and no later run replaces it. */
export async function writeSheets(sheets: readonly Sheet[], format: SheetFormat, out: string) {
  await writeFolder(out, {}, async (draft) => {
    for (const sheet of sheets) {
      const passages = sheet.questions.map((question) => passageOf(question, sheet));
      for (const [ending, content] of SHEET_WRITERS[format].files(sheet, passages)) {
        const path = join(draft, sheet.name + ending);
        await attempt("write", out, () => {
          mkdirSync(dirname(path), { recursive: true });
          writeFileSync(path, content, { flag: "wx" });
        });
        // A signal is handled only here, where no write is under way that could outlast its clean-up.
        await setImmediate();
      }
    }
  });
}
