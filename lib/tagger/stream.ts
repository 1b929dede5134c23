/** Tagging a file of any size, a piece at a time. */
import { requireSentences } from "../corpus/conll.ts";
import { FaultFinder, refuseFaults } from "../corpus/faults.ts";
import type { Input } from "../corpus/input.ts";
import type { Passage } from "../corpus/passage.ts";
import { type ReadOptions, streamPassages } from "../corpus/read.ts";
import type { SentenceRows } from "../corpus/rows.ts";
import { SchemeDetector, tagsToSpans } from "../corpus/schemes.ts";
import type { Sentence, Span, TypeSet } from "../corpus/sentence.ts";
import type { PassageSpans } from "../corpus/write.ts";

/** Reads a whole file for its faults alone, and shows each sentence to `visit`. */
export async function readThrough(
  input: Input,
  options: ReadOptions,
  visit: (rows: SentenceRows) => void,
): Promise<void> {
  for await (const passages of streamPassages(input, options)) {
    for (const { sentences } of passages) sentences.forEach((rows) => visit(rows));
  }
}

/** The types that a gold file marks. Its scheme is known only at its end, so it is read twice. */
export async function surveyGold(input: Input, options: ReadOptions): Promise<TypeSet> {
  const detector = new SchemeDetector(), types = new Set<string>();
  let count = 0;
  await readThrough(input, options, ({ tags }) => {
    count++;
    detector.add(tags);
    for (const tag of tags) if (tag !== "O") types.add(tag.slice(2));
  });
  requireSentences(input.name, count);
  const finder = new FaultFinder(detector.scheme);
  await readThrough(input, options, (rows) => finder.add(rows));
  refuseFaults(input.name, finder.end(), finder.scheme);
  return [...types].sort();
}

/** Each piece's passages, with what `find` makes of their sentences. */
export async function* tagPassages(
  pieces: AsyncIterable<Passage[]>,
  find: (sentences: Sentence[]) => Span[][],
): AsyncGenerator<{ passage: Passage; spans: PassageSpans }[]> {
  for await (const passages of pieces) {
    const found = find(
      passages.flatMap(({ sentences }) => sentences)
        .map(({ tokens, tags }) => ({ tokens, spans: tagsToSpans(tags) })),
    );
    let next = 0;
    yield passages.map((passage) => (
      { passage, spans: found.slice(next, next += passage.sentences.length) }
    ));
  }
}
