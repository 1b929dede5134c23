/** What a batch costs in memory, which is what bounds it. */
import type { Tokens } from "./batch.ts";
import type { Tagger } from "./tagger.ts";

/** Each of these keeps a few kinds of buffer alive, and any one of them can fill the memory. */
export interface Cost {
  readonly tokens: number;
  /** The character LSTM has a state for each. */
  readonly characters: number;
  /** Tokens × label pairs, and the pairs grow with the square of the types. */
  readonly potentials: number;
}

/** The most in one pass through the network, for a process of under 1 GB. Ordinary batches are far below. */
export const TAGGING_BUDGET: Cost = { tokens: 30_000, characters: 200_000, potentials: 12e6 };
/** Less, since every state is kept for its gradient. */
export const TRAINING_BUDGET: Cost = { tokens: 10_000, characters: 60_000, potentials: 10e6 };

export function costOf(tokens: Tokens, pairs: number): Cost {
  const characters = tokens.reduce((sum, { length }) => sum + length, 0);
  return { tokens: tokens.length, characters, potentials: tokens.length * pairs };
}

/** The part of the budget that is exceeded, if any is. */
export function excessOf(cost: Cost, budget: Cost): keyof Cost | undefined {
  return (["potentials", "characters", "tokens"] as const).find((part) =>
    cost[part] > budget[part]
  );
}

/**
 * Cuts a list into runs that each keep to the budget, and yields the end of each. A run also ends
 * once it has `enoughTokens`. One item over the budget is a run by itself.
 */
export function* batchEnds(
  { labels }: Pick<Tagger, "labels">,
  items: readonly Tokens[],
  budget: Cost,
  enoughTokens = Infinity,
): Generator<number> {
  let sum: Cost | undefined;
  for (const [i, item] of items.entries()) {
    const cost = costOf(item, labels.pairs.length);
    const longer = sum && {
      tokens: sum.tokens + cost.tokens,
      characters: sum.characters + cost.characters,
      potentials: sum.potentials + cost.potentials,
    };
    const full = longer && (sum!.tokens >= enoughTokens || excessOf(longer, budget));
    if (full) yield i;
    sum = full ? cost : longer ?? cost;
  }
  if (sum) yield items.length;
}
