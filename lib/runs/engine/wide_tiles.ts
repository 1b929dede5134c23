/** Preloaded into a process whose V8 fuses pairs of SIMD vectors. */
import { kernels } from "../../ops/fused/kernels.ts";

kernels.useWideTiles(true);
