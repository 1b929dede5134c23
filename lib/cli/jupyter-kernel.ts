/**
 * `deno task jupyter-kernel`: what .jupyter/kernels/deno/kernel.json has Jupyter run. That unsets
 * INIT_CWD first, since a task keeps an inherited one, and ours must be the notebook's folder.
 */
import process from "node:process";
import { readBytes } from "../base/files.ts";
import { relay } from "../course/relay.ts";
import { defineCommand, runCommand } from "./command.ts";

/** A Jupyter that crashes asks for no shutdown. On Windows, its variable is not a process id. */
function endWithJupyter(): void {
  const pid = Number(Deno.env.get("JPY_PARENT_PID"));
  if (!pid || Deno.build.os === "windows") return;
  setInterval(() => {
    try {
      process.kill(pid, 0);
    } catch {
      Deno.exit(1);
    }
  }, 1000);
}

await runCommand(
  defineCommand("jupyter-kernel", "Serve Deno's kernel to Jupyter, which starts this itself.")
    .argument("<CONNECTION>", "the connection file that Jupyter wrote")
    .allowExcessArguments() // Some front ends add arguments that are meant for Python's kernel.
    .action(async (file: string) => {
      endWithJupyter();
      await relay(JSON.parse(new TextDecoder().decode(await readBytes(file))));
      Deno.exit(0);
    }),
);
