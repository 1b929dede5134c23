/** Preloaded into a process whose V8 fuses pairs of SIMD vectors. */
import { useWideTiles } from "../../ops/fused/kernels.wasm";

useWideTiles(1);
