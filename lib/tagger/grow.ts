/**
 * A trained tagger as the start of another, with more types, words and characters.
 *
 * If the new corpora say nothing about some of its types, training would forget them. So the old
 * network is frozen, and every layer gains new units, as in progressive networks (Rusu et al.
 * 2016). New units read old ones, never the reverse, so the potentials of those types cannot change.
 * A tagger that has grown such units before trains them further, and does not grow again.
 */
import { range } from "../base/numbers.ts";
import type { Sentence, TypeSet } from "../corpus/sentence.ts";
import { type Labels, OUTSIDE } from "../crf/labels.ts";
import { tf } from "../ops/tf.ts";
import type { WordVectors } from "../vectors/word_vectors.ts";
import type { Architecture } from "./architecture.ts";
import { buildBatch } from "./batch.ts";
import {
  createTagger,
  lookUpWords,
  readWeights,
  type Tagger,
  type TaggerOptions,
  writeWeights,
} from "./tagger.ts";
import { buildVocabulary, UNKNOWN_ID, vocabularyOf } from "./vocabulary.ts";

/** How much each size grows beside a frozen network. */
const ADDED = { wordDimensions: 32, characterDimensions: 16, characterUnits: 32, wordUnits: 50 };
/** A new label starts with the potentials of `O`, less this, so that at first it is never chosen. */
const HANDICAP = 3;
/** The optimiser adds a trace to every step, so a weight that is frozen at 0 is only below this. */
const ZERO = 1e-12;

/** For each place along an axis of a new variable, the old variable's place there, or `NEW`. */
type Axis = readonly number[];
const NEW = -1;

/** Blocks side by side, such as an LSTM's gates or directions, each of which grew at its end. */
function blocks(count: number, oldWidth: number, newWidth: number): Axis {
  return range(count).flatMap((block) =>
    range(newWidth).map((i) => i < oldWidth ? block * oldWidth + i : NEW)
  );
}

/** A word vector grows at its start, because its subword half must come last. */
function wordAxis(base: Tagger, grown: Tagger): Axis {
  const D = grown.architecture.wordDimensions;
  const added = D - base.architecture.wordDimensions;
  return range(D).map((d) => d < added ? NEW : d - added);
}

const isKeptLabel = ({ typeOf }: Labels, kept: TypeSet, label: number) =>
  label === OUTSIDE || kept.includes(typeOf[label]!);

/**
 * For each pair of labels, the pair that has `O` in place of any kept type's label. The new corpora
 * cannot tell those two apart, so both must learn alike. Otherwise the kept types would drift on
 * the tokens next to a trained entity.
 */
function tiedPairs(labels: Labels, kept: TypeSet): number[] {
  const seen = (label: number) => isKeptLabel(labels, kept, label) ? OUTSIDE : label;
  return labels.pairs.map(({ from, to }) => labels.pairIndex[seen(from)][seen(to)]);
}

/** Gives each column of a gradient [rows × pairs] the sum of those that it is tied to. */
function tie(gradient: Float32Array, tiedTo: readonly number[]): void {
  for (let row = 0; row < gradient.length; row += tiedTo.length) {
    const sums = new Float32Array(tiedTo.length);
    tiedTo.forEach((group, pair) => sums[group] += gradient[row + pair]);
    tiedTo.forEach((group, pair) => gradient[row + pair] = sums[group]);
  }
}

/** Where each old number goes. A variable is [directions × rows × columns], or has fewer axes. */
interface Placement {
  /** The inputs. */
  rows: Axis;
  /** The outputs, each of which is one unit's or one label pair's. */
  columns: Axis;
  /** Which columns are frozen, if some types are kept. */
  freezes(column: number): boolean;
}

/** The placement of each variable of `base` in `grown`, by name. `kept` are the frozen types. */
function placements(base: Tagger, grown: Tagger, kept: TypeSet): Map<string, Placement> {
  const old = base.architecture;
  const now = grown.architecture;
  const { labels } = grown;
  const axis = (count: number, size: keyof typeof ADDED) => blocks(count, old[size], now[size]);
  /** Outputs in `count` blocks, of which only the added end of each may learn. */
  const outputs = (count: number, size: keyof typeof ADDED) => ({
    columns: axis(count, size),
    freezes: (column: number) => column % now[size] < now[size] - ADDED[size],
  });
  const lstm = (name: string, inputs: Axis, units: keyof typeof ADDED): [string, Placement][] => [
    [`${name}.input`, { rows: inputs, ...outputs(4, units) }],
    [`${name}.recurrent`, { rows: axis(1, units), ...outputs(4, units) }],
    [`${name}.bias`, { rows: [0], ...outputs(4, units) }],
  ];
  // A new character starts with the unknown character's vector.
  const characters = range(grown.vocabulary.characters.size + 1)
    .map((c) => c > base.vocabulary.characters.size ? UNKNOWN_ID : c);
  const spelling = axis(2, "characterUnits").map((i) => i === NEW ? NEW : old.wordDimensions + i);

  // The old types come first, so their labels keep their numbers.
  const oldLabel = (label: number) => label < base.labels.names.length ? label : OUTSIDE;
  const isKept = (label: number) => isKeptLabel(labels, kept, label);
  const byLabel = { columns: range(labels.names.length).map(oldLabel), freezes: isKept };
  const byPair = {
    columns: labels.pairs.map(({ from, to }) =>
      base.labels.pairIndex[oldLabel(from)][oldLabel(to)]
    ),
    freezes: (pair: number) => isKept(labels.pairs[pair].from) && isKept(labels.pairs[pair].to),
  };
  return new Map([
    ["characters", { rows: characters, ...outputs(1, "characterDimensions") }],
    ...lstm("characterLstm", axis(1, "characterDimensions"), "characterUnits"),
    ...range(now.wordLayers).flatMap((layer) =>
      lstm(
        `wordLstm${layer + 1}`,
        layer === 0 ? [...wordAxis(base, grown), ...spelling] : axis(2, "wordUnits"),
        "wordUnits",
      )
    ),
    ["crf.weights", {
      rows: axis(2, "wordUnits"),
      ...now.potential === "pairwise" ? byPair : byLabel,
    }],
    ["crf.bias", { rows: [0], ...byPair }],
  ]);
}

/**
 * Copies `old` into its columns of `values`, with 0 for their new inputs, so that those columns
 * compute what they did. Returns a mask over `values`, with 1 where a weight may learn.
 */
function copyOldWeights(
  values: Float32Array,
  old: tf.Variable,
  { rows, columns, freezes }: Placement,
): Uint8Array {
  const source = old.dataSync();
  const trainable = new Uint8Array(values.length).fill(1);
  const directions = values.length / rows.length / columns.length;
  const oldColumns = old.shape.at(-1)!;
  const oldRows = source.length / directions / oldColumns;
  const frozen = columns.map((_, c) => freezes(c));
  for (let d = 0, i = 0; d < directions; d++) {
    for (const row of rows) {
      for (let c = 0; c < columns.length; c++, i++) {
        if (columns[c] === NEW) continue;
        values[i] = row === NEW ? 0 : source[(d * oldRows + row) * oldColumns + columns[c]];
        if (frozen[c]) trainable[i] = 0;
      }
    }
  }
  return trainable;
}

/** These words as `base` reads them, known or not, with zeros in front up to `dimensions`. */
export function vectorsOf(base: Tagger, words: readonly string[], dimensions: number): WordVectors {
  const D = base.architecture.wordDimensions;
  const values = new Float32Array(words.length * dimensions);
  const rows = tf.tidy(() => lookUpWords(base, buildBatch([words], base.vocabulary)).dataSync());
  words.forEach((_, w) => values.set(rows.subarray(w * D, (w + 1) * D), (w + 1) * dimensions - D));
  return { words, dimensions, values };
}

/** The types of `base` that corpora of these types say nothing about, and that are frozen. */
export const keptTypes = (base: Tagger, types: TypeSet): TypeSet =>
  base.types.filter((type) => !types.includes(type));

/** Whether `base` has added units already, with no weight in the potentials of the kept types. */
function hasAddedUnits({ architecture, labels, network }: Tagger, kept: TypeSet): boolean {
  const H = architecture.wordUnits;
  const isKept = (label: number) => isKeptLabel(labels, kept, label);
  const keptColumns = architecture.potential === "pairwise"
    ? labels.pairs.map(({ from, to }) => isKept(from) && isKept(to))
    : labels.names.map((_, label) => isKept(label));
  const weights = network.variables.get("crf.weights")!.dataSync<"float32">();
  return H > ADDED.wordUnits && weights.every((weight, i) => {
    const isAdded = Math.floor(i / keptColumns.length) % H >= H - ADDED.wordUnits;
    return Math.abs(weight) < ZERO || !isAdded || !keptColumns[i % keptColumns.length];
  });
}

/** The architecture of `base`, made wider if it has no units that can learn beside frozen types. */
export function grownArchitecture(base: Tagger, types: TypeSet): Architecture {
  const architecture = { ...base.architecture };
  const kept = keptTypes(base, types);
  if (kept.length === 0 || hasAddedUnits(base, kept)) return architecture;
  for (const size of Object.keys(ADDED) as (keyof typeof ADDED)[]) {
    if (architecture[size] > 0) architecture[size] += ADDED[size];
  }
  return architecture;
}

export interface Growth extends Pick<TaggerOptions, "subtypes" | "guidelines"> {
  /** The types that the new corpora annotate. */
  types: TypeSet;
  /** Their sentences, whose repeated words and characters join the vocabulary. */
  sentences: readonly Sentence[];
  seed?: number;
}

/** A new tagger that tags as the consensus of `base` does, ready to train. `base` is left as it is. */
export function growTagger(base: Tagger, growth: Growth): Tagger {
  const { types, sentences, seed, subtypes, guidelines } = growth;
  if (base.network.custom || base.features) {
    throw new RangeError("Cannot continue from a tagger with a custom or pretrained encoder");
  }
  const kept = keptTypes(base, types);
  const architecture = grownArchitecture(base, types);
  const repeated = buildVocabulary(sentences);
  const vocabulary = vocabularyOf(
    [...base.vocabulary.words.keys(), ...repeated.words.keys()],
    [...base.vocabulary.characters.keys(), ...repeated.characters.keys()],
  );
  const D = architecture.wordDimensions;
  const added = D - base.architecture.wordDimensions;
  const grown = createTagger({
    types: [...new Set([...base.types, ...types])],
    vectors: vectorsOf(base, [...vocabulary.words.keys()], D),
    vocabulary,
    architecture,
    subtypes,
    guidelines,
    seed,
    ops: base.ops,
  });
  // Row 0, the unknown word's vector, is not among `vectors`.
  grown.wordTable.fill(0, 0, added).set(base.wordTable.subarray(0, D - added), added);

  const weights = readWeights(grown.network);
  const places = placements(base, grown, kept);
  const learning = new Map(
    [...places].flatMap(([name, placement]) => {
      const old = base.network.variables.get(name);
      return old ? [[name, copyOldWeights(weights.get(name)!, old, placement)] as const] : [];
    }),
  );
  const bias = weights.get("crf.bias")!;
  grown.labels.pairs.forEach(({ to }, pair) => {
    if (to >= base.labels.names.length) bias[pair] -= HANDICAP;
  });
  writeWeights(grown.network, weights);

  const tiedTo = tiedPairs(grown.labels, kept);
  const byPair = ["crf.bias", ...architecture.potential === "pairwise" ? ["crf.weights"] : []];
  function constrain(name: string, gradient: Float32Array): void {
    learning.get(name)?.forEach((mayLearn, i) => gradient[i] *= mayLearn);
    if (byPair.includes(name)) tie(gradient, tiedTo);
  }
  const trainable = { constrain, wordDimensions: ADDED.wordDimensions };
  const { subwords, convention } = base;
  return { ...grown, subwords, convention, trainable: kept.length > 0 ? trainable : undefined };
}
