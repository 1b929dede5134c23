/** Passages of running text, cut again as a model's corpora were. */
import { cutAtMentions, tokenSpans } from "./character_spans.ts";
import type { Extent, Passage } from "./passage.ts";
import { spansToTags, tagsToSpans } from "./schemes.ts";
import type { Recut } from "./segment.ts";

/** A file's own tokens are never changed. Ours are, and the entities keep their characters. */
export function recutPassage(passage: Passage, recut: Recut): Passage {
  const { original, segmented } = passage;
  if (!original || !segmented) return passage;
  const { text } = original, extents: Extent[][] = [];
  let passed = 0;
  const sentences = passage.sentences.map((rows) => {
    const usual = original.extents.slice(passed, passed += rows.tokens.length);
    const mentions = tagsToSpans(rows.tags)
      .map(({ start, end, type }) => ({
        start: usual[start].start,
        end: usual[end - 1].end,
        type,
      }));
    const pieces = cutAtMentions(recut(text, usual), mentions);
    extents.push(pieces);
    return {
      ...rows,
      tokens: pieces.map(({ start, end }) => text.slice(start, end)),
      tags: rows.tags.length > 0
        ? spansToTags(tokenSpans(pieces, mentions), pieces.length, "iob2")
        : [],
      lines: pieces.map(() => rows.lines[0]),
    };
  });
  return { ...passage, sentences, original: { text, extents: extents.flat() } };
}
