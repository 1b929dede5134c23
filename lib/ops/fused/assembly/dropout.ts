/** In place, with the mask of ../../noise.ts. It may write 3 floats past the end. */
export function dropout(values: usize, count: usize, key: i32, threshold: i32, scale: f32): void {
  let index = i32x4(0, 1, 2, 3);
  for (const end = values + count * 4; values < end; values += 16) {
    let hash = v128.xor(index, i32x4.splat(key));
    hash = i32x4.mul(v128.xor(hash, i32x4.shr_u(hash, 16)), i32x4.splat(0x7feb352d));
    hash = i32x4.mul(v128.xor(hash, i32x4.shr_u(hash, 15)), i32x4.splat(0x846ca68b));
    const survivors = i32x4.ge_s(i32x4.shr_u(hash, 8), i32x4.splat(threshold));
    v128.store(values, v128.and(f32x4.mul(v128.load(values), f32x4.splat(scale)), survivors));
    index = i32x4.add(index, i32x4.splat(4));
  }
}
