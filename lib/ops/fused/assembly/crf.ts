// The CRF over one sentence of T tokens, L labels and P legal pairs.
//
//   scores     [T × P] float32   log potentials
//   sources    [P] int32         each pair's previous label
//   firstPair  [L + 1] int32     the pairs into label y are firstPair[y]…firstPair[y + 1]
//   allowed    [T × L] bytes     the mask; address 0 allows everything
//   factors    [T × L] float32   multiply each allowed label's weight; address 0 stands for all 1
//
// Label 0 stands on both sides of the sentence, so the sources of its pairs are the legal ends.
import { exp } from "./functions";

// Within these limits no path is ever rounded to zero: one step shrinks a float64 by e⁻⁸⁰ at most.
const WIDEST_SPREAD: f32 = 80;
const SMALLEST_ALPHA: f64 = 1e-200;

@inline
function int(array: usize, i: usize): usize {
  return load<u32>(array + i * 4);
}

/** potentials = exp(scores − their maximum). False if they are too far apart for float32. */
function exponentiate(potentials: usize, scores: usize, P: usize): bool {
  let highs = v128.load32_splat(scores);
  let lows = highs;
  let p: usize = 0;
  for (; p + 4 <= P; p += 4) {
    const four = v128.load(scores + p * 4);
    highs = f32x4.pmax(highs, four);
    lows = f32x4.pmin(lows, four);
  }
  for (; p < P; p++) {
    const one = v128.load32_splat(scores + p * 4);
    highs = f32x4.pmax(highs, one);
    lows = f32x4.pmin(lows, one);
  }
  highs = f32x4.pmax(highs, v128.shuffle<f32>(highs, highs, 2, 3, 0, 1));
  highs = f32x4.pmax(highs, v128.shuffle<f32>(highs, highs, 1, 0, 3, 2));
  for (p = 0; p < P; p += 4) {
    v128.store(potentials + p * 4, exp(f32x4.sub(v128.load(scores + p * 4), highs)));
  }
  return i32x4.all_true(f32x4.le(f32x4.sub(highs, lows), f32x4.splat(WIDEST_SPREAD)));
}

/** Returns log Z less the rows' maxima, and adds sign × the pair marginals to `gradient`. */
function forwardBackward(
  potentials: usize,
  gradient: usize,
  sign: f64,
  allowed: usize,
  factors: usize,
  T: usize,
  L: usize,
  P: usize,
  sources: usize,
  firstPair: usize,
  work: usize,
): f64 {
  // alpha is [(T + 1) × L]. Row t + 1 sums to 1, and shrink[t] is what it was multiplied by.
  const alpha = work;
  const shrink = alpha + (T + 1) * L * 8;
  let beta = shrink + T * 8;
  let earlier = beta + L * 8;
  memory.fill(alpha, 0, L * 8);
  store<f64>(alpha, 1);
  let logZ: f64 = 0;
  for (let t: usize = 0; t < T; t++) {
    const before = alpha + t * L * 8;
    const row = before + L * 8;
    const phi = potentials + t * P * 4;
    let rowSum: f64 = 0;
    for (let y: usize = 0; y < L; y++) {
      let sum: f64 = 0;
      if (!allowed || load<u8>(allowed + t * L + y)) {
        for (let p = int(firstPair, y), end = int(firstPair, y + 1); p < end; p++) {
          sum += load<f64>(before + int(sources, p) * 8) * load<f32>(phi + p * 4);
        }
        if (factors) sum *= load<f32>(factors + (t * L + y) * 4);
      }
      if (sum > 0 && sum < SMALLEST_ALPHA) return NaN;
      store<f64>(row + y * 8, sum);
      rowSum += sum;
    }
    const factor = 1 / rowSum;
    for (let y: usize = 0; y < L; y++) store<f64>(row + y * 8, load<f64>(row + y * 8) * factor);
    store<f64>(shrink + t * 8, factor);
    logZ += Math.log(rowSum);
  }

  const ends = int(firstPair, 1);
  let ending: f64 = 0;
  for (let p: usize = 0; p < ends; p++) ending += load<f64>(alpha + (T * L + int(sources, p)) * 8);
  if (!(ending > 0)) return NaN;
  memory.fill(beta, 0, L * 8);
  for (let p: usize = 0; p < ends; p++) store<f64>(beta + int(sources, p) * 8, 1 / ending);

  // Invariant: alpha[t + 1][y] × beta[y] is the probability of label y at token t.
  for (let t = T; t-- > 0;) {
    const before = alpha + t * L * 8;
    const phi = potentials + t * P * 4;
    const out = gradient + t * P * 4;
    memory.fill(earlier, 0, L * 8);
    for (let y: usize = 0; y < L; y++) {
      if (load<f64>(before + (L + y) * 8) == 0) continue; // Masked or out of reach.
      let after = load<f64>(beta + y * 8) * load<f64>(shrink + t * 8);
      if (factors) after *= load<f32>(factors + (t * L + y) * 4);
      for (let p = int(firstPair, y), end = int(firstPair, y + 1); p < end; p++) {
        const from = int(sources, p) * 8;
        const onward = after * load<f32>(phi + p * 4);
        store<f64>(earlier + from, load<f64>(earlier + from) + onward);
        // Adding and removing 1e-4 rounds away the tiny values that would become denormals.
        const marginal = (load<f64>(before + from) * onward + 1e-4) - 1e-4;
        store<f32>(out + p * 4, load<f32>(out + p * 4) + <f32> (sign * marginal));
      }
    }
    const spent = beta;
    beta = earlier;
    earlier = spent;
  }
  return logZ + Math.log(ending);
}

/**
 * log Z − log Z(allowed), with its gradient added to `gradient` [T × P]. NaN means that rescaled
 * probabilities cannot hold this sentence, and the caller must redo it in log space.
 * `potentials` is scratch for T × P + 3 floats, and `work` for (T + 3) × L + T doubles.
 * `factors` weigh the second term only, and lie between e⁻⁸⁰ and 1.
 */
export function crfLoss(
  scores: usize,
  gradient: usize,
  allowed: usize,
  T: usize,
  L: usize,
  P: usize,
  sources: usize,
  firstPair: usize,
  potentials: usize,
  work: usize,
  factors: usize,
): f64 {
  for (let t: usize = 0; t < T; t++) {
    if (!exponentiate(potentials + t * P * 4, scores + t * P * 4, P)) return NaN;
  }
  const all = forwardBackward(potentials, gradient, 1, 0, 0, T, L, P, sources, firstPair, work);
  const some = forwardBackward(potentials, gradient, -1, allowed, factors, T, L, P, sources, firstPair, work);
  return max(0, all - some);
}

/** log Z(allowed), with its gradient added to `gradient`. NaN and the scratch are as in `crfLoss`. */
export function logPartition(
  scores: usize,
  gradient: usize,
  allowed: usize,
  T: usize,
  L: usize,
  P: usize,
  sources: usize,
  firstPair: usize,
  potentials: usize,
  work: usize,
): f64 {
  let maxima: f64 = 0;
  for (let t: usize = 0; t < T; t++) {
    const row = scores + t * P * 4;
    if (!exponentiate(potentials + t * P * 4, row, P)) return NaN;
    let high = load<f32>(row);
    for (let p: usize = 1; p < P; p++) high = max(high, load<f32>(row + p * 4));
    maxima += high;
  }
  return maxima + forwardBackward(potentials, gradient, 1, allowed, 0, T, L, P, sources, firstPair, work);
}

/** The best way into label y from the row `before`. Ties go to the lowest previous label. */
@inline
function bestSource(before: usize, step: usize, y: usize, sources: usize, firstPair: usize): usize {
  let best = -Infinity;
  let source: usize = 0;
  for (let p = int(firstPair, y), end = int(firstPair, y + 1); p < end; p++) {
    const score = load<f64>(before + int(sources, p) * 8) + (step ? load<f32>(step + p * 4) : 0);
    if (score > best) {
      best = score;
      source = int(sources, p);
    }
  }
  return source;
}

/** Writes the best path to `path` [T] and returns its log score. `delta` is (T + 1) × L doubles. */
export function viterbi(
  scores: usize,
  path: usize,
  allowed: usize,
  T: usize,
  L: usize,
  P: usize,
  sources: usize,
  firstPair: usize,
  delta: usize,
): f64 {
  for (let y: usize = 0; y < L; y++) store<f64>(delta + y * 8, y ? -Infinity : 0);
  for (let t: usize = 0; t < T; t++) {
    const before = delta + t * L * 8;
    const step = scores + t * P * 4;
    for (let y: usize = 0; y < L; y++) {
      // A vector maximum has no branch to mispredict. Only its first lane matters.
      let best = f64x2.splat(-Infinity);
      if (!allowed || load<u8>(allowed + t * L + y)) {
        for (let p = int(firstPair, y), end = int(firstPair, y + 1); p < end; p++) {
          const score = load<f64>(before + int(sources, p) * 8) + load<f32>(step + p * 4);
          best = f64x2.pmax(best, f64x2.splat(score));
        }
      }
      v128.store64_lane(before + (L + y) * 8, best, 0);
    }
  }
  let label = bestSource(delta + T * L * 8, 0, 0, sources, firstPair);
  const logScore = load<f64>(delta + (T * L + label) * 8);
  for (let t = T; t-- > 0;) {
    store<u32>(path + t * 4, <u32> label);
    label = bestSource(delta + t * L * 8, scores + t * P * 4, label, sources, firstPair);
  }
  return logScore;
}
