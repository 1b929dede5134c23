/** What each lesson shows on Deno's kernel, which the tests of other front ends compare with. */
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { writeAtomically } from "../lib/base/files.ts";
import { executeNotebook } from "../lib/tools/notebooks/execute.ts";
import { formatNotebook, type Notebook, readNotebook } from "../lib/tools/notebooks/notebook.ts";

/** Whether a lesson ran with no corpus at hand, or with JNLPBA. */
export type LessonData = "toy" | "jnlpba";

/** The text to replace in a lesson's code, and what replaces it. */
export type Edit = [before: string, after: string];

/**
 * The lessons that train longest do so in full only in Chromium, which holds them to their saved
 * numbers and to their claims. The kernel runs them with these edits.
 */
const SHORTENING: Record<string, Edit[]> = {
  "13": [["batchSize: 16, epochs,", "batchSize: 16, epochs: 1,"]],
  "14": [["epochs: 8 };", "epochs: 1 };"]],
  "15": [["epochs: 4 };", "epochs: 1 };"], ["seeds: 4 };", "seeds: 2 };"]],
};

export const shorteningOf = (path: string): Edit[] => SHORTENING[basename(path).slice(0, 2)] ?? [];

/** `run.ts` sets PARTIAL_NER_EXECUTED to an empty folder. Without that, no run is shared. */
function sharedPath(path: string, data: LessonData): string | undefined {
  const folder = Deno.env.get("PARTIAL_NER_EXECUTED");
  return folder && join(folder, data, basename(path));
}

export async function shareRun(notebook: Notebook, path: string, data: LessonData): Promise<void> {
  const shared = sharedPath(path, data);
  if (shared) await writeAtomically(shared, formatNotebook(notebook));
}

/**
 * The lesson at `path` with fresh outputs. It runs now, with `env`, unless another test has shared
 * its run. `data` says what the lesson would find from there.
 */
export async function executedLesson(
  path: string,
  data: LessonData,
  env: Record<string, string>,
): Promise<Notebook> {
  const shared = sharedPath(path, data);
  if (shared && existsSync(shared)) return await readNotebook(shared);
  const notebook = await executeNotebook(await readNotebook(path), path, { env });
  await shareRun(notebook, path, data);
  return notebook;
}
