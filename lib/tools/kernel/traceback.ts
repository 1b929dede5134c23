/** Stack traces as a student needs them: the cells' own lines, and the way into the library. */
import { withoutCellPrefix } from "../../base/cell_names.ts";
import type { Thrown } from "./cell_protocol.ts";
import { parseStack, type StackFrame } from "../../base/stack.ts";

/** Each cell's source, by the file name that it ran under, such as `cell[3]`. */
export type Sources = ReadonlyMap<string, string>;

/** The project's folder, as Deno writes it in a stack trace. */
const CHECKOUT = decodeURIComponent(new URL("../../..", import.meta.url).href);
/** Frames of Deno's, of packages, and of this kernel. */
const HIDDEN =
  /^(ext|node):|\/(node_modules|npm)\/|^lib\/(tools\/kernel\/cell_\w+|base\/interrupt)\.ts$/;
const MOST_FRAMES = 10;

function describeFrames(frames: readonly StackFrame[], sources: Sources): string[] {
  const shown = frames.flatMap(({ functionName: name, file: url, line }) => {
    const file = url.replace(CHECKOUT, "");
    if (HIDDEN.test(file)) return [];
    const within = name && !/<anonymous>$|^Timeout\./.test(name) ? `, in ${name}` : "";
    const source = sources.get(file);
    if (source === undefined) return `  at ${file}, line ${line}${within}`;
    // A cell goes by the number that JupyterLab shows beside it, and its line is quoted.
    const text = source.split("\n")[line - 1]?.trim() ?? "";
    return `  at ${file.replace("[", " [")}, line ${line}${within}\n      ${text}`.trimEnd();
  });
  // A recursion shows each of its lines once, and a deep call keeps both of its ends.
  const distinct = [...new Set(shown)];
  const excess = distinct.length - MOST_FRAMES;
  return excess > 1 ? distinct.toSpliced(MOST_FRAMES / 2, excess, "  …") : distinct;
}

/** The content of Jupyter's `error` message. `frames` stand in for those of the error's stack. */
export function explain(
  { name, message, stack = "" }: Thrown,
  sources: Sources = new Map(),
  frames: readonly StackFrame[] = parseStack(stack),
): { ename: string; evalue: string; traceback: string[] } {
  const evalue = withoutCellPrefix(message).replace(
    /^Cannot assign to read only property '(.+)' of object '(#<\w*(Window|GlobalScope)>|\[object \w*(Window|GlobalScope)\])'$/,
    "$1 is a constant: declare it with let to assign to it",
  );
  const lines = describeFrames(frames, sources);
  return { ename: name, evalue, traceback: [`${name}: ${evalue}`, ...lines] };
}
