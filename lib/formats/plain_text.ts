/** Plain text as a stream of sentences. Its lines may be of any length. */
import { MAX_LINE_LENGTH } from "../corpus/limits.ts";
import { countLineBreaks, lineError } from "../base/text.ts";
import { countCodePoints } from "../text/offsets.ts";
import type { Passage } from "../text/passage.ts";
import { areOneSentence } from "../text/segment.ts";
import { isClosed } from "../text/sentence_breaks.ts";
import { linesAsSentences, segmentParts } from "./character_spans.ts";
import type { ReaderOptions } from "./options.ts";
import { type PassageReader, requireLimits } from "./readers.ts";

/** With `lines`, each line is one sentence. */
export function plainTextReader(source: string, { lines }: ReaderOptions = {}): PassageReader {
  // The text not yet returned, and its place in the file.
  let held = "";
  let line = 1;
  let offset = 0;

  /** Returns the sentences of `held` that no more text can change, and keeps the rest. */
  function take(ended: boolean): Passage[] {
    const sentences = segmentParts(held, lines ? linesAsSentences(held) : undefined);
    // More text may lengthen the last sentence, or undo the break before it.
    const last = held.slice(sentences.at(-1)?.[0].start);
    const breaks = countLineBreaks(last.slice(last.trimEnd().length));
    const closed = ended || (lines ? breaks > 0 : breaks > 1 || isClosed(last));
    const settled = closed ? sentences.length : Math.max(0, sentences.length - 2);
    const passages: Passage[] = [];
    let reached = 0;
    let lineReached = line;
    let offsetReached = offset;
    function reach(position: number): void {
      const passed = held.slice(reached, position);
      reached = position;
      lineReached += countLineBreaks(passed);
      offsetReached += countCodePoints(passed);
    }
    sentences.forEach((extents, s) => {
      const first = extents[0].start;
      reach(first);
      if (s === settled) {
        line = lineReached;
        offset = offsetReached;
      }
      const tokens = extents.map(({ start, end }) => held.slice(start, end));
      const rows = { tokens, spans: [], lines: tokens.map(() => lineReached) };
      requireLimits(source, rows, "break the line");
      if (s >= settled) return;
      const next = sentences[s + 1];
      const runsOn = !lines && next && areOneSentence(held, extents, next);
      passages.push({
        sentences: [rows],
        original: {
          text: held.slice(first, extents.at(-1)!.end),
          extents: extents.map(({ start, end }) => ({ start: start - first, end: end - first })),
        },
        segmented: true,
        ...runsOn && { runsOn: held.slice(extents.at(-1)!.end, next[0].start) },
        fields: { line: lineReached, offset: offsetReached },
      });
    });
    if (settled === sentences.length) {
      reach(held.length);
      line = lineReached;
      offset = offsetReached;
    }
    held = held.slice(sentences[settled]?.[0].start ?? held.length);
    if (held.length > MAX_LINE_LENGTH) {
      throw lineError(source, line, `no sentence ends within ${MAX_LINE_LENGTH} characters`);
    }
    return passages;
  }

  function push(piece: string): Passage[] {
    held += piece;
    return take(false);
  }

  return { push, end: () => take(true) };
}
