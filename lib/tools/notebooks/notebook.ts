/** The notebook file, in nbformat 4.5: its schema, and reading and writing it. */
import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { readText } from "../../base/files.ts";

/** The tag of cells that show sentences of a corpus, whose outputs are never committed. */
export const CORPUS_TEXT = "corpus-text";

/**
 * What the kernel says of its language, and notebooks save. JupyterLab copies it into a notebook on
 * opening, so any difference would have it save a lesson that was only read.
 */
export const LANGUAGE_INFO = {
  file_extension: ".ts",
  mimetype: "text/x.typescript",
  name: "typescript",
};

const isJsonType = (mimeType: string) => /^application\/(.*\+)?json$/.test(mimeType);
const text = z.union([z.string(), z.array(z.string()).transform((lines) => lines.join(""))]);
const dictionary = z.record(z.string(), z.unknown());
const bundle = dictionary.transform((data) =>
  Object.fromEntries(
    Object.entries(data).map(([type, value]) => [
      type,
      Array.isArray(value) && !isJsonType(type) ? value.join("") : value,
    ]),
  )
);
const count = z.int().nullable();

export const outputSchema = z.discriminatedUnion("output_type", [
  z.object({ output_type: z.literal("stream"), name: z.string(), text }),
  z.object({ output_type: z.literal("display_data"), data: bundle, metadata: dictionary }),
  z.object({
    output_type: z.literal("execute_result"),
    data: bundle,
    metadata: dictionary,
    execution_count: count,
  }),
  z.object({
    output_type: z.literal("error"),
    ename: z.string(),
    evalue: z.string(),
    traceback: z.array(z.string()),
  }),
]);

const anyCell = z.looseObject({
  id: z.string().regex(/^[\w-]{1,64}$/),
  metadata: z.looseObject({
    tags: z.array(z.string()).optional(),
    jupyter: dictionary.optional(),
    slideshow: z.looseObject({
      slide_type: z.string(),
      // The site's own: see `site/slides.ts`.
      text,
      notes: text,
      hide_code: z.boolean(),
    }).partial().optional(),
  }),
  source: text,
});
const notebookSchema = z.object({
  nbformat: z.literal(4),
  nbformat_minor: z.literal(5),
  metadata: dictionary,
  cells: z.array(z.discriminatedUnion("cell_type", [
    anyCell.extend({ cell_type: z.enum(["markdown", "raw"]) }),
    anyCell.extend({
      cell_type: z.literal("code"),
      execution_count: count,
      outputs: z.array(outputSchema),
    }),
  ])),
});

/** In memory, every text is one string, where the file may have a list of lines. */
export type Notebook = z.output<typeof notebookSchema>;
export type Cell = Notebook["cells"][number];
export type CodeCell = Extract<Cell, { cell_type: "code" }>;
export type Output = z.output<typeof outputSchema>;

// Front ends differ in what they save besides the source, so all of that may be missing or odd.
const studentCell = z.object({
  cell_type: z.enum(["code", "markdown", "raw"]),
  source: text,
  id: z.string().catch(""),
  execution_count: z.int().positive().optional().catch(undefined),
  metadata: z.object({ tags: z.array(z.string()).optional() }).catch({}),
});
export type StudentCell = z.output<typeof studentCell>;

/** The largest student's notebook that is graded or loaded: its file, and the source in it. */
export const STUDENT_LIMITS = { megabytes: 50, characters: 500_000 };

/** The cells of a student's notebook, without outputs. Throws a `SyntaxError` or a `ZodError`. */
export function parseStudentCells(json: string): StudentCell[] {
  return z.object({ cells: z.array(studentCell) }).parse(JSON.parse(json)).cells;
}

/** One of the course's own notebooks, which must be valid in every part. `name` is for messages. */
export function parseNotebook(json: string, name: string): Notebook {
  try {
    return notebookSchema.parse(JSON.parse(json));
  } catch (error) {
    const cause = error instanceof z.ZodError
      ? `${z.core.toDotPath(error.issues[0].path)}: ${error.issues[0].message}`
      : (error as Error).message.replace(/\s+/g, " ");
    throw new UserError(`Cannot read ${name} as a notebook of format 4.5: ${cause}`);
  }
}

export async function readNotebook(path: string): Promise<Notebook> {
  return parseNotebook(await readText(path), path);
}

/** Laid out as Jupyter does, except that a figure takes one line rather than one a number. */
export function formatNotebook(notebook: Notebook): string {
  const write = (value: unknown, key: string, indent: string): string => {
    if (typeof value === "string" && /^(source|text|text\/.*)$/.test(key)) {
      value = value.match(/[^\n]*\n|[^\n]+/g) ?? [];
    }
    if (typeof value !== "object" || !value || isJsonType(key) || !Object.keys(value).length) {
      return JSON.stringify(value);
    }
    const inner = `${indent} `;
    if (Array.isArray(value)) {
      return `[${value.map((item) => inner + write(item, "", inner))}${indent}]`;
    }
    const entries = Object.entries(value).sort(([a], [b]) => a < b ? -1 : 1);
    const fields = entries.map(([key, item]) =>
      `${inner}${JSON.stringify(key)}: ${write(item, key, inner)}`
    );
    return `{${fields}${indent}}`;
  };
  return `${write(notebook, "", "\n")}\n`;
}

/** Code cells with their places among all cells, from 1, as JupyterLab's status bar counts. */
export function codeCells({ cells }: Notebook): { cell: CodeCell; place: number }[] {
  return cells.flatMap((cell, i) => cell.cell_type === "code" ? [{ cell, place: i + 1 }] : []);
}

/** Whether a cell has the tag `slow`, so that grading runs it only for an answer that may need it. */
export const isSlow = ({ metadata }: { metadata: { tags?: string[] } }): boolean =>
  !!metadata.tags?.includes("slow");

export const showsCorpusText = (cell: Cell): boolean => !!cell.metadata.tags?.includes(CORPUS_TEXT);
