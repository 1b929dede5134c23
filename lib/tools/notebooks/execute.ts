/** Runs notebooks from top to bottom on the real kernel, without Python. */
import { dirname, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { deadline } from "../../base/deadline.ts";
import { type FileKind, saveFile } from "../../base/destination.ts";
import { UserError } from "../../base/errors.ts";
import { projectPath } from "../../base/files.ts";
import { host } from "../../base/host.ts";
import type { KernelOptions } from "../kernel/deno_kernel.ts";
import { startKernel } from "../kernel/kernel.ts";
import { executeRequest, type Message } from "../kernel/messages.ts";
import { codeCells, formatNotebook, type Notebook, readNotebook } from "./notebook.ts";
import { OutputRecorder } from "./outputs.ts";
import { lessonPaths, nameOf } from "./course.ts";
import { relativePath } from "../paths.ts";

export const CELL_SECONDS = 600;

export interface RunOptions extends Pick<KernelOptions, "env"> {
  /** How long one cell may take. */
  cellSeconds?: number;
}

interface BatchOptions {
  /** How many at a time. Default: one a core. */
  jobs?: number;
  onDone?(done: { name: string; seconds: number }): void;
}

/** Gives a copy with fresh outputs. As in Jupyter, the kernel starts in the folder of `path`. */
export async function executeNotebook(
  source: Notebook,
  path: string,
  { env, cellSeconds = CELL_SECONDS }: RunOptions = {},
): Promise<Notebook> {
  const notebook = structuredClone(source);
  const recorder = new OutputRecorder();
  let where = nameOf(path);
  try {
    await using kernel = await startKernel({ cwd: dirname(resolve(path)), env });
    for (const [i, { cell, place }] of codeCells(notebook).entries()) {
      where = `${nameOf(path)}, cell ${place}`;
      cell.outputs = [];
      cell.execution_count = i + 1;
      using late = deadline(1000 * cellSeconds, new Error(`still running after ${cellSeconds} s`));
      const record = (message: Message) => recorder.record(cell, message);
      await Promise.race([kernel.execute(executeRequest(cell.source), record), late]);
      // Code that was not awaited can leave an error under a cell that itself succeeded.
      const error = cell.outputs.find((output) => output.output_type === "error");
      if (error) throw new Error(`${error.ename}: ${error.evalue}`);
    }
  } catch (error) {
    const cause = stripVTControlCharacters((error as Error).message).replace(/\s+/g, " ").trim();
    throw new UserError(`${where}: ${cause}`);
  }
  return notebook;
}

/** Does `work` on each path. After a failure it starts no more, waits for the rest, and rethrows. */
export async function forEachNotebook(
  paths: string[],
  work: (path: string) => Promise<void>,
  { jobs = host.cores(), onDone }: BatchOptions,
): Promise<void> {
  const failures: unknown[] = [];
  const queue = paths.values();
  await Promise.all(Array.from({ length: jobs }, async () => {
    for (const path of queue) {
      if (failures.length) return;
      const start = performance.now();
      await work(path).then(
        () => onDone?.({ name: nameOf(path), seconds: (performance.now() - start) / 1000 }),
        (error) => failures.push(error),
      );
    }
  }));
  if (failures.length) throw failures[0];
}

/** The id of a copy's first cell. */
const COPY_NOTE = "executed-copy";
const COPY: FileKind = {
  name: "an executed copy of a notebook",
  matches: (opening) => opening.includes(`"id": "${COPY_NOTE}"`),
};

/** A copy's relative imports lead nowhere, so its first cell points back to the original. */
export async function writeCopy(notebook: Notebook, path: string, folder: string): Promise<void> {
  const original = relativePath(projectPath(), path);
  const target = resolve(folder, nameOf(path));
  const source = `> This is an executed copy, for reading. The one that runs is \`${original}\` ` +
    "in the repository: open it with `deno task lab`.";
  const note = { cell_type: "markdown" as const, id: COPY_NOTE, metadata: {}, source };
  const copy = formatNotebook({ ...notebook, cells: [note, ...notebook.cells] });
  await saveFile(target, COPY, copy, [path]);
}

/** Runs every lesson and writes executed copies to `outFolder`, leaving the originals alone. */
export function executeCourse(
  { outFolder, ...options }: RunOptions & BatchOptions & { outFolder: string },
): Promise<void> {
  return forEachNotebook(lessonPaths(), async (path) => {
    const executed = await executeNotebook(await readNotebook(path), path, options);
    await writeCopy(executed, path, outFolder);
  }, options);
}
