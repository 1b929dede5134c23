/** A student's copy of the project: some lessons, all that runs them, and no solution. */
import { cpSync, existsSync } from "node:fs";
import { basename, join } from "node:path";
import { UserError } from "../../base/errors.ts";
import { attempt, filesIn, projectPath } from "../../base/files.ts";
import { writeFolder } from "../../base/folders.ts";
import {
  type Cell,
  codeCells,
  formatNotebook,
  type Notebook,
  showsCorpusText,
} from "../notebooks/notebook.ts";
import { checkersPath, type Exercises, lessonNames, loadExercises, readLesson } from "./lessons.ts";
import { sealCheckers } from "./seal.ts";
import { statementsOf, withDeclarations } from "./statements.ts";
import { CellSyntaxError, parseCell } from "../kernel/cell_parser.ts";
import { relativePath } from "../paths.ts";
import { exercisesIn } from "../notebooks/exercise_calls.ts";

/** Only what is listed is copied, so a lecturer's own files are safe wherever else they lie. */
const COPIED = [
  "deno.json",
  "deno.lock",
  "package.json",
  "LICENSE",
  ".jupyter",
  "lib",
  "data",
  "docs",
  "outputs/reference",
];
const LEFT_OUT =
  /^(\.jupyter\/state|data\/cache|docs\/teaching\.md|outputs\/reference\/(checkpoints|notebooks))$/;

/** A lesson may be given by its number, its name or its file. */
export function findLesson(given: string): string {
  const lessons = lessonNames();
  const name = basename(given, ".ipynb");
  const lesson = lessons.find((one) =>
    one === name || (/^\d+$/.test(name) && parseInt(one) === +name)
  );
  if (lesson) return lesson;
  throw new UserError(`There is no lesson ${given}. The lessons are ${lessons.join(", ")}`);
}

/** A link to a file that is not handed out becomes its words. */
function withoutDeadLinks(text: string, isThere: (link: string) => boolean): string {
  const link = /\[([^\]]*)\]\((\.\.\/[^)#]*|[^)#:]*\.(?:ipynb|md))[^)]*\)/g;
  return text.replace(link, (whole, words, file) => isThere(file) ? whole : words);
}

/** A `<details>` whose summary speaks of an answer or a solution, and not of a hint. */
const FOLDED_ANSWER =
  /<details>\s*<summary>(?:(?!<\/summary>).)*?(answer|solution).*?<\/details>\n*/gis;
/** A whole sentence with a link into `solutions/`. */
const POINTER_TO_SOLUTIONS =
  /(?<=^|[.!?:]\s|\n\n)(?:(?![.!?]\s|\n\n).)*?\]\(solutions\/.*?\).*?(\.(?=\s|$)|(?=\n\n)|$) ?/gs;

/** Refuses a lesson in which the lecturer has saved an answer, as JupyterLab does unasked. */
function requireStubs(notebook: Notebook, exercises: Exercises, lesson: string): void {
  const refuse = (why: string) => new UserError(`Cannot hand out ${lesson}.ipynb: ${why}`);
  const statements = codeCells(notebook).flatMap(({ cell, place }) => {
    try {
      const { code, program } = parseCell(cell.source);
      return statementsOf(program).map(({ node, declares, uses }) => (
        { place, declares, uses, checks: exercisesIn(code.slice(node.start, node.end)) }
      ));
    } catch (error) {
      if (!(error instanceof CellSyntaxError)) throw error;
      throw refuse(`cell ${place} has a syntax error on ${error.message}`);
    }
  });
  for (const name of exercises.keys()) {
    const checks = statements.filter(({ checks }) => checks.includes(name));
    if (!checks.length) throw refuse(`no cell has check(exercises.${name}, …)`);
    const solved = checks.find((check) =>
      ![...withDeclarations([check], statements)].some(({ uses }) => uses.includes("todo"))
    );
    if (solved) throw refuse(`cell ${solved.place} answers ${name}, where a todo() should be`);
  }
}

function studentCell(cell: Cell, isThere: (link: string) => boolean): Cell {
  if (cell.cell_type !== "code") {
    const prose = cell.source.replace(FOLDED_ANSWER, "").replace(POINTER_TO_SOLUTIONS, "");
    return { ...cell, source: withoutDeadLinks(prose, isThere) };
  }
  // The saved verdict of a stub may be that of an answer which was there before.
  const cleared = showsCorpusText(cell) || /\b(check|todo)\(/.test(cell.source);
  return cleared ? { ...cell, outputs: [], execution_count: null } : cell;
}

function readme(lessons: readonly string[]): string {
  return `# Learning from partial annotation

${lessons.map((lesson) => `- [${lesson}](notebooks/${lesson}.ipynb)`).join("\n")}

Install [Deno](https://deno.com), and in this folder run:

\`\`\`sh
deno task lab
\`\`\`

That opens the lessons in [JupyterLab](docs/notebooks.md). Run a lesson from the top. In each
exercise, replace \`todo()\` with your answer and run the cell: the check says what is still wrong.

Hand in the lesson's \`.ipynb\` file alone. Grading runs your cells in order, with no network and none
of your other files, and may try your functions on more cases than the check does. It stops a cell
or an answer that runs for long, by default after 10 seconds. So keep each \`check(…)\` line, and
before you hand in, restart the kernel and run all the cells.
`;
}

async function writeLesson(lesson: string, folder: string, lessons: readonly string[]) {
  const notebook = await readLesson(lesson);
  const exercises = await loadExercises(lesson);
  const notebooks = join(folder, "notebooks");
  requireStubs(notebook, exercises, lesson);
  const isThere = (link: string) =>
    lessons.includes(basename(link, ".ipynb")) || existsSync(join(notebooks, link));
  const cells = notebook.cells.map((cell) => studentCell(cell, isThere))
    .filter(({ source }) => source.trim());
  await Deno.writeTextFile(
    join(notebooks, `${lesson}.ipynb`),
    formatNotebook({ ...notebook, cells }),
  );
  if (!exercises.size) return [];

  const file = `exercises/${lesson}.ts`;
  const source = await Deno.readTextFile(checkersPath(lesson));
  const { code, exposed } = await sealCheckers(source, exercises, file);
  await Deno.writeTextFile(join(notebooks, file), code);
  return exposed.map((name) => `${file}: students can read ${name}, which a solution uses`);
}

/** Writes a new or empty folder, whole or not at all, and gives any warnings. */
export function writeHandout(lessons: readonly string[], out: string): Promise<string[]> {
  const isCopied = (path: string) => !LEFT_OUT.test(relativePath(projectPath(), path));
  async function fill(draft: string): Promise<string[]> {
    await Deno.mkdir(join(draft, "notebooks", "exercises"), { recursive: true });
    for (const name of COPIED) {
      cpSync(projectPath(name), join(draft, name), { recursive: true, filter: isCopied });
    }
    await Deno.writeTextFile(join(draft, "README.md"), readme(lessons));
    const warnings: string[] = [];
    for (const lesson of lessons) warnings.push(...await writeLesson(lesson, draft, lessons));
    for (const page of filesIn(join(draft, "docs"), /\.md$/)) {
      const isThere = (link: string) => existsSync(join(draft, "docs", link));
      await Deno.writeTextFile(page, withoutDeadLinks(await Deno.readTextFile(page), isThere));
    }
    return warnings;
  }
  return writeFolder(out, {}, (draft) => attempt("write", out, () => fill(draft)));
}
