/** The lessons by name, and their checkers. */
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { UserError } from "../../base/errors.ts";
import { projectPath } from "../../base/files.ts";
import type { Exercise } from "../../lessons/exercises.ts";
import { lessonPaths } from "../notebooks/course.ts";
import { type Notebook, readNotebook } from "../notebooks/notebook.ts";

/** By the names that notebooks call them. */
export type Exercises = ReadonlyMap<string, Exercise<unknown>>;

/** Such as `03-marginal-likelihood`. */
export const lessonNames = (): string[] => lessonPaths().map((path) => basename(path, ".ipynb"));

export const readLesson = (lesson: string): Promise<Notebook> =>
  readNotebook(projectPath("notebooks", `${lesson}.ipynb`));

export const checkersPath = (lesson: string): string =>
  projectPath("notebooks", "exercises", `${lesson}.ts`);

/** In the order of their module. A lesson need not have any. */
export async function loadExercises(lesson: string): Promise<Exercises> {
  const path = checkersPath(lesson);
  if (!existsSync(path)) return new Map();
  const module: Record<string, Exercise<unknown>> = await import(pathToFileURL(path).href)
    .catch((error) => {
      throw new UserError(`Cannot load ${path}: ${String(error).split("\n")[0]}`);
    });
  const source = await Deno.readTextFile(path);
  return new Map(
    Object.entries(module).filter(([, value]) => typeof value?.judge === "function")
      .sort(([a], [b]) =>
        source.indexOf(`export const ${a} `) - source.indexOf(`export const ${b} `)
      ),
  );
}
