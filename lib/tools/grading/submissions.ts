/** Finding submissions, and reading each whatever front end saved it. */
import { basename, dirname, join, resolve } from "node:path";
import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { attempt, causeOf, projectPath } from "../../base/files.ts";
import {
  isSlow,
  parseStudentCells,
  STUDENT_LIMITS,
  type StudentCell,
} from "../notebooks/notebook.ts";
import { lessonNames, readLesson } from "./lessons.ts";
import type { SourceCell } from "./outline.ts";
import { READABLE } from "./sandbox.ts";
import { isInside, relativePath } from "../paths.ts";

export interface Submission {
  readonly path: string;
  /** The path from the folder that holds all the submissions, with `/`. */
  readonly name: string;
}

/** The ids that a lesson's page gives to the reader's own cells. */
const ADDED_ON_PAGE = /^(added|\d+)-\d+$/;

/**
 * What the student's editor calls each code cell. A lesson's page counts the lesson's code cells, as
 * Run All does in JupyterLab, and counts apart those that the reader added. Both show a number in
 * brackets beside a cell that has run, which is given too where it differs.
 */
function namesOf(cells: readonly StudentCell[]): string[] {
  const counts = { "cell": 0, "your cell": 0 };
  return cells.flatMap(({ cell_type, id, execution_count }) => {
    const kind = ADDED_ON_PAGE.test(id) ? "your cell" : "cell";
    // The page's "Your text 1" and "Your cell 2" share one count.
    if (cell_type === "code" || kind === "your cell") counts[kind]++;
    if (cell_type !== "code") return [];
    const name = `${kind} ${counts[kind]}`;
    return execution_count && execution_count !== counts[kind]
      ? `${name} [${execution_count}]`
      : name;
  });
}

async function codeOf(cells: readonly StudentCell[], lesson: string): Promise<SourceCell[]> {
  const slow = (await readLesson(lesson)).cells.filter(isSlow);
  const names = namesOf(cells);
  return cells.filter(({ cell_type }) => cell_type === "code").map((cell, i) => ({
    source: cell.source,
    name: names[i],
    isSlow: isSlow(cell) || slow.some(({ id, source }) => id === cell.id || source === cell.source),
  }));
}

/** Every notebook in or under `paths`, and the other files, which are not graded. */
export async function findSubmissions(
  paths: readonly string[],
): Promise<{ submissions: Submission[]; others: string[] }> {
  const found = new Set<string>();
  const others: string[] = [];
  const folders: string[] = [];
  async function search(folder: string): Promise<void> {
    const entries = await attempt("read", folder, () => Array.fromAsync(Deno.readDir(folder)));
    for (const { name, isDirectory } of entries) {
      const path = join(folder, name);
      const isNotebook = /\.ipynb$/i.test(name);
      // What Jupyter and macOS leave behind: checkpoints, and the "._" twin of each file.
      const ignored = isDirectory ? /^(\.|__MACOSX$|node_modules$)/ : /^\.(_|DS_Store$)/;
      if (ignored.test(name)) continue;
      if (isDirectory) await search(path);
      else if (isNotebook) found.add(path);
      else others.push(path);
    }
  }
  for (const given of paths) {
    const path = await attempt("read", given, () => Deno.realPath(given));
    const { isDirectory } = await Deno.stat(path);
    folders.push(isDirectory ? path : dirname(path));
    if (isDirectory) await search(path);
    else found.add(path);
  }
  if (!found.size) throw new UserError(`There is no notebook (.ipynb) in ${paths.join(", ")}`);
  const open = READABLE.map((name) => resolve(Deno.realPathSync(projectPath()), name))
    .find((folder) => [...found].some((path) => isInside(folder, path)));
  if (open) throw new UserError(`Move the submissions out of ${open}, which they can all read`);

  let root = folders[0];
  while (root !== dirname(root) && !folders.every((one) => isInside(root, one))) {
    root = dirname(root);
  }
  const nameOf = (path: string) => relativePath(root, path);
  const submissions = [...found].sort().map((path) => ({ path, name: nameOf(path) }));
  return { submissions, others: others.sort().map(nameOf) };
}

/** A submission's lesson: by the checkers that its text imports, or else by a lesson's name in the file's. */
function lessonOf(text: string, path: string): string | undefined {
  const lessons = lessonNames();
  const imported = lessons.filter((lesson) => text.includes(`exercises/${lesson}.ts`));
  const named = (some: string[]) => some.find((lesson) => basename(path).includes(lesson));
  return named(imported) ?? imported[0] ?? named(lessons);
}

/** A submission's code cells. A file that cannot be read gives a `fault`, so that grading goes on. */
export async function readSubmission(
  path: string,
): Promise<{ lesson?: string; cells: SourceCell[]; fault?: string }> {
  let text = "";
  let cells: StudentCell[];
  const { megabytes, characters } = STUDENT_LIMITS;
  const refused = (fault: string) => ({ lesson: lessonOf(text, path), cells: [], fault });
  try {
    // A link could lead to the solutions, or to another student's file.
    const { isFile, size } = await Deno.lstat(path);
    if (!isFile) return refused("It is a link or a device, and not a file.");
    if (size > megabytes * 1e6) return refused(`The file is over ${megabytes} MB.`);
    text = new TextDecoder().decode(await Deno.readFile(path));
    if (!text.trim()) return refused("The file is empty.");
    cells = parseStudentCells(text);
  } catch (error) {
    if (error instanceof Deno.errors.NotFound && path.includes("\ufffd")) {
      return refused("The file's name is not in UTF-8, so it cannot be opened. Rename it.");
    }
    if (error instanceof z.ZodError) return refused("The file is JSON, but not a notebook.");
    if (error instanceof SyntaxError) {
      return refused(
        "The file is not a notebook, or was cut short: it is not valid JSON in UTF-8.",
      );
    }
    return refused(`The file cannot be read: ${causeOf(error)}.`);
  }
  const code = cells.filter(({ cell_type }) => cell_type === "code")
    .map(({ source }) => source).join("\n");
  if (code.length > characters) {
    return refused(`The notebook has over ${characters} characters of code.`);
  }
  const lesson = lessonOf(code, path);
  return { lesson, cells: lesson ? await codeOf(cells, lesson) : [] };
}
