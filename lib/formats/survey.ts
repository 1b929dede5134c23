/** A pass over a whole source that keeps nothing, so that its faults are found before any output. */
import { sentenceOf, type TypeSet } from "../corpus/sentence.ts";
import type { SentenceRows } from "../text/passage.ts";
import { requireSentences } from "./file.ts";
import type { Notes } from "./notes.ts";
import type { Source } from "./source.ts";

/** Reads a whole source for its faults alone, and shows each sentence to `visit`. */
export async function readThrough(
  source: Source,
  visit: (rows: SentenceRows, file: string) => void,
  notes?: Notes,
): Promise<void> {
  for await (const passages of source.passages(notes)) {
    for (const { sentences } of passages) {
      for (const rows of sentences) visit(rows, rows.source ?? source.name);
    }
  }
}

/** The types that gold files mark. Tags that break their scheme are refused. */
export async function surveyGold(source: Source): Promise<TypeSet> {
  const types = new Set<string>();
  let count = 0;
  await readThrough(source, ({ tokens, spans }) => {
    count++;
    for (const { type } of sentenceOf(tokens, spans).spans) types.add(type);
  });
  requireSentences(source.name, count);
  return [...types].sort();
}
