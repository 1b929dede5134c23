/** What every command shares: argument parsing, and one line in place of a stack trace. */
import { Command, InvalidArgumentError } from "commander";
import { UserError } from "../base/errors.ts";

let launcher = "deno task";

/** Sets what `--help` shows before a command's name. */
export function launchedAs(program: string): void {
  launcher = program;
}

export function defineCommand(name: string, description: string): Command {
  return new Command(`${launcher} ${name}`).description(description).configureOutput({
    outputError: (message, write) => write(`${message.trim().replaceAll("\n", " ")}\n`),
    // Our help has no colours, and on Windows asking about them takes the `osRelease` permission.
    getOutHasColors: () => false,
    getErrHasColors: () => false,
  });
}

/** An option parser for whole numbers from `least` to `most`. */
export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && +text >= least && +text <= most) return +text;
    throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
  };
}

/** Runs a command's action. Any other error than these two is our bug, and keeps its stack trace. */
export async function runCommand(command: Command, args: string[] = Deno.args): Promise<void> {
  // `deno task` starts in the checkout, but the user's paths are relative to where they stand.
  Deno.chdir(Deno.env.get("INIT_CWD") ?? ".");
  try {
    await command.parseAsync(args, { from: "user" });
  } catch (error) {
    // Deno refuses paths under /dev, /proc and /sys to all but -A, and its message says so.
    if (!(error instanceof UserError || error instanceof Deno.errors.NotCapable)) throw error;
    console.error(`error: ${error.message}`);
    Deno.exit(1);
  }
}
