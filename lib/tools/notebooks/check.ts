/** Lints and type-checks cells, which the kernel does not: each notebook is read as one module. */
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { projectPath, scratchFolder } from "../../base/files.ts";
import { runDeno } from "./deno.ts";
import { codeCells, readNotebook } from "./notebook.ts";
import { nameOf, withClaims } from "./course.ts";

interface Line {
  code: string;
  where: string;
  inStub: boolean;
}

interface LintReport {
  diagnostics: {
    filename: string;
    code: string;
    message: string;
    range: { start: { line: number } };
  }[];
}

const RELATIVE_IMPORT = /(\b(?:from|import)\s*\(?\s*)(["'])(\.\.?\/.*?)\2/g;

async function extract(path: string): Promise<Line[]> {
  const absolute = (_: string, keyword: string, _quote: string, specifier: string) =>
    keyword + JSON.stringify(new URL(specifier, pathToFileURL(path)));
  const notebook = withClaims(await readNotebook(path), path);
  return codeCells(notebook).flatMap(({ cell: { source }, place }) =>
    source.replace(RELATIVE_IMPORT, absolute).split("\n").map((code, i) => ({
      code,
      where: `${nameOf(path)}, cell ${place}, line ${i + 1}`,
      inStub: /\btodo\b(<.*>)?\(/.test(source),
    }))
  );
}

/** One line a fault, naming the notebook and the cell. */
export async function checkCells(paths: string[]): Promise<string[]> {
  if (!paths.length) return [];
  const modules = await Promise.all(paths.map(extract));
  using scratch = scratchFolder();
  const files = modules.map((lines, i) => {
    const file = join(scratch.path, `${i}.cells.ts`);
    Deno.writeTextFileSync(file, `${lines.map(({ code }) => code).join("\n")}\nexport {};\n`);
    return file;
  });
  const lineAt = (file: string, line: number): Line => {
    const lines = modules[parseInt(basename(file))];
    return lines[Math.min(line, lines.length) - 1];
  };
  const config = ["--quiet", "--config", projectPath("deno.json")];

  const check = runDeno(["check", ...config, ...files]);
  const typeFaults = check.stderr.split(/^(?=TS\d+ |error: )/m).flatMap((report) => {
    if (check.ok || !/^(TS\d+ |error: (?!Type checking failed))/.test(report)) return [];
    const [place, file, line] = report.match(/(?<=\bat )(file:\S+):(\d+):\d+/) ?? ["deno check"];
    const where = file?.endsWith(".cells.ts") ? lineAt(file, +line).where : place;
    return [`${where}: ${report.split("\n")[0].replace(/^error: | \[ERROR\]| at file:.*/g, "")}`];
  });
  if (!check.ok && !typeFaults.length) typeFaults.push(`deno check: ${check.stderr}`);

  const lint: LintReport = JSON.parse(runDeno(["lint", "--json", ...config, ...files]).stdout);
  const lintFaults = lint.diagnostics.flatMap(({ filename, code, message, range }) => {
    const { where, inStub } = lineAt(filename, range.start.line);
    // An exercise's stub names the parameters that the student is to use.
    return inStub && code === "no-unused-vars" ? [] : [`${where}: ${code}: ${message}`];
  });
  return [...typeFaults, ...lintFaults];
}
