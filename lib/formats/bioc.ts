/** BioC: documents of passages, whose annotations count from the document's start. Its JSON form. */
import { z } from "zod";
import { MAX_LINE_LENGTH } from "../corpus/limits.ts";
import { type Refuse, refuser } from "../base/text.ts";
import { offsetCursor } from "../text/offsets.ts";
import { extentKey, type Passage } from "../text/passage.ts";
import { type TextPart, textPassage } from "./character_spans.ts";
import { type Fields, offset } from "./json_record.ts";
import type { Mention, MentionFinder } from "./mentions.ts";
import type { StatedSpan } from "./stated_spans.ts";

const list = <T>(item: z.ZodType<T>) => z.array(item).nullish().transform((items) => items ?? []);
const infons = z.record(z.string(), z.unknown()).nullish();
const annotations = list(z.object({
  infons,
  text: z.string().nullish(),
  locations: list(z.object({ offset, length: offset })),
  /** The XML reader adds this. */
  line: z.int().optional(),
}));
/** Only their number is wanted. */
const relations = list(z.unknown()).catch([]);
const BiocSentence = z.object({ offset, text: z.string().nullish(), annotations, relations });
const BiocDocumentSchema = z.object({
  id: z.union([z.string(), z.number()]).nullish(),
  passages: z.array(BiocSentence.extend({ infons, sentences: list(BiocSentence) })),
  annotations,
  relations,
});

export type BiocDocument = z.output<typeof BiocDocumentSchema> & { readonly line: number };

export function parseDocument(value: unknown, line: number, refuse: Refuse): BiocDocument {
  const { data, error } = BiocDocumentSchema.safeParse(value);
  if (data) return { ...data, line };
  return refuse(
    `this is not sound BioC: a document's ${error.issues[0].path.join(".")} is missing or wrong`,
  );
}

/** The documents of a collection, or a document by itself. Undefined if the record is not BioC. */
export function biocDocuments(
  record: Fields,
  line: number,
  refuse: Refuse,
): BiocDocument[] | undefined {
  if ("text" in record || "tokens" in record) return;
  const documents = "passages" in record ? [record] : record.documents ?? record.PubTator3;
  if (Array.isArray(documents)) return documents.map((value) => parseDocument(value, line, refuse));
}

/** A passage or sentence with a text, and the spans in it, counted from its start. */
interface Leaf {
  readonly offset: number;
  readonly text: string;
  /** In the file's unit. */
  readonly length: number;
  readonly isSentence: boolean;
  readonly spans: StatedSpan[];
}

/** One text for the document, in which each passage stands at its offset. */
export function biocPassage(document: BiocDocument, finder: MentionFinder): Passage {
  const { source, options } = finder;
  const { line, passages } = document;
  const tagged = options.tags !== false;
  const refuse: Refuse = refuser(source, line);
  options.notes?.choose(source, "is read as BioC");
  const lengthOf = (text: string) => offsetCursor(text, options.offsets)(text.length);
  // A passage has either a text or sentences.
  const leaves = passages.map(({ offset, text, sentences }) =>
    (text || sentences.length === 0 ? [{ offset, text }] : sentences).map((leaf): Leaf => (
      {
        offset: leaf.offset,
        text: leaf.text ?? "",
        length: lengthOf(leaf.text ?? ""),
        isSentence: !text,
        spans: [],
      }
    ))
  );

  const everywhere = leaves.flat();

  function assign(annotations: BiocDocument["annotations"], among: readonly Leaf[]): void {
    for (const { infons, text, locations, line: at = line } of tagged ? annotations : []) {
      const refuseHere: Refuse = refuser(source, at);
      const key = options.columns?.tag ?? "type";
      const type = infons?.[key] ?? (options.shared ? infons?.type : undefined);
      if (typeof type !== "string") {
        refuseHere(`an annotation has no infon "${key}"; name another with --columns tag=KEY`);
      }
      if (locations.length === 0) {
        options.notes?.count("annotations with no location left out", source, at);
        continue;
      }
      const first = Math.min(...locations.map(({ offset }) => offset));
      // Some writers put all of a document's annotations in its last passage.
      const holdsIt = ({ offset, length }: Leaf) => offset <= first && first < offset + length;
      const leaf = among.findLast(holdsIt) ?? everywhere.findLast(holdsIt) ??
        among.findLast(({ offset }) => offset <= first) ??
        refuseHere(
          `the annotation at ${first} lies in no passage; offsets count from the document's start`,
        );
      const concept = infons!.identifier ?? infons!.Identifier ?? infons!.MESH ??
        infons!.concept_id;
      leaf.spans.push({
        fragments: locations.map(({ offset, length }) => (
          { start: offset - leaf.offset, end: offset - leaf.offset + length }
        )),
        type,
        text: text || undefined,
        id: typeof concept === "string" ? concept : undefined,
        line: at,
      });
    }
  }
  assign(document.annotations, everywhere);
  passages.forEach(({ annotations, sentences }, p) => {
    assign([annotations, ...sentences.map((sentence) => sentence.annotations)].flat(), leaves[p]);
  });

  const parts: TextPart[] = [];
  const mentions: Mention[] = [];
  let text = "";
  let reached = 0;
  for (const leaf of everywhere.filter(({ text, spans }) => text || spans.length > 0)) {
    if (leaf.offset > MAX_LINE_LENGTH) refuse(`the text has over ${MAX_LINE_LENGTH} characters`);
    // Passages that claim to overlap follow one another.
    const gap = leaf.offset >= reached ? leaf.offset - reached : 1;
    text += " ".repeat(gap);
    const start = text.length;
    text += leaf.text;
    reached += gap + leaf.length;
    parts.push({ start, end: text.length, isSentence: leaf.isSentence });
    for (const mention of finder.find(leaf.text, leaf.spans)) {
      mentions.push({ ...mention, start: start + mention.start, end: start + mention.end });
    }
  }
  const id = `${document.id ?? ""}` || undefined;
  const titled = /title|front/i.test(`${passages[0]?.infons?.type}`) && leaves[0].length === 1;
  return {
    ...textPassage(text, mentions, { source, line }, parts),
    id,
    fields: { id },
    titleEnd: titled ? parts[0]?.end : undefined,
    unread: {
      relations: [document, ...passages, ...passages.flatMap(({ sentences }) => sentences)]
        .reduce((sum, { relations }) => sum + relations.length, 0),
    },
    carried: {
      format: "pubtator",
      mentionIds: new Map(mentions.flatMap((m) => m.id ? [[extentKey(m), m.id]] : [])),
    },
  };
}
