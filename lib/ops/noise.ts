/** One draw of dropout. The mask is a pure function of `key`, so every implementation can make it. */
export interface Noise {
  readonly rate: number;
  /** Any 32-bit integer. */
  readonly key: number;
}

/** An element is dropped when the top 24 bits of its hash fall below this. */
export function dropThreshold({ rate }: Noise): number {
  return Math.round(rate * 2 ** 24);
}

/** What dropout multiplies each element by: 0, or 1 / (1 − rate) to keep the mean. */
export function dropoutMask(count: number, noise: Noise): Float32Array {
  return Float32Array.from({ length: count }, (_, index) => {
    let hash = index ^ noise.key;
    hash = Math.imul(hash ^ hash >>> 16, 0x7feb352d);
    hash = Math.imul(hash ^ hash >>> 15, 0x846ca68b);
    return hash >>> 8 < dropThreshold(noise) ? 0 : 1 / (1 - noise.rate);
  });
}
