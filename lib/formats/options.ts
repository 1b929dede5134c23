/** The options that say how to read a file. */
import type { OffsetUnit } from "../text/offsets.ts";
import type { Notes, ReadListeners } from "./notes.ts";
import type { Renaming } from "./renaming.ts";

export const FORMATS = [
  "text",
  "conll",
  "conllu",
  "csv",
  "jsonl",
  "pubtator",
  "bioc",
  "brat",
  "webanno",
] as const;
export type Format = typeof FORMATS[number];

export const COLUMN_ROLES = ["token", "tag", "sentence", "document"] as const;

/** Each column by its number from 1 or its header's name; in JSON and CoNLL-U's MISC, by its key. */
export type Columns = { readonly [role in typeof COLUMN_ROLES[number]]?: number | string };

/** The type of the entities in a file whose tags are `B`, `I` and `O` alone. */
export const UNTYPED = "entity";

/**
 * How to read a file: the reading flags of every command. None is needed unless a refusal names it.
 */
export interface ReadOptions extends ReadListeners {
  /** Default: found from the file's name and first lines. */
  readonly from?: Format;
  /**
   * Which columns hold what, as in `{ token: 1, tag: "ner" }`. Default: found from the first rows.
   */
  readonly columns?: Columns;
  /** The names of numbered tags, in order from 0, or a file that lists them. */
  readonly labels?: readonly string[] | string;
  /** What character offsets count. Default: code points, unless the file shows otherwise. */
  readonly offsets?: OffsetUnit;
  /** What to do with entities that overlap or are broken up. Default: `refuse`. */
  readonly nested?: "refuse" | "longest";
  /** New names for types, as in `{ GENE: "protein" }`. */
  readonly rename?: Renaming;
  /** Reads ill-formed annotation as best it can, and counts the repairs. */
  readonly repair?: boolean;
}

/** One of the annotations that a file holds side by side, such as gold tags and predicted ones. */
export interface Layer {
  /** What `columns.tag` must be to read it. */
  readonly column: number | string;
  /** The column's name, if the file has a header. */
  readonly name?: string;
}

/** What the reader of one file gets. */
export interface ReaderOptions
  extends Pick<ReadOptions, "columns" | "offsets" | "nested" | "rename" | "repair"> {
  readonly labels?: readonly string[];
  /**
   * False ignores any annotation: sentences have no spans, and tokens or text alone will do.
   * Default: true.
   */
  readonly tags?: boolean;
  /** Whether tags that break their scheme are listed and not refused, as for a tagger's output. */
  readonly keepFaults?: boolean;
  /** Whether each line of plain text is one sentence. */
  readonly lines?: boolean;
  /** Whether plain text comes as one document, exactly as saved, and not a sentence at a time. */
  readonly wholeTexts?: boolean;
  /** The id of a document that is the whole file. */
  readonly id?: string;
  /** Whether the options may be meant for other files. Then a plain file is read as it is. */
  readonly shared?: boolean;
  /**
   * Whether a type will be used. An entity of an unused type is dropped where it overlaps another.
   */
  wanted?(type: string): boolean;
  /** Told of every column or key that holds entities, whichever is read, and before any refusal. */
  onLayer?(layer: Layer): void;
  /** Told of each text that is left out because its annotator chose to skip it. */
  onSkipped?(text: string): void;
  readonly notes?: Notes;
}
