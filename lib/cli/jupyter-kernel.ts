/**
 * `deno task jupyter-kernel`: what .jupyter/kernels/deno/kernel.json has Jupyter run. That unsets
 * INIT_CWD first, since a task keeps an inherited one, and ours must be the notebook's folder.
 */
import process from "node:process";
import { UserError } from "../base/errors.ts";
import { readText } from "../base/files.ts";
import { installKernel } from "../tools/kernel/install.ts";
import { relay } from "../tools/kernel/relay.ts";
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
  defineCommand("jupyter-kernel", { example: "--install" })
    .argument("[CONNECTION]", "the connection file that Jupyter wrote")
    .option("--install", "register this checkout's kernel with VS Code and your own Jupyter")
    .allowExcessArguments() // Some front ends add arguments that are meant for Python's kernel.
    .action(async (file: string | undefined, { install }: { install?: boolean }) => {
      if (install) {
        if (file) throw new UserError(`--install takes no file, so ${file} has no use`);
        const folder = await installKernel();
        return console.log(`Installed "Deno (partial-ner)". To remove it, delete ${folder}`);
      }
      if (!file) throw new UserError("Give --install, or the connection file that Jupyter wrote");
      endWithJupyter();
      await relay(JSON.parse(await readText(file)));
      Deno.exit(0);
    }),
);
