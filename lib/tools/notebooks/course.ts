/** Where the course keeps its notebooks, and the tests that go with them. */
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { filesIn, projectPath } from "../../base/files.ts";
import type { CodeCell, Notebook } from "./notebook.ts";

/**
 * The lesson at `path`, with its file in `tests/claims` as a last cell, if it has one. That file
 * tests the prose's statements against the lesson's variables, out of the students' sight.
 */
export function withClaims(notebook: Notebook, path: string): Notebook {
  const file = join(dirname(path), "..", "tests", "claims", `${basename(path, ".ipynb")}.ts`);
  if (!existsSync(file)) return notebook;
  const cell = { id: "claims", metadata: {}, source: Deno.readTextFileSync(file), outputs: [] };
  const claims: CodeCell = { ...cell, cell_type: "code", execution_count: null };
  return { ...notebook, cells: [...notebook.cells, claims] };
}

export function lessonPaths(root: string = projectPath()): string[] {
  return filesIn(join(root, "notebooks"), /^\d\d-.*\.ipynb$/);
}

/** Solutions may be modules or notebooks. */
export function solutionPaths(root: string = projectPath()): string[] {
  return filesIn(join(root, "notebooks", "solutions"), /\.(ipynb|ts)$/);
}

/** Every notebook of the course. */
export function coursePaths(root: string = projectPath()): string[] {
  return [...lessonPaths(root), ...solutionPaths(root).filter((path) => path.endsWith(".ipynb"))];
}

/** What messages and copies call a notebook. A solution may share its lesson's file name. */
export function nameOf(path: string): string {
  return (basename(dirname(path)) === "solutions" ? "solutions/" : "") + basename(path);
}
