/** What a notebook must be like to be committed, and how it gets that way. */
import { homedir, tmpdir } from "node:os";
import { dirname, join, sep } from "node:path";
import { UserError } from "../../base/errors.ts";
import { projectPath, scratchFolder, writeAtomically } from "../../base/files.ts";
import { outputOfDeno } from "./deno.ts";
import { executeNotebook, type RunOptions } from "./execute.ts";
import {
  codeCells,
  CORPUS_TEXT,
  formatNotebook,
  LANGUAGE_INFO,
  type Notebook,
  parseNotebook,
  readNotebook,
  showsCorpusText,
} from "./notebook.ts";
import { PLOTLY_TYPE } from "../../lessons/figures/figure.ts";
import { nameOf, withClaims } from "./course.ts";

const MOST_BYTES = 1_500_000;

const METADATA = {
  kernelspec: { display_name: "Deno (partial-ner)", language: "typescript", name: "deno" },
  language_info: LANGUAGE_INFO,
};

/** Every reason not to commit a notebook, one line each. */
export function faultsOfSaved(notebook: Notebook, name: string): string[] {
  const localFolders = [projectPath(), dirname(projectPath()), homedir(), tmpdir()]
    .filter((folder) => folder !== dirname(folder))
    .map((folder) => JSON.stringify(join(folder, sep)).slice(1, -1));
  const faults = codeCells(notebook).flatMap(({ cell, place }, i) => {
    const { outputs } = cell;
    const json = JSON.stringify(outputs);
    return Object.entries({
      "is not from one clean run, top to bottom": cell.execution_count !== i + 1,
      "shows an error": outputs.some(({ output_type }) => output_type === "error"),
      [`is tagged ${CORPUS_TEXT} but has output`]: showsCorpusText(cell) && outputs.length > 0,
      "has a Plotly figure without its SVG": outputs.some((output) =>
        "data" in output && PLOTLY_TYPE in output.data && !output.data["image/svg+xml"]
      ),
      "shows a path of this machine": localFolders.some((folder) =>
        json.split(folder).slice(0, -1).some((before) => !/(?<!\\)\w$/.test(before))
      ),
    }).filter(([, found]) => found).map(([fault]) => `${name}, cell ${place}: ${fault}`);
  });
  const bytes = new TextEncoder().encode(formatNotebook(notebook)).length;
  if (bytes >= MOST_BYTES) {
    faults.push(`${name}: has ${bytes} bytes, and the limit is ${MOST_BYTES}`);
  }
  return faults;
}

function formatCells(notebook: Notebook, path: string): Notebook {
  const json = outputOfDeno(
    `format ${path}`,
    ["fmt", "--ext=ipynb", "-"],
    formatNotebook(notebook),
  );
  const formatted = parseNotebook(json, path);
  // `deno fmt --check` wants a last newline, which Jupyter shows as an empty line in every cell. So
  // deno.json leaves notebooks out, and they are formatted only here.
  const cells = formatted.cells.filter(({ source }) => source.trim())
    .map((cell) => ({ ...cell, source: cell.source.trimEnd() }));
  return { ...formatted, cells };
}

/** Formats and runs a notebook, then rewrites it for committing. A fault leaves it as it was. */
export async function saveNotebook(path: string, options: RunOptions = {}): Promise<void> {
  const source = formatCells({ ...await readNotebook(path), metadata: METADATA }, path);
  // Lessons show the reader's own runs, and the author's must not be saved in their place.
  using ownRuns = scratchFolder();
  const env = { ...options.env, PARTIAL_NER_OUT: ownRuns.path };
  const notebook = await executeNotebook(withClaims(source, path), path, { ...options, env });
  notebook.cells.length = source.cells.length;
  // JupyterLab's inspector gives "-" to any cell that it finds without a slide type, which would put
  // that cell on a slide.
  const hasSlides = notebook.cells.some(({ metadata }) => metadata.slideshow?.slide_type);
  for (const cell of notebook.cells) {
    // Front ends add timings and trust marks of their own.
    const { tags, jupyter, slideshow } = cell.metadata;
    cell.metadata = {
      ...tags?.length ? { tags } : {},
      ...jupyter && { jupyter },
      ...hasSlides && { slideshow: { slide_type: "skip", ...slideshow } },
    };
    if (cell.cell_type === "code" && showsCorpusText(cell)) cell.outputs = [];
  }
  const faults = faultsOfSaved(notebook, nameOf(path));
  if (faults.length) throw new UserError(`Not saved: ${faults.join("; ")}`);
  await writeAtomically(path, formatNotebook(notebook));
}
