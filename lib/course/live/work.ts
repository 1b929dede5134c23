/** What a reader has made of a lesson: as the browser keeps it, and as a notebook. */
import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { type Cell, codeCells, type Notebook } from "../notebook.ts";

export const Work = z.object({
  version: z.literal(1),
  /** The lesson's code cells that differ. `original` finds a cell again if the lesson changes. */
  edits: z.array(z.object({ id: z.string(), original: z.string(), source: z.string() })),
  /** The reader's own cells, in order. `after` is a cell of the lesson, or null for the top. */
  added: z.array(
    z.object({
      after: z.string().nullable(),
      type: z.enum(["code", "markdown"]),
      source: z.string(),
    }),
  ),
  /** The names of the exercises whose last answer was right. */
  passed: z.array(z.string()),
});
export type Work = z.infer<typeof Work>;
export type AddedCell = Work["added"][number];

export const noWork = (): Work => ({ version: 1, edits: [], added: [], passed: [] });

/** The exercise that some code checks last. */
export function exerciseOf(source: string): string | undefined {
  return [...source.matchAll(/\bcheck\(\s*exercises\.(\w+)/g)].at(-1)?.[1];
}

export function exercisesOf(lesson: Notebook): string[] {
  return [...new Set(codeCells(lesson).flatMap(({ cell }) => exerciseOf(cell.source) ?? []))];
}

/** Of some cells, the one that has this text, or failing that checks the same exercise. */
function twinOf(cells: readonly Cell[], id: string | undefined, source: string): Cell | undefined {
  const same = cells.filter((cell) => cell.source.trim() === source.trim());
  const exercise = exerciseOf(source);
  return same.find((cell) => cell.id === id) ?? same[0] ??
    cells.find((cell) =>
      exercise && cell.cell_type === "code" && exerciseOf(cell.source) === exercise
    );
}

/** Work on any version of a lesson, fitted to this one. An edit that has lost its cell gets its own. */
export function fitWork(work: Work, lesson: Notebook): Work {
  const fitted = { ...noWork(), passed: work.passed },
    free = new Set<Cell>(codeCells(lesson).map(({ cell }) => cell));
  const last = lesson.cells.at(-1)!.id, ids = new Set(lesson.cells.map(({ id }) => id));
  for (const cell of work.added) {
    fitted.added.push({
      ...cell,
      after: cell.after === null || ids.has(cell.after) ? cell.after : last,
    });
  }
  for (const { id, original, source } of work.edits) {
    const cell = twinOf([...free], id, original);
    if (cell && free.delete(cell)) {
      fitted.edits.push({ id: cell.id, original: cell.source, source });
    } else fitted.added.push({ after: last, type: "code", source });
  }
  return fitted;
}

const MOST_CELLS = 500, MOST_CHARACTERS = 500_000;

// Any front end may have saved it. Outputs and metadata are never read.
const Loaded = z.object({
  cells: z.array(z.object({
    id: z.string().optional(),
    cell_type: z.string(),
    source: z.union([z.string(), z.array(z.string()).transform((lines) => lines.join(""))]),
  })),
});

const checkersIn = (cells: readonly { source: string }[]) =>
  cells.map(({ source }) => source).join("\n").match(/exercises\/(\d\d-[\w-]+)\.ts/)?.[1];

function cellsOf(json: string, lesson: Notebook, refusal: (cause: string) => UserError) {
  let cells;
  try {
    ({ cells } = Loaded.parse(JSON.parse(json)));
  } catch {
    throw refusal("it is not a Jupyter notebook, or was cut short");
  }
  if (
    cells.length > MOST_CELLS ||
    cells.reduce((n, { source }) => n + source.length, 0) > MOST_CHARACTERS
  ) {
    throw refusal(`it has over ${MOST_CELLS} cells, or over ${MOST_CHARACTERS} characters in them`);
  }
  const theirs = checkersIn(cells);
  if (theirs && theirs !== checkersIn(lesson.cells)) {
    throw refusal(`it belongs to ${theirs}, so load it on that lesson's page`);
  }
  if (!theirs && !cells.some(({ id, source }) => twinOf(lesson.cells, id, source))) {
    throw refusal("it has no cell of this lesson");
  }
  return cells.map((cell) => ({ ...cell, source: cell.source.replace(/\r\n?/g, "\n") }));
}

/**
 * The work that turns a lesson into the notebook in `json`, so that the same code runs in the same
 * order. A cell of the lesson that the notebook lacks is left empty. No exercise counts as passed.
 */
export function workOf(json: string, name: string, lesson: Notebook): Work {
  const cells = cellsOf(json, lesson, (cause) => new UserError(`Cannot load ${name}: ${cause}`));
  const work = noWork(), sources = new Map<Cell, string>();
  let next = 0;
  for (const { id, cell_type, source } of cells) {
    const type = cell_type === "code" ? "code" : "markdown";
    const ahead = lesson.cells.slice(next).filter((cell) => cell.cell_type === cell_type);
    // Prose is not edited in place, so prose that differs is the reader's own.
    const twin = twinOf(ahead, id, source) ??
      ahead.find((cell) => type === "code" && cell.id === id);
    if (twin) {
      sources.set(twin, source);
      next = lesson.cells.indexOf(twin) + 1;
    } else if (source.trim()) {
      work.added.push({ after: lesson.cells[next - 1]?.id ?? null, type, source });
    }
  }
  for (const { cell } of codeCells(lesson)) {
    const source = sources.get(cell) ?? "";
    if (source.trim() !== cell.source.trim()) {
      work.edits.push({ id: cell.id, original: cell.source, source });
    }
  }
  return work;
}
