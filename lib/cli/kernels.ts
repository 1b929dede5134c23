import asc from "assemblyscript/asc";
import { dirname, join } from "node:path";
import { UserError } from "../base/errors.ts";
import { projectPath, readBytes, writeAtomically } from "../base/files.ts";
import { sha256 } from "../base/hash.ts";
import { defineCommand, runCommand } from "./command.ts";

const BINARIES = ["lib/ops/fused/kernels.wasm", "lib/vectors/kernels.wasm"];
const FLAGS = ["-O3", "--noAssert", "--runtime", "stub", "--enable", "simd,relaxed-simd"];

/** Compiles the `assembly` folder that stands beside `binary`. */
async function compile(binary: string): Promise<Uint8Array> {
  let compiled: Uint8Array = new Uint8Array();
  const source = join(dirname(binary), "assembly", "index.ts");
  const { error } = await asc.main([source, "--baseDir", projectPath(), "-o", binary, ...FLAGS], {
    stderr: { write: (text) => console.error(String(text).trimEnd()) },
    writeFile(name, contents) {
      if (name.endsWith(".wasm")) compiled = contents as Uint8Array;
    },
  });
  if (error) throw new UserError(`Cannot compile ${source}: ${error.message}`);
  return compiled;
}

await runCommand(
  defineCommand("kernels", "Compile the WebAssembly kernels from their AssemblyScript source.")
    .option("--check", "write nothing, and fail if a committed binary differs from its source")
    .action(async ({ check }: { check?: boolean }) => {
      for (const binary of BINARIES) {
        const compiled = await compile(binary);
        if (!check) await writeAtomically(projectPath(binary), compiled);
        else if (sha256(compiled) !== sha256(await readBytes(projectPath(binary)))) {
          throw new UserError(`${binary} differs from its source: run deno task kernels`);
        }
        console.log(`${binary}: ${compiled.length} bytes, ${check ? "up to date" : "written"}`);
      }
    }),
);
