/** Holding out a part of each corpus as its devel set, when the user gives none. */
import { seededRandom } from "../base/random.ts";
import type { Corpus, Sentence } from "../corpus/sentence.ts";
import { charactersOf } from "./copies.ts";

const HELD_SHARE = 0.1;
/** The most sentences held out of a corpus. More would hardly sharpen the choice of an epoch. */
export const MOST_HELD = 2000;

/** A corpus's first sentence, and its first entity of each type, which training must not lose. */
function indispensable({ types, sentences }: Corpus): Sentence[] {
  const firsts = types.map((type) => sentences.find((s) => s.spans.some((e) => e.type === type)));
  return [sentences[0], ...firsts.filter((sentence) => sentence !== undefined)];
}

/** The sentences, by their characters, that are already given to training or to devel. */
interface Sides {
  readonly trained: Set<string>;
  readonly held: Set<string>;
}

/**
 * About this many neighbouring sentences are held out together. A run's two ends cut through
 * documents, so short runs share names with training. Of BC5CDR's first 3,000 sentences, 86% of the
 * entities in single held-out ones were also in training, 75% in runs of 10, and 57% in runs of 100.
 * In its test set it is 53%.
 */
const RUN_LENGTH = 100;

/**
 * The sentences in the order in which they are held out: by their distance from the start of a run.
 * The starts are evenly spaced, from a random first one, so any beginning of the list is whole runs.
 */
function inRunOrder(sentences: readonly Sentence[], share: number, seed: number): Sentence[] {
  const runs = Math.max(1, Math.round(share * sentences.length / RUN_LENGTH));
  const spacing = sentences.length / runs;
  const first = seededRandom(seed, "hold out").uniform() * (1 - share) * spacing;
  return sentences.map((sentence, s) => ({ sentence, distance: (s - first + spacing) % spacing }))
    .sort((a, b) => a.distance - b.distance).map(({ sentence }) => sentence);
}

/**
 * How many more of a corpus's `all` sentences to hold out. An earlier corpus has already `held`
 * some, and left some `free`. Had it happened to hold many, they alone could make up this corpus's
 * share, and the text that only this corpus has would not be judged. So that text gives its share
 * too.
 */
function quota(
  share: number,
  { all, held, free }: Record<"all" | "held" | "free", number>,
): number {
  return Math.max(share * all - held, share * free);
}

/** Adds runs of neighbouring sentences to `held`. */
function holdRuns({ sentences }: Corpus, share: number, seed: number, { trained, held }: Sides) {
  const ordered = inRunOrder(sentences, share, seed);
  for (const stratum of Map.groupBy(ordered, ({ spans }) => spans.length > 0).values()) {
    const copies = Map.groupBy(stratum, charactersOf);
    const texts = stratum.map(charactersOf);
    let wanted = quota(share, {
      all: texts.length,
      held: texts.filter((text) => held.has(text)).length,
      free: texts.filter((text) => !held.has(text) && !trained.has(text)).length,
    });
    for (const [text, { length }] of copies) {
      if (wanted < 0.5) break;
      if (trained.has(text) || held.has(text)) continue;
      held.add(text);
      wanted -= length;
    }
  }
}

/**
 * The sentences of some whole documents. Undefined if the corpus has none, or if no document with an
 * entity can be spared. A document goes where most of its text has gone in an earlier corpus.
 */
function holdDocuments(
  corpus: Corpus,
  share: number,
  seed: number,
  sides: Sides,
): Set<Sentence> | undefined {
  const { sentences } = corpus;
  const needed = new Set(indispensable(corpus));
  if (sentences.every(({ document }) => document === undefined)) return;
  const documents = seededRandom(seed, "hold out")
    .shuffled([...Map.groupBy(sentences, (sentence) => sentence.document ?? sentence).values()]);
  const mostlyIn = (texts: Set<string>, document: Sentence[]) =>
    2 * document.filter((sentence) => texts.has(charactersOf(sentence))).length > document.length;
  const hasEntity = (document: Sentence[]) => document.some(({ spans }) => spans.length > 0);

  const chosen: Sentence[][] = [];
  for (const stratum of Map.groupBy(documents, hasEntity).values()) {
    // Copies of one document stay together.
    const copies = [
      ...Map.groupBy(stratum, (document) => document.map(charactersOf).join("\n\n")).values(),
    ]
      .map((alike) => alike.flat()).filter((document) => !document.some((s) => needed.has(s)));
    const forced = copies.filter((document) => mostlyIn(sides.held, document));
    const free = copies.filter((document) =>
      !mostlyIn(sides.held, document) && !mostlyIn(sides.trained, document)
    );
    let wanted = quota(share, {
      all: stratum.flat().length,
      held: forced.flat().length,
      free: free.flat().length,
    });
    const fitting: Sentence[][] = [];
    for (const document of free) {
      if (wanted < document.length / 2) continue;
      fitting.push(document);
      wanted -= document.length;
    }
    // Of a few long documents, one is still a fairer judge than sentences from all of them.
    const spare = forced.length + fitting.length === 0 && hasEntity(stratum[0]) &&
      free.find(({ length }) => length <= Math.min(MOST_HELD, sentences.length / 3));
    for (const document of [...forced, ...fitting, ...spare ? [spare] : []]) chosen.push(document);
  }
  return chosen.some(hasEntity) ? new Set(chosen.flat()) : undefined;
}

/**
 * Parts each corpus in two: by whole documents where it has them, since a document repeats its own
 * names, and otherwise by runs of neighbouring sentences. Those with and without entities are held
 * out in proportion, so a sparse corpus still has something to score. A sentence is never on both
 * sides, though corpora may annotate it for different types and tokenise it differently.
 */
export function holdOut<C extends Corpus>(
  corpora: readonly C[],
  seed: number,
): { corpora: C[]; devel: C[] } {
  const trained = new Set(corpora.flatMap(indispensable).map(charactersOf));
  const held = new Set<string>();
  const isChosen = corpora.map((corpus) => {
    const { sentences } = corpus;
    const share = Math.min(HELD_SHARE, MOST_HELD / sentences.length);
    const chosen = holdDocuments(corpus, share, seed, { trained, held });
    if (!chosen) holdRuns(corpus, share, seed, { trained, held });
    const isHeld = (sentence: Sentence) =>
      chosen?.has(sentence) ?? held.has(charactersOf(sentence));
    // Later corpora may not draw on this one's text, or shared sentences would be held out twice.
    for (const sentence of sentences) if (!isHeld(sentence)) trained.add(charactersOf(sentence));
    for (const sentence of chosen ?? []) {
      if (!trained.has(charactersOf(sentence))) held.add(charactersOf(sentence));
    }
    return isHeld;
  });
  // A chosen document may hold a sentence that is trained on elsewhere. That one stays in training.
  const side = (wanted: boolean) =>
    corpora.map((corpus, c) => ({
      ...corpus,
      sentences: corpus.sentences.filter((sentence) =>
        (isChosen[c](sentence) && !trained.has(charactersOf(sentence))) === wanted
      ),
    }));
  return { corpora: side(false), devel: side(true) };
}
