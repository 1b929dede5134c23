/** A devel set for those who bring none. */
import { seededRandom } from "../base/random.ts";
import type { Corpus, Sentence } from "../corpus/sentence.ts";

/** Of each corpus. Past the cap, more sentences would cost time and hardly sharpen the choice. */
export const HELD_SHARE = 0.1, MOST_HELD = 2000;

const textOf = ({ tokens }: Sentence) => tokens.join("\n");

/** A corpus's first sentence, and its first entity of each type, which training must not lose. */
function indispensable({ types, sentences }: Corpus): Sentence[] {
  const firsts = types.map((type) => sentences.find((s) => s.spans.some((e) => e.type === type)));
  return [sentences[0], ...firsts.filter((sentence) => sentence !== undefined)];
}

/**
 * Parts each corpus in two. Sentences with and without entities are held out in proportion, so a
 * sparse corpus still has something to score. A text is on the same side wherever it occurs, since
 * corpora may annotate the same sentences for different types.
 */
export function holdOut<C extends Corpus>(
  corpora: readonly C[],
  seed: number,
): { corpora: C[]; devel: C[] } {
  const trained = new Set(corpora.flatMap(indispensable).map(textOf)), held = new Set<string>();
  for (const { sentences } of corpora) {
    const share = Math.min(HELD_SHARE, MOST_HELD / sentences.length);
    for (const stratum of Map.groupBy(sentences, ({ spans }) => spans.length > 0).values()) {
      const copies = Map.groupBy(seededRandom(seed, "hold out").shuffled(stratum), textOf);
      let wanted = share * stratum.length;
      for (const [text, { length }] of copies) if (held.has(text)) wanted -= length;
      for (const [text, { length }] of copies) {
        if (wanted < 0.5) break;
        if (trained.has(text) || held.has(text)) continue;
        held.add(text);
        wanted -= length;
      }
    }
    // Later corpora may not draw on this one's text, or shared sentences would be held out twice.
    for (const sentence of sentences) {
      if (!held.has(textOf(sentence))) trained.add(textOf(sentence));
    }
  }
  const side = (isHeld: boolean) =>
    corpora.map((corpus) => (
      { ...corpus, sentences: corpus.sentences.filter((s) => held.has(textOf(s)) === isHeld) }
    ));
  return { corpora: side(false), devel: side(true) };
}
