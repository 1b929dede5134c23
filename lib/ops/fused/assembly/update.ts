// Optimiser steps over `count` floats. Each loop may touch 3 floats past the end.
import { madd, madd64, nmadd } from "./multiply_add";

/** Keeps moments that see only zero gradients from decaying into slow denormal numbers. */
const FLOOR: f32 = 1e-30;

export function sumOfSquares(values: usize, count: usize): f64 {
  const end = values + count * 4;
  v128.store(end, f32x4.splat(0));
  let low = f64x2.splat(0);
  let high = low;
  for (; values < end; values += 16) {
    const a = f64x2.promote_low_f32x4(v128.load64_zero(values));
    const b = f64x2.promote_low_f32x4(v128.load64_zero(values, 8));
    low = madd64(a, a, low);
    high = madd64(b, b, high);
  }
  const sum = f64x2.add(low, high);
  return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1);
}

/** Sets the vector at `at` to decay × itself + added × x, and returns it. */
@inline
function mixAt(at: usize, decay: f32, added: f32, x: v128): v128 {
  const fresh = madd(f32x4.splat(added), x, f32x4.splat(FLOOR));
  const mixed = madd(f32x4.splat(decay), v128.load(at), fresh);
  v128.store(at, mixed);
  return mixed;
}

/** values = decay × values + added × other */
export function mix(values: usize, decay: f32, other: usize, added: f32, count: usize): void {
  for (let i: usize = 0; i < count * 4; i += 16) mixAt(values + i, decay, added, v128.load(other + i));
}

/** Adam on shrink × gradient. The caller folds the bias corrections into `stride` and `epsilon`. */
export function adam(
  weights: usize,
  gradient: usize,
  momentum: usize,
  variance: usize,
  count: usize,
  shrink: f32,
  beta1: f64,
  beta2: f64,
  stride: f32,
  epsilon: f32,
): void {
  const decay1 = <f32> beta1;
  const added1 = <f32> (1 - beta1);
  const decay2 = <f32> beta2;
  const added2 = <f32> (1 - beta2);
  for (let i: usize = 0; i < count * 4; i += 16) {
    const g = f32x4.mul(v128.load(gradient + i), f32x4.splat(shrink));
    const m = mixAt(momentum + i, decay1, added1, g);
    const v = mixAt(variance + i, decay2, added2, f32x4.mul(g, g));
    const step = f32x4.div(m, f32x4.add(f32x4.sqrt(v), f32x4.splat(epsilon)));
    v128.store(weights + i, nmadd(f32x4.splat(stride), step, v128.load(weights + i)));
  }
}
