/**
 * Loaded first into a process whose V8 checks no bounds. Our kernels may run there, since the ops
 * check their shapes; other WebAssembly counts on V8 to do so, and is refused.
 */
import type { Kernels } from "../../ops/fused/compiled.ts";

/** `#wide` says that V8 also fuses pairs of SIMD vectors. */
const wide = import.meta.url.endsWith("#wide");
const { instantiate, Module } = WebAssembly;

function refuse(): never {
  throw new Error(
    "For speed, this process checks no bounds in WebAssembly, so it runs only partial-ner's own. " +
      "Start it with PARTIAL_NER_PLAIN_V8=1 to run any",
  );
}

Object.assign(WebAssembly, {
  Instance: refuse,
  instantiateStreaming: refuse,
  // By name and not by bytes, since a notebook may import another release of the library.
  async instantiate(source: BufferSource | WebAssembly.Module) {
    const module = source instanceof Module ? source : new Module(source as BufferSource);
    if (!Module.exports(module).some(({ name }) => name === "useWideTiles")) refuse();
    const instance = await instantiate(module);
    (instance.exports as unknown as Kernels).useWideTiles(wide);
    return { module, instance };
  },
});
