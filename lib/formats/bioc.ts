/** BioC: documents of passages, whose annotations count from the document's start. Its JSON form. */
import { z } from "zod";
import { sum } from "../base/numbers.ts";
import { MAX_LINE_LENGTH } from "../corpus/limits.ts";
import { offsetCursor } from "../text/offsets.ts";
import type { Passage } from "../text/passage.ts";
import { idsOf, type Mention, type TextPart, textPassage } from "./character_spans.ts";
import type { FileContext } from "./file.ts";
import { offset } from "./json_record.ts";
import type { MentionFinder } from "./mentions.ts";
import type { StatedSpan } from "./stated_spans.ts";

const list = <T>(item: z.ZodType<T>) => z.array(item).nullish().transform((items) => items ?? []);
const infons = z.record(z.string(), z.unknown()).nullish();
const Annotation = z.object({
  infons,
  text: z.string().nullish(),
  locations: list(z.object({ offset, length: offset })),
  /** The XML reader adds this. */
  line: z.int().optional(),
});
/** Of the relations, only their number is wanted. */
const marks = { annotations: list(Annotation), relations: list(z.unknown()).catch([]) };
const BiocSentence = z.object({ offset, text: z.string().nullish(), ...marks });
const BiocDocument = z.object({
  id: z.union([z.string(), z.number()]).nullish(),
  passages: z.array(BiocSentence.extend({ infons, sentences: list(BiocSentence) })),
  ...marks,
});

/** A passage or sentence with a text, and the spans in it, counted from its start. */
interface Leaf {
  readonly offset: number;
  readonly text: string;
  /** In the file's unit. */
  readonly length: number;
  readonly isSentence: boolean;
  readonly spans: StatedSpan[];
}

/** Gives an annotation to the leaf that holds it. That should be one of `own`, but may be of `all`. */
function assign(
  { infons, text, locations, line }: z.output<typeof Annotation>,
  own: readonly Leaf[],
  all: readonly Leaf[],
  file: FileContext,
): void {
  const key = file.options.columns?.tag ?? "type";
  const type = infons?.[key] ?? (file.options.shared ? infons?.type : undefined);
  if (typeof type !== "string") {
    file.refuse(`an annotation has no infon "${key}"; name another with --columns tag=KEY`, line);
  }
  if (locations.length === 0) return file.count("annotations with no location left out", { line });
  const first = Math.min(...locations.map(({ offset }) => offset));
  const holdsIt = ({ offset, length }: Leaf) => offset <= first && first < offset + length;
  // Some writers put all of a document's annotations in its last passage.
  const leaf = own.findLast(holdsIt) ?? all.findLast(holdsIt) ??
    own.findLast(({ offset }) => offset <= first);
  if (!leaf) {
    const cause = `the annotation at ${first} lies in no passage`;
    file.refuse(`${cause}; offsets count from the document's start`, line);
  }
  const concept = infons!.identifier ?? infons!.Identifier ?? infons!.MESH ?? infons!.concept_id;
  const id = typeof concept === "string" ? concept : undefined;
  const fragments = locations.map(({ offset, length }) => (
    { start: offset - leaf.offset, end: offset - leaf.offset + length }
  ));
  leaf.spans.push({ fragments, type, text: text || undefined, id, line });
}

/** One text for a document, in which each passage stands at its offset. */
export function biocPassage(value: unknown, finder: MentionFinder): Passage {
  const file: FileContext = finder.file;
  const { data: document, error } = BiocDocument.safeParse(value);
  if (error) {
    const key = error.issues[0].path.join(".");
    file.refuse(`this is not sound BioC: a document's ${key} is missing or wrong`);
  }
  file.choose("is read as BioC");
  const { passages } = document;
  // A passage has either a text or sentences.
  const byPassage = passages.map((passage) =>
    (passage.text || passage.sentences.length === 0 ? [passage] : passage.sentences)
      .map((leaf): Leaf => {
        const text = leaf.text ?? "";
        const length = offsetCursor(text, file.options.offsets)(text.length);
        return { offset: leaf.offset, text, length, isSentence: !passage.text, spans: [] };
      })
  );
  const leaves = byPassage.flat();
  const holders = [
    { holder: document, own: leaves },
    ...passages.flatMap((passage, p) =>
      [passage, ...passage.sentences].map((holder) => ({ holder, own: byPassage[p] }))
    ),
  ];
  for (const { holder, own } of file.tagged ? holders : []) {
    for (const annotation of holder.annotations) assign(annotation, own, leaves, file);
  }

  const parts: TextPart[] = [];
  const mentions: Mention[] = [];
  let text = "";
  let reached = 0;
  for (const leaf of leaves.filter(({ text, spans }) => text || spans.length > 0)) {
    if (leaf.offset > MAX_LINE_LENGTH) {
      file.refuse(`the text has over ${MAX_LINE_LENGTH} characters`);
    }
    // Passages that claim to overlap follow one another.
    const gap = leaf.offset >= reached ? leaf.offset - reached : 1;
    const start = text.length + gap;
    text += " ".repeat(gap) + leaf.text;
    reached += gap + leaf.length;
    parts.push({ start, end: text.length, isSentence: leaf.isSentence });
    for (const mention of finder.find(leaf.text, leaf.spans)) {
      mentions.push({ ...mention, start: start + mention.start, end: start + mention.end });
    }
  }
  const id = `${document.id ?? ""}` || undefined;
  const titled = /title|front/i.test(`${passages[0]?.infons?.type}`) && byPassage[0].length === 1;
  return {
    ...textPassage(file, text, mentions, parts),
    id,
    fields: { id },
    titleEnd: titled ? parts[0]?.end : undefined,
    unread: { relations: sum(holders.map(({ holder }) => holder.relations.length)) },
    carried: { format: "pubtator", mentionIds: idsOf(mentions) },
  };
}
