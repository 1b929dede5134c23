// tanh, sigmoid and exp of several floats at once, to about float32 precision. Coefficients are read
// from memory, because V8 spends several instructions on building each vector constant.
import { madd, nmadd } from "./multiply_add";

/** A minimax rational approximation (Eigen's coefficients): clamps, odd numerator, denominator. */
const TANH = memory.data<f32>([
  -7.99881172180175781, 7.99881172180175781,
  -2.76076847742355e-16, 2.00018790482477e-13, -8.60467152213735e-11, 5.12229709037114e-8,
  1.48572235717979e-5, 6.37261928875436e-4, 4.89352455891786e-3,
  1.19825839466702e-6, 1.18534705686654e-4, 2.26843463243900e-3, 4.89352518554385e-3,
  0.5,
]);

@inline
function coefficient(i: usize): v128 {
  return v128.load32_splat(TANH + 4 * i);
}

/**
 * Stores tanh of eight floats at `to`, or their sigmoid, σ(x) = (1 + tanh(x / 2)) / 2. The two
 * halves go in step and share each coefficient, so that V8 can fuse them into 256-bit operations.
 */
@inline
export function storeSquashed(to: usize, sigmoid: bool, a: v128, b: v128): void {
  const low = coefficient(0);
  const high = coefficient(1);
  const half = coefficient(13);
  if (sigmoid) {
    a = f32x4.mul(a, half);
    b = f32x4.mul(b, half);
  }
  a = f32x4.pmin(f32x4.pmax(a, low), high);
  b = f32x4.pmin(f32x4.pmax(b, low), high);
  const aa = f32x4.mul(a, a);
  const bb = f32x4.mul(b, b);
  let k = coefficient(2);
  let pa = k;
  let pb = k;
  k = coefficient(3), pa = madd(aa, pa, k), pb = madd(bb, pb, k);
  k = coefficient(4), pa = madd(aa, pa, k), pb = madd(bb, pb, k);
  k = coefficient(5), pa = madd(aa, pa, k), pb = madd(bb, pb, k);
  k = coefficient(6), pa = madd(aa, pa, k), pb = madd(bb, pb, k);
  k = coefficient(7), pa = madd(aa, pa, k), pb = madd(bb, pb, k);
  k = coefficient(8), pa = madd(aa, pa, k), pb = madd(bb, pb, k);
  let qa = coefficient(9);
  let qb = qa;
  k = coefficient(10), qa = madd(aa, qa, k), qb = madd(bb, qb, k);
  k = coefficient(11), qa = madd(aa, qa, k), qb = madd(bb, qb, k);
  k = coefficient(12), qa = madd(aa, qa, k), qb = madd(bb, qb, k);
  a = f32x4.div(f32x4.mul(a, pa), qa);
  b = f32x4.div(f32x4.mul(b, pb), qb);
  if (sigmoid) {
    a = madd(a, half, half);
    b = madd(b, half, half);
  }
  v128.store(to, a);
  v128.store(to, b, 16);
}

/** log₂ e, ln 2 in a high and a low part, then the Taylor coefficients 1/6! … 1/2!, 1. */
const EXP = memory.data<f32>([
  1.44269504089, 0.693359375, -2.12194440e-4,
  1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 0.5, 1,
]);

/** For −87 < x ≤ 0, as 2ⁿ eʳ with |r| ≤ ln 2 / 2. */
@inline
export function exp(x: v128): v128 {
  const n = f32x4.nearest(f32x4.mul(x, v128.load32_splat(EXP)));
  let r = nmadd(n, v128.load32_splat(EXP, 4), x);
  r = nmadd(n, v128.load32_splat(EXP, 8), r);
  let p = madd(r, v128.load32_splat(EXP, 12), v128.load32_splat(EXP, 16));
  p = madd(r, p, v128.load32_splat(EXP, 20));
  p = madd(r, p, v128.load32_splat(EXP, 24));
  p = madd(r, p, v128.load32_splat(EXP, 28));
  p = madd(r, p, v128.load32_splat(EXP, 32));
  p = madd(r, p, v128.load32_splat(EXP, 32));
  return i32x4.add(p, i32x4.shl(i32x4.trunc_sat_f32x4_s(n), 23));
}
