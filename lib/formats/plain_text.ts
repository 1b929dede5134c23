/** Plain text, as a stream of sentences or as one document. Its lines may be of any length. */
import { countLineBreaks } from "../base/text.ts";
import { MAX_LINE_LENGTH } from "../corpus/limits.ts";
import { countCodePoints } from "../text/offsets.ts";
import { areOneSentence } from "../text/segment.ts";
import { isClosed } from "../text/sentence_breaks.ts";
import { excerpt, partsBetween, segmentParts, textPassage } from "./character_spans.ts";
import { type FileContext, type Reader, whole } from "./file.ts";

export function plainTextReader(file: FileContext): Reader {
  const { lines, wholeTexts, id } = file.options;
  const partsOf = (text: string) =>
    lines
      ? partsBetween(text, /[\n\r]\s*/g).map((line) => ({ ...line, isSentence: true }))
      : undefined;
  if (wholeTexts) {
    return whole(file, MAX_LINE_LENGTH, (text) => {
      file.add({ ...textPassage(file, text, [], partsOf(text)), id, fields: { id } });
    });
  }
  // The text that is in no passage yet, and its place in the file.
  let held = "";
  let line = 1;
  let offset = 0;

  /** Adds the sentences of `held` that no more text can change, and keeps the rest. */
  function settle(ended: boolean): void {
    const sentences = segmentParts(held, partsOf(held));
    // More text may lengthen the last sentence, or undo the break before it.
    const last = held.slice(sentences.at(-1)?.[0].start);
    const breaks = countLineBreaks(last.slice(last.trimEnd().length));
    const closed = ended || (lines ? breaks > 0 : breaks > 1 || isClosed(last));
    const settled = closed ? sentences.length : Math.max(0, sentences.length - 2);
    let reached = 0;
    function advanceTo(position: number): void {
      const passed = held.slice(reached, position);
      line += countLineBreaks(passed);
      offset += countCodePoints(passed);
      reached = position;
    }
    sentences.forEach((extents, s) => {
      const first = extents[0].start;
      if (s <= settled) advanceTo(first);
      const tokens = extents.map(({ start, end }) => held.slice(start, end));
      const own = line + countLineBreaks(held.slice(reached, first));
      const rows = { tokens, spans: [], lines: tokens.map(() => own) };
      file.requireLimits(rows, "break the line");
      if (s >= settled) return;
      const next = sentences[s + 1];
      const runsOn = !lines && next && areOneSentence(held, extents, next);
      file.add({
        sentences: [rows],
        original: excerpt(held, extents),
        segmented: true,
        runsOn: runsOn ? held.slice(extents.at(-1)!.end, next[0].start) : undefined,
        fields: { line, offset },
      });
    });
    if (settled === sentences.length) advanceTo(held.length);
    held = held.slice(reached);
    if (held.length > MAX_LINE_LENGTH) {
      file.refuse(`no sentence ends within ${MAX_LINE_LENGTH} characters`, line);
    }
  }

  function push(piece: string): void {
    held += piece;
    settle(false);
  }

  return { push, end: () => settle(true) };
}
