/** Four ways to learn one tagger from the same annotations: soft EM, and three kinds of hard EM. */
import { type Corpus, type Sentence, typedCorpus } from "../../corpus/sentence.ts";
import type { Path } from "../../crf/labels.ts";
import { type LabelMask, pathMask } from "../../crf/masks.ts";
import { buildExamples } from "../../crf/methods/examples.ts";
import { bestPathLikelihood, type Loss } from "../../crf/methods/loss.ts";
import { type Example, goldPath, spanPath } from "../../crf/methods/method.ts";
import { METHODS } from "../../crf/methods/mod.ts";
import { sspan } from "../../espa/sspan.ts";
import type { Tokens } from "../../tagger/batch.ts";
import { disposeTagger, type Tagger } from "../../tagger/tagger.ts";
import { bestSpans } from "../../tagger/tagging.ts";
import { simulateCorpora } from "../table2/data.ts";

/**
 * - `marginal`: the marginal likelihood of Zhi et al.
 * - `sspan`: the hard EM of Ning et al., which fills in once a round and trains afresh.
 * - `hard-warm`: from SSPAN's initial model, fills in again at every batch.
 * - `hard-cold`: the same from random weights, so `marginal` with a maximum in place of its sum.
 */
export const BRIDGE_METHODS = ["marginal", "sspan", "hard-warm", "hard-cold"] as const;

export type BridgeMethod = typeof BRIDGE_METHODS[number];

export interface Annotations {
  /** The poster's 𝒯: fully typed. */
  readonly initial: Corpus;
  /** The poster's 𝒫: a corpus a type. */
  readonly folds: readonly Corpus[];
  /** For each sentence of the folds in turn, what its annotator left out. Only for scoring. */
  readonly hidden: readonly Sentence[];
}

/** Table 2's folds for this seed, with some sentences of each moved to the initial set. */
export function splitAnnotations(
  train: readonly Sentence[],
  { types, seed, initialEvery }: { types: string[]; seed: number; initialEvery: number },
): Annotations {
  const split = simulateCorpora(train, { types, seed, method: "partial", share: 1 });
  const [initial, rest] = [true, false].map((wanted) =>
    split.map(({ indices }) =>
      indices.filter((_, place) => (place % initialEvery === 0) === wanted).map((i) => train[i])
    )
  );
  return {
    initial: typedCorpus(initial.flat(), types),
    folds: rest.map((sentences, i) => typedCorpus(sentences, [types[i]])),
    hidden: rest.flatMap((sentences, i) => typedCorpus(sentences, types.toSpliced(i, 1)).sentences),
  };
}

/** One training of a tagger. */
export interface Round {
  readonly examples: readonly Example[];
  readonly round: number;
  readonly loss?: Loss;
  /** The paths that SSPAN chose for the folds. */
  readonly filled?: readonly Path[];
}

/** What the methods are given. */
interface Trainer {
  /** An untrained tagger, the same every time. */
  create(): Tagger;
  train(tagger: Tagger, round: Round): Promise<void>;
}

/** Runs a method. Its results are what `trainer.train` records. */
export async function learn(
  { method, rounds = 1 }: { method: BridgeMethod; rounds?: number },
  { initial, folds }: Annotations,
  trainer: Trainer,
): Promise<void> {
  let tagger = trainer.create();
  const { labels } = tagger;
  const typed = buildExamples(METHODS.partial, labels, [initial]);
  const partial = buildExamples(METHODS.partial, labels, folds);
  const all = [...typed, ...partial];
  // An epoch over the initial set alone would have too few steps for the recipe's schedule.
  const passes = Math.max(1, Math.round(all.length / folds.length / typed.length));
  const repeated = (examples: Example[]) => Array<Example[]>(passes).fill(examples).flat();

  if (method === "sspan") {
    await sspan<Tokens, Tagger, LabelMask>(
      {
        async learn(labelled, round) {
          const examples = labelled.map(({ input, labels: path }) => (
            { tokens: input, allowed: pathMask(labels, path) }
          ));
          if (round === 0) await trainer.train(tagger, { examples: repeated(examples), round });
          else {
            disposeTagger(tagger);
            tagger = trainer.create();
            const filled = labelled.slice(typed.length).map(({ labels: path }) => path);
            await trainer.train(tagger, { examples, round, filled });
          }
          return tagger;
        },
        infer: (model, pool) =>
          bestSpans(model, pool.map(({ input }) => input), pool.map(({ known }) => known))
            .map((spans, s) => spanPath(labels, pool[s].input.length, spans)),
      },
      initial.sentences.map((typed) => ({ input: typed.tokens, labels: goldPath(labels, typed) })),
      partial.map(({ tokens, allowed }) => ({ input: tokens, known: allowed })),
      { rounds },
    );
  } else {
    if (method === "hard-warm") {
      await trainer.train(tagger, { examples: repeated(typed), round: 0 });
    }
    const loss = method === "marginal" ? undefined : bestPathLikelihood;
    await trainer.train(tagger, { examples: all, round: 1, loss });
  }
  disposeTagger(tagger);
}
