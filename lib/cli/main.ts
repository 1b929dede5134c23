#!/usr/bin/env -S deno run --no-prompt --no-remote -RWE
/** `partial-ner`: the commands that make sense outside a checkout, as one installed program. */
import { launchedAs } from "./command.ts";

const COMMANDS = new Map<string, () => Promise<unknown>>([
  ["train", () => import("./train.ts")],
  ["tag", () => import("./tag.ts")],
  ["evaluate", () => import("./evaluate.ts")],
  ["inspect", () => import("./inspect.ts")],
  ["convert", () => import("./convert.ts")],
]);
const USAGE = `partial-ner ${[...COMMANDS.keys()].join("|")} [--help] …`;

// Each command parses the arguments that are left.
const name = Deno.args.shift(), run = COMMANDS.get(name ?? "");
// Nothing has changed folder, so this could only be left over from some outer task.
Deno.env.delete("INIT_CWD");
// One program has the permissions of all five, so each gives up those that it does not need.
if (name !== "train") Deno.permissions.revokeSync({ name: "run" });
if (name === "inspect") Deno.permissions.revokeSync({ name: "write" });
launchedAs("partial-ner");
if (run) await run();
else if (name === "--help" || name === "-h") console.log(`Usage: ${USAGE}`);
else {
  console.error(`error: ${name ? `unknown command '${name}'` : "no command"}; use ${USAGE}`);
  Deno.exit(1);
}
