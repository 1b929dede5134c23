/** Tagging a file of any size, a piece at a time. */
import { requireSentences } from "../corpus/conll.ts";
import { type Convention, recutter } from "../corpus/convention.ts";
import type { MarkedPassage } from "../corpus/documents.ts";
import { FaultFinder, refuseFaults } from "../corpus/faults.ts";
import type { Notes } from "../corpus/options.ts";
import type { Passage, SentenceRows } from "../corpus/passage.ts";
import { recutPassage } from "../corpus/recut.ts";
import { SchemeDetector, tagsToSpans } from "../corpus/schemes.ts";
import { type Sentence, sentenceOf, type Span, type TypeSet } from "../corpus/sentence.ts";
import type { Source } from "../corpus/source.ts";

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

/** The types that gold files mark. A file's scheme is known only at its end, so it is read twice. */
export async function surveyGold(source: Source, repair: boolean, notes: Notes): Promise<TypeSet> {
  const detectors = new Map<string, SchemeDetector>(), types = new Set<string>();
  await readThrough(source, ({ tokens, tags }, file) => {
    if (!detectors.has(file)) detectors.set(file, new SchemeDetector());
    detectors.get(file)!.add(tags);
    for (const { type } of sentenceOf(tokens, tagsToSpans(tags)).spans) types.add(type);
  });
  requireSentences(source.name, detectors.size);
  const finders = new Map(
    [...detectors].map(([file, { rules }]) => [file, new FaultFinder(rules)]),
  );
  await readThrough(source, (rows, file) => finders.get(file)!.add(rows));
  for (const [file, finder] of finders) {
    const faults = finder.end(), times = faults.length;
    if (!repair) refuseFaults(file, faults, finder.scheme);
    if (times > 0) notes.count("faults repaired", file, faults[0].line, { times });
  }
  return [...types].sort();
}

/** Maps up to `width` items at once. Each result, or error, comes out in its item's turn. */
async function* mapAhead<T, U>(
  items: AsyncIterator<T>,
  map: (item: T) => Promise<U>,
  width: number,
): AsyncGenerator<U> {
  const ahead: Promise<[U] | undefined>[] = [];
  while (true) {
    while (ahead.length < width) {
      ahead.push(
        items.next().then(async ({ done, value }) => done ? undefined : [await map(value)]),
      );
      ahead.at(-1)!.catch(() => {}); // It is thrown in its turn.
    }
    const result = await ahead.shift();
    if (!result) return;
    yield result[0];
  }
}

/**
 * Each piece's passages, with what `find` makes of their sentences, of which `width` pieces may be
 * under way. Text is cut by `convention`.
 */
export async function* tagPassages(
  pieces: AsyncIterator<Passage[]>,
  find: (sentences: Sentence[]) => Span[][] | Promise<Span[][]>,
  convention?: Convention,
  width = 1,
): AsyncGenerator<MarkedPassage[]> {
  const recut = convention && recutter(convention);
  async function mark(piece: Passage[]): Promise<MarkedPassage[]> {
    const passages = recut ? piece.map((passage) => recutPassage(passage, recut)) : piece;
    const found = await find(
      passages.flatMap(({ sentences }) => sentences)
        .map(({ tokens, tags }) => sentenceOf(tokens, tagsToSpans(tags))),
    );
    let next = 0;
    return passages.map((passage) => (
      { passage, spans: found.slice(next, next += passage.sentences.length) }
    ));
  }
  for await (const marked of mapAhead(pieces, mark, width)) if (marked.length > 0) yield marked;
}
