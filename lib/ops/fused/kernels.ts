/** The WebAssembly kernels, in the fastest build that this runtime accepts. */
import { type Kernels, PLAIN_SIMD, RELAXED_SIMD } from "./compiled.ts";

// Node 20 and many Safaris lack relaxed SIMD.
const binary = [RELAXED_SIMD, PLAIN_SIMD]
  .map((base64) => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)))
  .find((bytes) => WebAssembly.validate(bytes));
if (!binary) throw new Error("partial-ner needs a runtime with WebAssembly SIMD");

export const kernels = (await WebAssembly.instantiate(binary)).instance
  .exports as unknown as Kernels;
