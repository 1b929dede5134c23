/** Reading a user's annotated file or folder into memory, whichever format it is in. */
import type { Scheme } from "../corpus/schemes.ts";
import { type Sentence, sentenceOf } from "../corpus/sentence.ts";
import { lineError } from "../base/text.ts";
import type { Passage, SentenceRows } from "../text/passage.ts";
import type { Tagging } from "./faults.ts";
import { requireSentences } from "./file.ts";
import { Notes } from "./notes.ts";
import { type ReadOptions, UNTYPED } from "./options.ts";
import { renamer } from "./renaming.ts";
import { openSource, type Source, type SourceOptions } from "./source.ts";

export interface AnnotatedFile {
  readonly name: string;
  readonly passages: readonly Passage[];
  /** The sentences of all the passages, with their line numbers. There is at least one. */
  readonly rows: readonly SentenceRows[];
  /** IOB2 for a format without tags, for a dialect, and for a folder whose files differ. */
  readonly scheme: Scheme;
  /** The scheme as the file has it, if it is one that we only read. */
  readonly dialect?: "io" | Tagging["dialect"];
  /** Whether its entities had no type, and have not been given one. */
  readonly untyped?: boolean;
  readonly source: Pick<Source, "files" | "formats" | "taggings">;
}

/**
 * doccano and INCEpTION export every text once for each annotator, whether or not they marked it. A
 * copy has the same text and id. Where copies differ, `repair` keeps the one with the most entities.
 */
function withoutCopies(
  passages: Passage[],
  { name, formats }: Source,
  notes: Notes,
  repair = false,
) {
  const marks = ({ sentences }: Passage) => sentences.flatMap(({ spans }) => spans);
  const byText = Map.groupBy(passages, (passage) => {
    const { id = formats.has("webanno") ? "" : undefined, original } = passage;
    // PubTator and BioC have no annotators, and some published corpora list an article twice.
    const isSingle = id === undefined || !original || passage.carried?.format === "pubtator";
    return isSingle ? passage : `${id} ${original.text}`;
  });
  const groups = [...byText.values()];
  const differing = groups.filter(([first, ...copies]) =>
    copies.some((copy) => JSON.stringify(marks(copy)) !== JSON.stringify(marks(first)))
  );
  if (differing.length === 0) return passages;
  const [first, second] = differing[0].flatMap(({ sentences }) => sentences.slice(0, 1));
  if (!repair) {
    const cause =
      `this text is also on line ${first.lines[0]} of ${first.source ?? name}, and its ` +
      "copies mark different entities, as in an export with a file for each annotator; in doccano, " +
      'turn on "Share annotations across all users" and export again; in INCEpTION, export the ' +
      "curated documents; or keep the copy with the most entities with --repair";
    throw lineError(second.source ?? name, second.lines[0], cause);
  }
  const times = passages.length - groups.length;
  notes.count("copies of a text left out", second.source ?? name, second.lines[0], { times });
  return groups.map((copies) =>
    copies.reduce((best, copy) => marks(copy).length > marks(best).length ? copy : best)
  );
}

/** Reads a whole file or folder, and tells the listeners what it chose, left out and repaired. */
export async function readAnnotated(
  path: string,
  options: SourceOptions = {},
): Promise<AnnotatedFile> {
  const rename = renamer(options.rename);
  const notes = new Notes(options);
  using source = await openSource(path, options);
  const { name, files, formats, taggings } = source;
  const read = (await Array.fromAsync(source.passages(notes))).flat();
  const passages = withoutCopies(read, source, notes, options.repair);
  const rows = passages.flatMap(({ sentences }) => sentences);
  notes.tellAll();
  requireSentences(name, rows.length, notes);
  const [{ scheme, dialect }, ...others] = taggings.values();
  return {
    name,
    passages,
    rows,
    scheme: dialect || others.some((other) => other.scheme !== scheme) ? "iob2" : scheme,
    dialect: notes.spelling === "io" ? "io" : dialect,
    untyped: notes.spelling === "untyped" && rename(UNTYPED) === UNTYPED,
    source: { files, formats, taggings },
  };
}

/**
 * The document of each sentence. Undefined unless there are several, and they group sentences. A
 * record with no document is one by itself.
 */
export function sentenceDocuments({ passages, rows }: AnnotatedFile): string[] | undefined {
  const ids = passages.map(({ id }) => id);
  const distinct = !ids.includes(undefined) && new Set(ids).size === ids.length;
  const documents = passages.flatMap(({ document, id, sentences }, p) =>
    sentences.map(() => document ?? (distinct ? id! : `#${p + 1}`))
  );
  const { size } = new Set(documents);
  return size > 1 && size < rows.length ? documents : undefined;
}

/** A file's sentences as the rest of the library takes them, without their line numbers. */
export function sentencesIn(file: AnnotatedFile): Sentence[] {
  const sentences = file.rows.map(({ tokens, spans }) => sentenceOf(tokens, spans));
  const documents = sentenceDocuments(file);
  return documents
    ? sentences.map((sentence, s) => ({ ...sentence, document: documents[s] }))
    : sentences;
}

/**
 * The sentences and entities of a file or folder, in any format that the commands read. `options`
 * are their flags. The spans returned count tokens. A fault is a `UserError` that names the file,
 * line and cause.
 */
export async function readSentences(path: string, options: ReadOptions = {}): Promise<Sentence[]> {
  return sentencesIn(await readAnnotated(path, options));
}
