#!/usr/bin/env -S deno run --no-prompt --no-remote -RWE --allow-run
/**
 * The dispatcher, through which both `deno task NAME` and the installed `partial-ner NAME` start.
 * A command is the file of that name beside this one, which parses the remaining arguments.
 */
import { moduleUrl } from "../base/modules.ts";
import { fastestV8Settings, v8Arguments } from "../ops/v8/options.ts";
import { launchedAs, UNDER_TASK } from "./command.ts";
import { runInChild } from "./child_process.ts";
import { descriptionOf, INSTALLED, isTask, permissionsOf, type TaskName } from "../tools/tasks.ts";
import { giveUp, isGranted } from "./permissions.ts";

/** These spend their time in our WebAssembly kernels, which V8's options make much faster. */
const COMPUTING: readonly string[] = ["train", "tag", "suggest", "biomedical"];

const HELP_FLAGS = ["--help", "-h"];

function fail(message: string): never {
  console.error(`error: ${message}`);
  Deno.exit(1);
}

function overview(): string {
  const lines = INSTALLED.map((name) => `  ${name.padEnd(10)}${descriptionOf(name)}`);
  return `Example: partial-ner tag --model biomedical abstracts.txt

Usage: partial-ner COMMAND [--help] …

Commands:
${lines.join("\n")}`;
}

/** The installed program has the permissions of all its commands, so each gives up the others'. */
function keepOnlyPermissionsOf(task: TaskName): void {
  if (!permissionsOf(task).includes("--allow-run")) giveUp("run");
}

function installedCommand(name: string | undefined): TaskName {
  if (name !== undefined && HELP_FLAGS.includes(name)) {
    console.log(overview());
    Deno.exit(0);
  }
  const task = INSTALLED.find((installed) => installed === name);
  const advice = `use partial-ner ${INSTALLED.join("|")}`;
  if (name === undefined) fail(`no command; ${advice}`);
  if (!isTask(name)) fail(`unknown command '${name}'; ${advice}`);
  if (!task) fail(`${name} is a task of the checkout: run deno task ${name} there`);
  // Nothing has changed folder, so this could only be left over from some outer task.
  Deno.env.delete("INIT_CWD");
  launchedAs("partial-ner");
  keepOnlyPermissionsOf(task);
  return task;
}

async function dispatch(name: TaskName): Promise<void> {
  const command = moduleUrl(`cli/${name}`);
  const onlyHelp = Deno.args.some((arg) => HELP_FLAGS.includes(arg));
  const computes = COMPUTING.includes(name) ||
    name === "inspect" && Deno.args.some((arg) => /^--model(=|$)/.test(arg));
  // V8 takes options only when a process starts.
  const options = computes && isGranted("run") && !onlyHelp
    ? v8Arguments(await fastestV8Settings())
    : [];
  if (options.length > 0) await runInChild(name, [...options, command, ...Deno.args]);
  else await import(command);
}

// In the npm package, the name `Deno` alone may be a shim that serves the library under Node.
if (!("Deno" in globalThis)) {
  fail(
    "partial-ner runs on Deno, not Node. Install Deno (deno.com, or npm install deno), " +
      "and start it as: npx partial-ner",
  );
}
const name = Deno.args.shift();
await dispatch(Deno.env.get(UNDER_TASK) && isTask(name) ? name : installedCommand(name));
