/**
 * One kernel for many notebooks. Loading the library, Plotly and the stored runs takes longer than
 * most lessons' own cells, and here it happens once.
 */
import assert from "node:assert/strict";
import { CELL_PREFIX } from "../../lib/base/cell_names.ts";
import { startKernel } from "../../lib/tools/kernel/kernel.ts";
import { executeRequest } from "../../lib/tools/kernel/messages.ts";
import { CELL_SECONDS } from "../../lib/tools/notebooks/execute.ts";
import { codeCells, type Notebook } from "../../lib/tools/notebooks/notebook.ts";
import { OutputRecorder } from "../../lib/tools/notebooks/outputs.ts";
import { notebookOf, textsOf } from "./support.ts";

export interface CourseKernel extends AsyncDisposable {
  /** Forgets every name that a cell has declared. The reader's own runs now go in `out`. */
  startAfresh(out: string): Promise<void>;
  /** Gives a copy with fresh outputs, or throws at the first cell that fails. */
  run(notebook: Notebook): Promise<Notebook>;
  /** Whether a cell has looked for a corpus since `startAfresh`. */
  soughtCorpus(): Promise<boolean>;
}

// These two cells keep `globalThis` in a local name, since forgetting the cells' names also takes
// away their aliases of the real globals.

/** The cache is the first place where a corpus is sought, so a read there shows that one is wanted. */
const WATCH_FOR_CORPUS = `{
  const global = globalThis;
  const { readFile } = Deno;
  Deno.readFile = (path, options) => {
    global.soughtCorpus ||= /data.cache/.test(path);
    return readFile(path, options);
  };
}`;

const FORGET_NAMES = `{
  const global = globalThis;
  const keys = Object.getOwnPropertyNames(global);
  global.soughtCorpus = false;
  for (const key of keys) if (key.startsWith(${JSON.stringify(CELL_PREFIX)})) delete global[key];
}`;

/** As in Jupyter, `folder` must be that of the notebooks, whose imports are relative to it. */
export async function openCourseKernel(
  folder: string,
  env: Record<string, string>,
): Promise<CourseKernel> {
  const kernel = await startKernel({ cwd: folder, env: { ...Deno.env.toObject(), ...env } });

  async function run(source: Notebook): Promise<Notebook> {
    const notebook = structuredClone(source);
    const recorder = new OutputRecorder();
    for (const { cell, place } of codeCells(notebook)) {
      cell.outputs = [];
      cell.execution_count = kernel.executionCount + 1;
      const timer = setTimeout(() => kernel.interrupt(), CELL_SECONDS * 1000);
      await kernel.execute(executeRequest(cell.source), (message) => recorder.record(cell, message))
        .finally(() => clearTimeout(timer));
      const error = cell.outputs.find((output) => output.output_type === "error");
      if (error) assert.fail(`Cell ${place}: ${error.ename}: ${error.evalue}\n\n${cell.source}`);
    }
    return notebook;
  }

  await run(notebookOf(WATCH_FOR_CORPUS));
  return {
    run,
    async startAfresh(out) {
      const setOut = `Deno.env.set("PARTIAL_NER_OUT", ${JSON.stringify(out)});`;
      await run(notebookOf(setOut, FORGET_NAMES));
    },
    async soughtCorpus() {
      const [answer] = textsOf(await run(notebookOf("globalThis.soughtCorpus")));
      return answer === "[true]";
    },
    [Symbol.asyncDispose]: () => kernel[Symbol.asyncDispose](),
  };
}
