/** CoNLL-2000: a word, its part of speech and its chunk tag on each line. */
import { cellsOf } from "../../formats/columns/cells.ts";
import { parsePassages } from "../../formats/conll.ts";
import type { Sentence } from "../../corpus/sentence.ts";
import { lineError, linesOf } from "../../base/text.ts";

/** Its spans are the chunks. */
export interface ChunkedSentence extends Sentence {
  readonly partsOfSpeech: readonly string[];
}

export function parseChunks(text: string, source: string): ChunkedSentence[] {
  const { passages } = parsePassages(text, source);
  const lines = [...linesOf(text)];
  return passages.map(({ sentences: [rows] }) => ({
    tokens: rows.tokens,
    spans: rows.spans,
    partsOfSpeech: rows.lines.map((line) => {
      const cells = cellsOf(lines[line - 1]);
      if (cells.length === 3) return cells[1];
      const cause = "expected a word, a part of speech and a chunk tag";
      throw lineError(source, line, `${cause}, but found ${cells.length} columns`);
    }),
  }));
}
