import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { projectPath } from "../../lib/base/files.ts";
import { executeNotebook, forEachNotebook } from "../../lib/tools/notebooks/execute.ts";
import { codeCells, formatNotebook, readNotebook } from "../../lib/tools/notebooks/notebook.ts";
import { flagsOf } from "../cli/support.ts";
import { testWithPermissions } from "../support.ts";
import {
  BURSTS,
  copyCheckout,
  eventually,
  isRunning,
  notebookOf,
  prose,
  runTask,
  textsOf,
} from "./support.ts";

const WRITE_PID = `Deno.writeTextFileSync("pid", String(Deno.pid));`;
const pidIn = (folder: string) =>
  existsSync(join(folder, "pid")) ? Number(Deno.readTextFileSync(join(folder, "pid"))) : 0;

testWithPermissions("bursts of output land under their own cells, in order", async (folder) => {
  const source = notebookOf(prose("# Bursts"), ...BURSTS.map(({ source }) => source));
  const notebook = await executeNotebook(source, join(folder, "a.ipynb"));
  assert.deepEqual(textsOf(notebook), BURSTS.map(({ expected }) => expected));
  const cells = codeCells(notebook).map(({ cell }) => cell);
  assert.deepEqual(cells.map((cell) => cell.execution_count), BURSTS.map((_, i) => i + 1));
  assert.deepEqual(
    cells[2].outputs.map((output) => output.output_type),
    ["stream", "display_data", "stream", "execute_result"],
  );
  assert.deepEqual(notebook.cells.map(({ id }) => id), source.cells.map(({ id }) => id));
});

testWithPermissions("updates and clearing leave what JupyterLab would show", async (folder) => {
  const source = notebookOf(
    `const show = (text, update) =>
      Deno.jupyter.display({ "text/plain": text }, { raw: true, display_id: "a", update });
    const clear = (wait) => Deno.jupyter.broadcast("clear_output", { wait });
    await show("first", false);`,
    `await show("updated from a later cell", true);`,
    `console.log("gone"); await clear(false); console.log("kept");`,
    `console.log("gone"); await clear(true); console.log("kept"); await clear(true);`,
    `console.log("out"); console.error("err"); console.group(); console.log = () => {}; undefined`,
  );
  assert.deepEqual(
    textsOf(await executeNotebook(source, join(folder, "a.ipynb"))),
    ["[updated from a later cell]", "", "kept\n", "kept\n", "out\nerr\n"],
  );
});

testWithPermissions("a failure is one line, and ends the kernel", async (folder, context) => {
  const cases: [string, RegExp][] = [
    [`throw new RangeError("two\\nlines")`, /^a\.ipynb, cell 3: RangeError: two lines$/],
    [`const = 1`, /^a\.ipynb, cell 3: SyntaxError: line 1: Unexpected token `=`[^|]*$/],
    [`await import("./absent.ts")`, /^a\.ipynb, cell 3: .*absent\.ts.*$/],
    [`Deno.exit(3)`, /^a\.ipynb, cell 3: the kernel died \(exit code 3\)$/],
    [`while (true);`, /^a\.ipynb, cell 3: still running after 5 s$/],
  ];
  for (const [source, message] of cases) {
    await context.step(source, async () => {
      const notebook = notebookOf(prose("# A"), WRITE_PID, source, `Deno.removeSync("pid")`);
      const cellSeconds = source.startsWith("while") ? 5 : undefined;
      await assert.rejects(
        executeNotebook(notebook, join(folder, "a.ipynb"), { cellSeconds }),
        { name: "UserError", message },
      );
      assert.ok(pidIn(folder) && !isRunning(pidIn(folder)));
    });
  }
});

testWithPermissions("a busy kernel ends when its executor is killed", async (folder) => {
  const path = join(folder, "a.ipynb");
  const busy = `${WRITE_PID} for (const end = Date.now() + 60_000; Date.now() < end;);`;
  await Deno.writeTextFile(path, formatNotebook(notebookOf(busy)));
  const args = ["run", ...flagsOf("notebooks"), projectPath("lib/cli/notebooks.ts"), path];
  const executor = new Deno.Command(Deno.execPath(), { args, env: { TMPDIR: folder } }).spawn();
  const pid = await eventually("the cell to start", () => pidIn(folder))
    .finally(() => executor.kill("SIGKILL"));
  await executor.status;
  await eventually("the kernel to end", () => !isRunning(pid), 40);
});

Deno.test("forEachNotebook reports each, bounds the jobs and stops after a failure", async () => {
  const started: string[] = [];
  let running = 0, most = 0;
  const work = async (path: string) => {
    started.push(path);
    if (path === "bad") throw new Error(path);
    most = Math.max(most, ++running);
    await new Promise((resolve) => setTimeout(resolve, path === "slow" ? 30 : 1));
    running--;
  };
  const done: string[] = [];
  await forEachNotebook(["slow", "b", "c"], work, {
    jobs: 2,
    onDone: ({ name }) => done.push(name),
  });
  assert.deepEqual([done.sort(), most], [["b", "c", "slow"], 2]);
  await assert.rejects(forEachNotebook(["slow", "bad", "never"], work, { jobs: 2 }), /bad/);
  assert.deepEqual([started.includes("never"), running], [false, 0]);
});

testWithPermissions("executeCourse writes copies that point to their originals", async (folder) => {
  const root = copyCheckout(folder), lessons = join(root, "notebooks"), out = join(folder, "out");
  await Deno.remove(lessons, { recursive: true }).catch(() => {});
  await Deno.mkdir(lessons);
  const original = formatNotebook(notebookOf(
    `import { UserError } from "../lib/base/errors.ts";
    console.log(UserError.name, Deno.env.get("PARTIAL_NER_OUT"));`,
  ));
  await Deno.writeTextFile(join(lessons, "01-a.ipynb"), original);
  await Deno.writeTextFile(join(lessons, "draft.ipynb"), "not a lesson");
  const script = `import { executeCourse } from "./lib/tools/notebooks/execute.ts";
    const onDone = ({ name }) => console.log(name);
    await executeCourse({ outFolder: Deno.args[0], env: { PARTIAL_NER_OUT: "mine" }, onDone });`;
  const { stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["eval", script, out],
    cwd: root,
  })
    .output();
  assert.equal(new TextDecoder().decode(stdout), "01-a.ipynb\n");
  const copy = await readNotebook(join(out, "01-a.ipynb"));
  assert.deepEqual(textsOf(copy), ["UserError mine\n"]);
  assert.match(copy.cells[0].source, /`notebooks\/01-a\.ipynb`.*`deno task lab`/);

  const { code, stderr } = await runTask(["notebooks", "--out", "notebooks"], { cwd: root });
  assert.equal(code, 1);
  assert.match(stderr, /^error: Cannot write .*01-a\.ipynb: it is one of the inputs.*\n$/);
  assert.equal(await Deno.readTextFile(join(lessons, "01-a.ipynb")), original);
});
