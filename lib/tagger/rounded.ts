/**
 * A faster forward pass of the paper's network, for tagging a user's text. Up to the first word
 * LSTM's recurrence, a token's numbers depend on its spelling alone, so they are computed once and
 * cached. The rest is computed with weights and states rounded to 16 bits. Training, and the scores
 * in run records, never use it.
 */
import { project } from "../ops/fused/lstm.ts";
import { roundedLayers } from "../ops/fused/rounded.ts";
import { range } from "../base/numbers.ts";
import type { LstmWeights } from "../ops/ops.ts";
import { tf } from "../ops/tf.ts";
import { buildBatch, type Tokens } from "./batch.ts";
import { headOf } from "./network.ts";
import { lookUpWords, type Tagger } from "./tagger.ts";

/** The cache is emptied past this many numbers: 64 MB, or 40,000 words of the paper's network. */
const MOST_CACHED = 16e6;

interface CachedWord {
  /** Its input to the first word LSTM. */
  projection?: Float32Array;
  /** The last batch that had it, and its index among that batch's forms. */
  batch: number;
  form: number;
}

/**
 * A view of a tagger that tags by this pass, or the tagger itself if its network is not the paper's.
 * The view keeps its cache from call to call, so the weights must not change while it is in use.
 */
export function rounded(tagger: Tagger): Tagger {
  const { network, ops, architecture } = tagger;
  const head = headOf(network);
  if (!head) return tagger;
  const variable = <T extends tf.Tensor>(name: string) =>
    network.variables.get(name) as tf.Tensor as T;
  const lstm = (name: string): LstmWeights => ({
    input: variable(`${name}.input`),
    recurrent: variable(`${name}.recurrent`),
    bias: variable(`${name}.bias`),
  });
  const wordLstms = range(architecture.wordLayers).map((layer) => lstm(`wordLstm${layer + 1}`));
  const cache = new Map<string, CachedWord>();
  let batch = 0;
  // Each batch's tensor lies here in turn. Fresh megabytes would each set off the garbage collector.
  let buffer = new Float32Array();

  function projectionsOf(words: Tokens): Float32Array[] {
    const numbered = buildBatch([words], tagger.vocabulary);
    const parts = [lookUpWords(tagger, numbered)];
    if (architecture.characterUnits > 0) {
      const characters = variable<tf.Tensor2D>("characters");
      parts.push(ops.biLstm(characters, numbered.spellings, lstm("characterLstm"), "last"));
    }
    return project(ops.dropout(parts), wordLstms[0]);
  }

  const roundedPass: Tagger["roundedPass"] = (sentences, guideline) => {
    if (cache.size * 8 * architecture.wordUnits > MOST_CACHED) cache.clear();
    batch++;
    const forms: CachedWord[] = [];
    const fresh = new Map<string, CachedWord>();
    function formOf(token: string): number {
      let word = cache.get(token) ?? fresh.get(token);
      if (!word) {
        word = { projection: undefined, batch: 0, form: 0 };
        fresh.set(token, word);
      }
      if (word.batch !== batch) {
        word.batch = batch;
        word.form = forms.push(word) - 1;
      }
      return word.form;
    }
    const numbered = sentences.map((tokens) => tokens.map(formOf));

    // Copies, since a token cut from a long text may keep all of that text alive.
    const spellings = structuredClone([...fresh.keys()]);
    const projections = fresh.size > 0 ? projectionsOf(spellings) : [];
    spellings.forEach((spelling, i) => {
      const word = fresh.get(spelling)!;
      word.projection = projections[i];
      cache.set(spelling, word);
    });
    const inputs = forms.map(({ projection }) => projection!);
    const scores = roundedLayers(inputs, numbered, wordLstms, head(guideline));
    if (buffer.length < scores.length) buffer = new Float32Array(Math.ceil(1.25 * scores.length));
    buffer.set(scores);
    const pairs = tagger.labels.pairs.length;
    return tf.tensor2d(buffer.subarray(0, scores.length), [scores.length / pairs, pairs]);
  };
  return { ...tagger, roundedPass };
}
