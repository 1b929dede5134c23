/** Learning where only some mentions are marked: the expected entity ratio (Effland and Collins 2021). */
import { type Corpus, countTokens, type Span, type TypeSet } from "../corpus/sentence.ts";
import { fineTypes, type Subtypes } from "../corpus/subtypes.ts";
import { expectedEntityTokens } from "../lattice/expectation.ts";
import { OUTSIDE } from "../lattice/labels.ts";
import { buildMask } from "../lattice/masks.ts";
import { toLattices } from "../ops/ops.ts";
import { tf } from "../ops/tf.ts";
import { marginalLikelihood, type ScoredBatch } from "./loss.ts";
import { goldPath, type Method } from "./method.ts";

/** The share of a batch's tokens that the model expects inside entities. tfjs can differentiate it. */
export function expectedRatio(
  { logPotentials, labels, lengths }: Pick<ScoredBatch, "logPotentials" | "labels" | "lengths">,
): tf.Scalar {
  return tf.customGrad<tf.Scalar>(() => {
    const sentences = toLattices(logPotentials, labels, lengths).map(expectedEntityTokens);
    const [tokens] = logPotentials.shape;
    return {
      value: tf.scalar(sentences.reduce((sum, { value }) => sum + value, 0) / tokens),
      gradFunc(dy: tf.Scalar) {
        const cells = new Float32Array(logPotentials.size), scale = dy.dataSync()[0] / tokens;
        let i = 0;
        for (const { gradient } of sentences) {
          for (let g = 0; g < gradient.length; g++) cells[i++] = scale * gradient[g];
        }
        return tf.tensor2d(cells, logPotentials.shape);
      },
    };
  })(logPotentials);
}

export interface RatioPenalty {
  /** Its cost for each sentence, and each unit of distance. */
  weight: number;
  /** The expected ratio is free from `low` to `high` times the given one. */
  low: number;
  high: number;
}

/**
 * The weight is Effland and Collins's. Nothing but the penalty ever asks for `O`, so the ratio
 * presses on the upper edge, which was chosen on JNLPBA's devel set.
 */
export const RATIO_PENALTY: RatioPenalty = { weight: 10, low: 0.7, high: 0.9 };

/**
 * A marked entity is certain, and any other token may be anything. Alone that would teach the tagger
 * to mark everything, so a hinge holds its share of entity tokens near `entityRatio`.
 */
export function incomplete(entityRatio: number, penalty: RatioPenalty = RATIO_PENALTY): Method {
  const { weight, low, high } = penalty;
  return {
    name: "incomplete",
    settings: { entityRatio, ...penalty },
    mask(labels, { sentence }) {
      const path = goldPath(labels, sentence);
      return buildMask(labels, path.length, (t, label) => path[t] === OUTSIDE || path[t] === label);
    },
    loss(batch) {
      const ratio = expectedRatio(batch);
      const distance = ratio.sub(ratio.clipByValue(low * entityRatio, high * entityRatio)).abs();
      return marginalLikelihood(batch).add(distance.mul(weight * batch.lengths.length));
    },
  };
}

const tokensIn = (runs: readonly Pick<Span, "start" | "end">[]) =>
  runs.reduce((sum, { start, end }) => sum + end - start, 0);

/**
 * The share of tokens that the corpora mark as entities of `types`. Each type's share comes from the
 * corpora that annotate it, and leaves out unannotated tokens. Undefined if none annotates some type.
 */
export function entityRatioOf(
  corpora: readonly Corpus[],
  types: TypeSet,
  subtypes: Subtypes = {},
): number | undefined {
  const shares = fineTypes(subtypes, types).map((type) => {
    let inside = 0, all = 0;
    for (const corpus of corpora) {
      if (!fineTypes(subtypes, corpus.types).includes(type)) continue;
      const { sentences } = corpus, spans = sentences.flatMap(({ spans }) => spans);
      all += countTokens(sentences) - tokensIn(sentences.flatMap((s) => s.unannotated ?? []));
      for (const marked of corpus.types) {
        // A coarse type's tokens are dealt evenly among its subtypes.
        const fine = fineTypes(subtypes, [marked]);
        if (!fine.includes(type)) continue;
        inside += tokensIn(spans.filter((span) => span.type === marked)) / fine.length;
      }
    }
    return inside / all;
  });
  const ratio = shares.reduce((a, b) => a + b, 0);
  return Number.isNaN(ratio) ? undefined : ratio;
}
