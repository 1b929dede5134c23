import assert from "node:assert/strict";
import { join } from "node:path";
import { projectPath, writeAtomically } from "../../lib/base/files.ts";
import { checkCells } from "../../lib/tools/notebooks/check.ts";
import {
  type CodeCell,
  codeCells,
  formatNotebook,
  type Notebook,
  parseNotebook,
  readNotebook,
} from "../../lib/tools/notebooks/notebook.ts";
import { PLOTLY_TYPE } from "../../lib/lessons/figures/figure.ts";
import { faultsOfSaved, saveNotebook } from "../../lib/tools/notebooks/save.ts";
import { testWithPermissions } from "../support.ts";
import { code, notebookOf, prose, runTask, sliderCell, textsOf } from "./support.ts";

async function write(folder: string, name: string, notebook: Notebook): Promise<string> {
  await Deno.writeTextFile(join(folder, name), formatNotebook(notebook));
  return join(folder, name);
}

const shown = (data: Record<string, unknown>) => ({
  outputs: [{ output_type: "display_data" as const, data, metadata: {} }],
});

Deno.test("a notebook survives being written and read, a figure on one line", () => {
  const figure = { data: [{ text: "a\nb", source: "c\n", x: [1, 2] }] };
  const data = { [PLOTLY_TYPE]: figure, "application/json": ["a", "b"], "text/html": "<p>\n\n" };
  const notebook = notebookOf(prose("é\r\n\n\u2028b"), "", { ...code("a\n"), ...shown(data) });
  const json = formatNotebook(notebook);
  assert.deepEqual(parseNotebook(json, "a"), notebook);
  assert.deepEqual(JSON.parse(json).cells[0].source, ["é\r\n", "\n", "\u2028b"]);
  assert.ok(json.includes(JSON.stringify(figure)));
});

Deno.test("a file that is not a notebook gives one line", () => {
  const valid = formatNotebook(notebookOf("1"));
  for (const json of ["", "[]", valid.slice(0, 99), valid.replace('"code"', '"poem"')]) {
    assert.throws(() => parseNotebook(json, "a.ipynb"), {
      name: "UserError",
      message: /^Cannot read a\.ipynb as a notebook.*$/,
    });
  }
});

testWithPermissions(
  "--save formats, runs, withholds corpus text and repeats itself",
  async (folder) => {
    const path = await write(
      folder,
      "a.ipynb",
      notebookOf(
        prose("#   Title"),
        code(`console.log('a sentence'.toUpperCase())`, "corpus-text"),
        {
          ...code(
            `console.log([...Deno.readDirSync(Deno.env.get('PARTIAL_NER_OUT'))].length,'own runs')`,
          ),
          metadata: { execution: "noon" },
        },
        sliderCell("A figure"),
        "",
      ),
    );
    const save = () => runTask(["notebooks", "--save", path], { env: { PARTIAL_NER_OUT: folder } });
    assert.match((await save()).stdout, /^a\.ipynb: [\d.]+ s\n$/);
    const json = await Deno.readTextFile(path), saved = await readNotebook(path);
    assert.deepEqual(textsOf(saved).slice(0, 2), ["", "0 own runs\n"]);
    assert.deepEqual(codeCells(saved).map(({ cell }) => cell.execution_count), [1, 2, 3]);
    assert.doesNotMatch(json, /A SENTENCE|noon/);
    const sources = ["# Title", 'console.log("a sentence".toUpperCase());'];
    assert.deepEqual(saved.cells.slice(0, 2).map(({ source }) => source), sources);
    assert.equal((await save()).code, 0);
    assert.equal(await Deno.readTextFile(path), json);
  },
);

testWithPermissions("--save leaves a failing or unfit notebook as it was", async (folder) => {
  const cases = {
    "null.x": /^error: a\.ipynb, cell 1: TypeError: .*\n$/,
    'console.log("x".repeat(2e6))': /^error: Not saved: a\.ipynb: has \d+ bytes.*\n$/,
  };
  for (const [source, message] of Object.entries(cases)) {
    const notebook = notebookOf(source), path = await write(folder, "a.ipynb", notebook);
    const { code, stderr } = await runTask(["notebooks", "--save", path]);
    assert.equal(code, 1);
    assert.match(stderr, message);
    assert.deepEqual(await readNotebook(path), notebook);
  }
});

testWithPermissions(
  "--save keeps slide types, and holds a lesson to its claims",
  async (folder) => {
    const metadata = { slideshow: { slide_type: "fragment" } };
    const path = join(folder, "notebooks", "01-a.ipynb");
    await writeAtomically(path, formatNotebook(notebookOf({ ...code("const a = 1;"), metadata })));
    const claims = join(folder, "tests", "claims", "01-a.ts");
    await writeAtomically(claims, 'if (a !== 1) throw new Error("a is not 1");');
    await saveNotebook(path);
    assert.deepEqual((await readNotebook(path)).cells.map((cell) => cell.metadata), [metadata]);
    await writeAtomically(claims, 'if (a !== 2) throw new Error("a is not 2");');
    await assert.rejects(saveNotebook(path), /a is not 2/);
  },
);

testWithPermissions("each fault of a saved notebook is found", () => {
  const faults = (change: Partial<CodeCell>) =>
    faultsOfSaved(notebookOf({ ...code("1") as CodeCell, execution_count: 1, ...change }), "a")
      .join();
  const text = (text: string) => shown({ "text/plain": text });
  assert.equal(faults(text(`https://example.org${projectPath("lib")}`)), "");
  assert.match(faults({ execution_count: 2 }), /^a, cell 1: .*clean run/);
  assert.match(faults({ ...text("x"), metadata: { tags: ["corpus-text"] } }), /corpus-text/);
  assert.match(faults(shown({ [PLOTLY_TYPE]: {} })), /SVG/);
  assert.match(faults(text(`Read\n${projectPath("lib")}`)), /path of this machine/);
  assert.match(
    faults({ outputs: [{ output_type: "error", ename: "E", evalue: "", traceback: [] }] }),
    /an error/,
  );
});

testWithPermissions(
  "type and lint faults name the notebook, the cell and the line",
  async (folder) => {
    await Deno.writeTextFile(
      join(folder, "near.ts"),
      "export const todo = (): never => Deno.exit();",
    );
    const good = notebookOf(
      `import { z } from "zod";\nimport { todo } from "./near.ts";`,
      "function stub(x: number): number {\n  return todo();\n}",
      "await Deno.jupyter.display(z.string());\nstub;",
    );
    const bad = notebookOf(
      prose("# B"),
      "const a = 1;",
      "\nconst b: string = a;\nb;",
      "const c = 1;",
    );
    const faults = await checkCells([
      await write(folder, "good.ipynb", good),
      await write(folder, "bad.ipynb", bad),
    ]);
    assert.deepEqual(faults.map((fault) => fault.split(": ").slice(0, 2)), [
      ["bad.ipynb, cell 3, line 2", "TS2322"],
      ["bad.ipynb, cell 4, line 1", "no-unused-vars"],
    ]);
    const broken = await write(folder, "broken.ipynb", notebookOf("1;", "const = 1;"));
    const { code, stdout } = await runTask(["notebooks", "--check", broken]);
    assert.equal(code, 1);
    assert.match(stdout, /^broken\.ipynb, cell 2, line 1: .*\n$/);
  },
);
