/**
 * The layers that run for every token, in 16-bit integers and with no gradient: the word LSTMs, and
 * the CRF's weights over them. H is the units of a direction.
 */
import { sum } from "../../base/numbers.ts";
import type { LstmWeights, Sequences } from "../ops.ts";
import type { tf } from "../tf.ts";
import { kernels } from "./kernels.ts";
import { countOutputs, sizesOf } from "./lstm.ts";
import { type Address, allocate, floatsAt, putIntegers, zeros } from "./memory.ts";
import { beginOp, putTensor, requireShape } from "./tensors.ts";

/** The kernels read this many sentences side by side. */
const LANES = 4;

/**
 * Deals the sentences into lanes, each to the lane that is shortest so far. Returns
 * [steps × 3 × lanes], as `roundedLstm` takes it. A lane that has ended reads `spareToken`.
 */
function scheduleOf(sentences: Sequences, spareToken: number): Int32Array {
  const ends = new Array<number>(LANES).fill(0);
  const places = sentences.map(({ length }) => {
    const start = Math.min(...ends);
    const lane = ends.indexOf(start);
    ends[lane] += length;
    return 3 * LANES * start + lane;
  });
  const schedule = new Int32Array(3 * LANES * Math.max(...ends));
  for (let at = 0; at < schedule.length; at += 3 * LANES) schedule.fill(spareToken, at, at + LANES);
  let token = 0;
  sentences.forEach((forms, s) => {
    forms.forEach((form, t) => {
      const at = places[s] + 3 * LANES * t;
      schedule[at] = token++;
      schedule[at + LANES] = form;
      schedule[at + 2 * LANES] = s + 1;
    });
  });
  return schedule;
}

/** Rounds the matrix that has the rows of `blocks`, one block under another. */
function putRounded(columns: number, ...blocks: Float32Array[]): Address {
  const pairs = Math.ceil(sum(blocks.map(({ length }) => length)) / columns / 2);
  const panels = allocate(Math.ceil(columns / 8) * (pairs + 1) * 8);
  const stacked = zeros(2 * pairs * columns);
  let to = stacked;
  for (const block of blocks) {
    floatsAt(to, block.length).set(block);
    to += block.byteLength;
  }
  kernels.packRounded(panels, stacked, pairs, columns);
  return panels;
}

/** Direction d's half of some weights. */
function directionOf(weights: tf.Tensor, d: number): Float32Array {
  const half = weights.size / 2;
  return weights.dataSync<"float32">().subarray(d * half, (d + 1) * half);
}

/**
 * [tokens × columns]: BiLSTMs of one size, and then x `weights` + `bias`. `sentences` are indices
 * into `projections`, each of which is [2 × 4H]: x W + b of the first LSTM, from `project`. The
 * result is a view of the kernels' memory, which the next op overwrites.
 */
export function roundedLayers(
  projections: readonly Float32Array[],
  sentences: Sequences,
  lstms: readonly LstmWeights[],
  [weights, bias]: readonly [tf.Tensor2D, tf.Tensor1D],
): Float32Array {
  const [, H] = sizesOf(lstms[0]);
  for (const lstm of lstms.slice(1)) {
    sizesOf(lstm, 2 * H);
    requireShape("LSTM recurrent weights", lstm.recurrent, [2, H, 4 * H]);
  }
  const columns = bias.size;
  requireShape("weights", weights, [2 * H, columns]);
  const tokens = countOutputs(sentences, projections.length, "every");
  // At least one row is spare, for the lanes that have ended.
  const rows = LANES * Math.ceil((tokens + 1) / LANES);

  beginOp();
  const order = scheduleOf(sentences, tokens);
  const schedule = putIntegers(order);
  const steps = order.length / (3 * LANES);
  const projected = allocate(projections.length * 8 * H);
  const table = floatsAt(projected, projections.length * 8 * H);
  projections.forEach((projection, form) => table.set(projection, form * 8 * H));
  const states = zeros(LANES * 6 * (H + 8));
  const strip = allocate(LANES * 2 * (H + 2));

  let x = 0;
  lstms.forEach((lstm, layer) => {
    const isFirst = layer === 0;
    const starts = isFirst ? projected : putTensor(lstm.bias);
    const blocks = isFirst ? [lstm.recurrent] : [lstm.input, lstm.recurrent];
    const out = allocate(rows * 2 * H);
    for (const d of [0, 1]) {
      kernels.roundedLstm(
        out + 4 * d * H,
        2 * H,
        schedule,
        steps,
        d > 0,
        H,
        starts + 4 * d * 4 * H,
        isFirst ? 8 * H : 0,
        x,
        isFirst ? 0 : 2 * H,
        putRounded(4 * H, ...blocks.map((block) => directionOf(block, d))),
        states,
        strip,
      );
    }
    x = out;
  });
  const panels = putRounded(columns, weights.dataSync<"float32">());
  const scores = allocate(rows * columns);
  kernels.roundedAffine(scores, x, panels, putTensor(bias), rows, H, columns, strip);
  return floatsAt(scores, tokens * columns);
}
