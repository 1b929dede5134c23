/** Fully marked sentences, as they would be if only some of their mentions had been marked. */
import { seededRandom } from "../base/random.ts";
import type { Sentence, Span } from "./sentence.ts";

/** Each mention stays with probability `share`. With one seed, a smaller share keeps a subset. */
export function keepMentions(sentences: readonly Sentence[], share: number, seed = 1): Sentence[] {
  const { uniform } = seededRandom(seed, "mentions");
  return sentences.map((sentence) => (
    { ...sentence, spans: sentence.spans.filter(() => uniform() < share) }
  ));
}

/** From a phrase, with a tab between its tokens, to its type. */
export type Dictionary = ReadonlyMap<string, string>;

const LONGEST_PHRASE = 8;
const phraseAt = (tokens: readonly string[], { start, end }: Pick<Span, "start" | "end">) =>
  tokens.slice(start, end).join("\t");

/** The longest match at each place, from left to right. Like any dictionary's, some are wrong. */
export function matchDictionary(dictionary: Dictionary, { tokens }: Sentence): Sentence {
  const spans: Span[] = [];
  for (let start = 0; start < tokens.length; start = Math.max(start + 1, spans.at(-1)?.end ?? 0)) {
    for (let end = Math.min(tokens.length, start + LONGEST_PHRASE); end > start; end--) {
      const type = dictionary.get(phraseAt(tokens, { start, end }));
      if (type === undefined) continue;
      spans.push({ start, end, type });
      break;
    }
  }
  return { tokens, spans };
}

/** The names in these sentences, each with its commonest type, less those that mostly match wrongly. */
export function buildDictionary(sentences: readonly Sentence[]): Dictionary {
  const mentionsIn = (all: readonly Sentence[]) =>
    Map.groupBy(
      all.flatMap(({ tokens, spans }) =>
        spans.map((span) => ({ ...span, phrase: phraseAt(tokens, span) }))
      ),
      ({ phrase }) => phrase,
    );
  const commonest = [...mentionsIn(sentences)].map(([phrase, mentions]) => {
    const byType = [...Map.groupBy(mentions, ({ type }) => type).values()];
    return { phrase, mentions: byType.reduce((a, b) => b.length > a.length ? b : a) };
  });
  const entries = (some: typeof commonest) =>
    new Map(some.map(({ phrase, mentions }) => [phrase, mentions[0].type]));
  const all = entries(commonest),
    matches = mentionsIn(sentences.map((s) => matchDictionary(all, s)));
  return entries(
    commonest.filter(({ phrase, mentions }) =>
      2 * mentions.length > (matches.get(phrase)?.length ?? 0)
    ),
  );
}
