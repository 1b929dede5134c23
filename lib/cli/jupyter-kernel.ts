/** `deno task jupyter-kernel`: what .jupyter/kernels/deno/kernel.json has Jupyter run. */
import { readBytes } from "../base/files.ts";
import { relay } from "../course/relay.ts";
import { defineCommand, runCommand } from "./command.ts";

await runCommand(
  defineCommand("jupyter-kernel", "Serve Deno's kernel to Jupyter, which starts this itself.")
    .argument("<CONNECTION>", "the connection file that Jupyter wrote")
    .allowExcessArguments() // Some front ends add arguments that are meant for Python's kernel.
    .action(async (file: string) => {
      await relay(JSON.parse(new TextDecoder().decode(await readBytes(file))));
      Deno.exit(0);
    }),
);
