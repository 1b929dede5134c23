/** The worker that runs a lesson's cells, compiled as the Jupyter kernel compiles them. */
import "./globals.ts";
import { resolve } from "node:path";
import { expose } from "comlink";
import { parseStack, type StackFrame } from "../../../base/stack.ts";
import { compileCell } from "../../kernel/cell_compiler.ts";
import { describeThrown, installHooks, nextTurn } from "../../kernel/cell_hooks.ts";
import { Interrupted } from "../../kernel/cell_protocol.ts";
import { explain } from "../../kernel/traceback.ts";
import { MODULES } from "../built.ts";
import type { CellResult, RunRequest } from "../protocol.ts";
import { checksEnded, takeVerdicts, watchChecks } from "./checks.ts";
import { namesAt, namesOf } from "./completion.ts";
import { setOwnFiles } from "./disk.ts";
import { bundleOf, captureConsole, nextCell, publish } from "./display.ts";
import * as interrupt from "./interrupt.ts";

/** The page names its worker after the notebook's folder, where relative imports start. */
const FOLDER = self.name;

/** Each cell's source by its name, such as `cell[3]`. */
const sources = new Map<string, string>();
/** Each cell's name by the blob's address that it ran at, which is all that Safari's stacks give. */
const names = new Map<string, string>();
let needsNewWorker = false;

/** How Chromium, Firefox and Safari say that a script did not arrive. */
const FAILED_IMPORT =
  /(fetch|loading) dynamically imported module|Importing a module script failed/;
const CHECK_CONNECTION =
  "a script of the site did not arrive. Check the connection, and run the cell again";

async function load(specifier: string): Promise<object> {
  const name = specifier.startsWith(".") ? resolve(FOLDER, specifier) : specifier;
  if (Object.hasOwn(MODULES, name)) return watchChecks(name, await MODULES[name]());
  throw new TypeError(
    `"${specifier}" cannot be imported in a browser. The library is in "partial-ner/course"`,
  );
}

/** The frames that are in cells, innermost first, without the names that compiling gave them. */
function framesOf(stack: string): StackFrame[] {
  return parseStack(stack)
    .filter(({ file }) => /^(cell\[\d+\]$|blob:)/.test(file))
    .map(({ functionName, file, line }) => ({
      functionName: functionName.replace(/\$kernel\$|^(Module\.)?default\b.*|[/<].*/g, ""),
      file: names.get(file) ?? file,
      line,
    }));
}

/** Shows an error under the cell. `running` names the cell whose line the result is to have. */
function report(thrown: unknown, running?: string): CellResult["error"] {
  const { name, stack, ...error } = describeThrown(thrown);
  const frames = framesOf(stack);
  const message = error.message.replace(
    /^(Deno is not defined|Can't find variable: Deno)$/,
    "Deno is not in a browser, so this needs JupyterLab",
  );
  const isImport = FAILED_IMPORT.test(message);
  needsNewWorker ||= isImport;
  const cause = isImport ? CHECK_CONNECTION : message;
  const content = explain({ name, message: cause }, sources, frames);
  publish("error", content);
  return { name, message: content.evalue, line: frames.find(({ file }) => file === running)?.line };
}

/** Loads a cell as a module, since Safari gives no line numbers for code that `eval` runs. */
async function compile(source: string, name: string): Promise<() => Promise<unknown>> {
  const code = `export default ${compileCell(source)}\n//# sourceURL=${name}`;
  const url = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
  names.set(url, name);
  try {
    return (await import(url)).default;
  } finally {
    URL.revokeObjectURL(url);
  }
}

/** `stopUrl` is a blob's address, which the page revokes to stop the cell. */
async function run({ source, count, files }: RunRequest, stopUrl: string): Promise<CellResult> {
  const name = `cell[${count}]`;
  sources.set(name, source);
  setOwnFiles(files);
  nextCell();
  interrupt.begin(stopUrl);
  let error;
  try {
    const value = await (await compile(source, name))();
    if (value !== undefined) {
      publish("execute_result", { data: await interrupt.wait(bundleOf(value)) });
    }
    await interrupt.wait(checksEnded());
    await interrupt.wait(nextTurn());
  } catch (thrown) {
    error = report(thrown, name);
  }
  interrupt.end();
  const verdicts = await takeVerdicts();
  nextCell();
  return { error, verdicts, needsNewWorker };
}

/** What the page may call. */
export const CALLS = {
  run,
  stop: interrupt.stop,
  namesAt,
  exportsOf: async (module: string) => namesOf({ ...await load(module) }),
};

installHooks({
  interrupted: [1], // No other thread can set this flag, so every turn of a loop must call `poll`.
  poll: interrupt.poll,
  wait: interrupt.wait,
  import: load,
}, interrupt.check);
captureConsole();

function onUncaught(event: Event, error: unknown): void {
  event.preventDefault();
  if (!(error instanceof Interrupted)) report(error);
}
addEventListener("error", (event) => onUncaught(event, event.error));
addEventListener("unhandledrejection", (event) => onUncaught(event, event.reason));
expose(CALLS);
