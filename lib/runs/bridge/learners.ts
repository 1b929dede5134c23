/** Four ways to learn one tagger from the same annotations: soft EM, and three kinds of hard EM. */
import { type Corpus, type Sentence, typedCorpus } from "../../corpus/sentence.ts";
import { sspan } from "../../espa/sspan.ts";
import type { Path } from "../../lattice/labels.ts";
import { type LabelMask, pathMask } from "../../lattice/masks.ts";
import type { Ops } from "../../ops/ops.ts";
import type { Tokens } from "../../tagger/batch.ts";
import { disposeTagger, type Tagger } from "../../tagger/tagger.ts";
import { tag } from "../../tagger/tagging.ts";
import { buildExamples, type Example, goldPath, spanPath } from "../../training/methods.ts";
import { simulateCorpora } from "../table2/data.ts";
import type { BridgeMethod, BridgeSettings } from "./record.ts";

export interface Annotations {
  /** The poster's 𝒯: fully typed. */
  readonly initial: Corpus;
  /** The poster's 𝒫: a corpus a type. */
  readonly folds: readonly Corpus[];
  /** For each sentence of the folds in turn, what its annotator left out. Only for scoring. */
  readonly hidden: readonly Sentence[];
}

/** Table 2's folds for this seed, with some sentences of each moved to the initial set. */
export function annotate(
  train: readonly Sentence[],
  { types, seed, initialEvery }: Pick<BridgeSettings, "types" | "seed" | "initialEvery">,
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

/** `ops` with the loss log Z − log φ(the best allowed path): hard EM, filled in at every batch. */
export function hardened(ops: Ops): Ops {
  return {
    ...ops,
    crfLoss(logPotentials, labels, allowed) {
      const lengths = allowed.map((mask) => mask.length / labels.names.length);
      const paths = ops.decode(logPotentials, labels, lengths, allowed);
      return ops.crfLoss(logPotentials, labels, paths.map((path) => pathMask(labels, path)));
    },
  };
}

/** What the methods are given. */
export interface Workshop {
  /** An untrained tagger, the same every time. */
  create(): Tagger;
  /** Trains in place. `filled` are the paths that SSPAN chose for the folds. */
  train(
    tagger: Tagger,
    examples: readonly Example[],
    round: number,
    filled?: readonly Path[],
  ): Promise<void>;
}

/** Runs a method. Its results are what `workshop.train` keeps. */
export async function learn(
  { method, rounds = 1 }: { method: BridgeMethod; rounds?: number },
  { initial, folds }: Annotations,
  workshop: Workshop,
): Promise<void> {
  let tagger = workshop.create();
  const { labels } = tagger;
  const typed = buildExamples("partial", labels, [initial]);
  const partial = buildExamples("partial", labels, folds), all = [...typed, ...partial];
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
          if (round === 0) await workshop.train(tagger, repeated(examples), round);
          else {
            disposeTagger(tagger);
            tagger = workshop.create();
            const filled = labelled.slice(typed.length).map(({ labels: path }) => path);
            await workshop.train(tagger, examples, round, filled);
          }
          return tagger;
        },
        infer: (model, pool) =>
          tag(model, pool.map(({ input }) => input), pool.map(({ known }) => known))
            .map((spans, s) => spanPath(labels, pool[s].input.length, spans)),
      },
      initial.sentences.map((own) => ({ input: own.tokens, labels: goldPath(labels, own) })),
      partial.map(({ tokens, allowed }) => ({ input: tokens, known: allowed })),
      { rounds },
    );
  } else {
    if (method === "hard-warm") await workshop.train(tagger, repeated(typed), 0);
    const ops = method === "marginal" ? tagger.ops : hardened(tagger.ops);
    await workshop.train({ ...tagger, ops }, all, 1);
  }
  disposeTagger(tagger);
}
