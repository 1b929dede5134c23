/** The course in real Jupyter, on a copy of the checkout and with an empty home folder. */
import assert from "node:assert/strict";
import { existsSync, readdirSync, statSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import type { Page } from "playwright-core";
import { writeAtomically } from "../../lib/base/files.ts";
import { sha256 } from "../../lib/base/hash.ts";
import { newConnection } from "../../lib/tools/kernel/connection.ts";
import { runDeno } from "../../lib/tools/notebooks/deno.ts";
import {
  codeCells,
  formatNotebook,
  type Notebook,
  parseNotebook,
} from "../../lib/tools/notebooks/notebook.ts";
import {
  BURSTS,
  copyCheckout,
  eventually,
  NO_CORPUS,
  notebookOf,
  runTask,
  textsOf,
} from "../tools/support.ts";
import { assertSliderWorks, lessonWithSlider, openBrowser } from "./support.ts";
import { executedLesson } from "../executed_lessons.ts";
import { testWithPrograms } from "../needs.ts";

/** For each cell, the kinds of its outputs and the lines that it printed: timings may differ. */
function outline(notebook: Notebook): string[] {
  return codeCells(notebook).map(({ cell, place }) =>
    `${place}: ` +
    cell.outputs.map((output) =>
      output.output_type === "stream"
        ? output.text.replace(/.+/g, "text")
        : `[${output.output_type}]`
    ).join("")
  );
}

function hashes(root: string): string[] {
  return readdirSync(root, { recursive: true, encoding: "utf8" }).sort()
    .filter((name) => !/\.ipynb_checkpoints|^\.jupyter.state|^outputs.local/.test(name))
    .filter((name) => statSync(join(root, name)).isFile())
    .map((name) => `${name} ${sha256(Deno.readFileSync(join(root, name)))}`);
}

async function prepare(folder: string) {
  const root = copyCheckout(folder), home = join(folder, "home");
  await Deno.mkdir(home);
  const bursts = notebookOf(...BURSTS.map(({ source }) => source));
  await writeAtomically(join(root, "notebooks", "bursts.ipynb"), formatNotebook(bursts));
  const lesson = await lessonWithSlider(root);
  const expected = outline(await executedLesson(lesson.path, "toy", NO_CORPUS));
  const DENO_DIR: string = JSON.parse(runDeno(["info", "--json"]).stdout).denoDir;
  const env = { ...NO_CORPUS, HOME: home, DENO_DIR };
  return { root, home, env, lesson, expected };
}

const PANEL = "jupyterapp.shell.currentWidget";

async function open(page: Page, name: string): Promise<void> {
  await page.locator(".jp-DirListing-itemText", { hasText: name }).dblclick();
  await page.waitForFunction(
    `${PANEL}?.context?.path.endsWith("${name}") &&
    ${PANEL}.sessionContext.session?.kernel?.status === "idle"`,
  );
}

async function runAll(page: Page): Promise<Notebook> {
  await page.evaluate(`jupyterapp.commands.execute("notebook:clear-all-cell-outputs")`);
  await page.getByRole("menuitem", { name: "Run", exact: true }).click();
  await page.getByText("Run All Cells", { exact: true }).click();
  await page.waitForFunction(
    `[...${PANEL}.model.cells].filter((cell) => cell.type === "code")
      .every((cell) => cell.executionCount !== null && cell.executionState === "idle")`,
  );
  return parseNotebook(await page.evaluate(`${PANEL}.model.toString()`), "JupyterLab's notebook");
}

testWithPrograms("JupyterLab", ["jupyter-lab", "chromium"], async (folder, context) => {
  const { root, home, env, lesson, expected } = await prepare(folder);
  await writeAtomically(
    join(
      root,
      ".jupyter/state/settings/@jupyterlab/docmanager-extension/plugin.jupyterlab-settings",
    ),
    '{ "autosave": false }',
  );
  const before = hashes(root);
  const { shell_port: port, key: token } = await newConnection();
  const origin = `http://127.0.0.1:${port}/`;
  const flags = ["--no-browser", "--allow-root", "--expose-app-in-browser", "--log-level=ERROR"];
  await using stack = new AsyncDisposableStack();
  const lab = stack.use(new Deno.Command(Deno.execPath(), {
    args: ["task", "--quiet", "lab", "--ip=127.0.0.1", `--port=${port}`, ...flags],
    cwd: root,
    env: { ...env, JUPYTER_TOKEN: token },
    stdin: "null",
  }).spawn());
  await eventually(
    "JupyterLab",
    () => fetch(`${origin}api`).then((answer) => answer.text(), () => undefined),
  );
  const { page, problems } = await openBrowser(stack, origin);
  await page.goto(`${origin}?token=${token}`);
  const showSlider = async () => {
    await page.evaluate(`${PANEL}.content.scrollToItem(${lesson.place - 1}, "end")`);
    return page.locator(`.jp-Cell[data-windowed-list-index="${lesson.place - 1}"]:visible`);
  };

  await context.step("shows a saved figure live, before anything runs", async () => {
    await open(page, `${lesson.name}.ipynb`);
    await assertSliderWorks(page, await showSlider());
  });
  await context.step("leaves autosave nothing to write after mere reading", async () => {
    assert.equal(await page.evaluate(`${PANEL}.model.dirty`), false);
  });
  await context.step(`runs all of ${lesson.name}, and its slider moves`, async () => {
    assert.deepEqual(outline(await runAll(page)), expected);
    await assertSliderWorks(page, await showSlider());
  });
  await context.step("keeps bursts of output under their cells", async () => {
    await open(page, "bursts.ipynb");
    assert.deepEqual(textsOf(await runAll(page)), BURSTS.map(({ expected }) => expected));
  });
  await context.step("shows help on Shift-Tab, and stops a cell from the toolbar", async () => {
    const cell = page.locator(".jp-Cell:visible").first();
    const type = async (source: string) => {
      await page.evaluate(`${PANEL}.content.scrollToItem(0)`);
      await cell.locator(".cm-content").fill(source);
    };
    await type('import { tagText } from "partial-ner"; tagText(');
    const help = await eventually("the language server", async () => {
      await page.keyboard.press("Shift+Tab");
      const text = await page.locator(".jp-Tooltip", { hasText: /\w/ }).innerText();
      await page.keyboard.press("Escape");
      await cell.locator(".cm-content").focus();
      return text.includes("Ask again") ? undefined : text;
    }, 120);
    assert.match(help, /tagText\(tagger.*running text/s);
    await type('const precious = 6 * 7; console.log("started"); await new Promise(() => {})');
    await page.keyboard.press("Control+Enter");
    await cell.locator(".jp-OutputArea", { hasText: "started" }).waitFor();
    await page.locator('[data-command="notebook:interrupt-kernel"]:visible').first().click();
    await cell.locator(".jp-OutputArea", { hasText: /Interrupted.*line 1/s }).waitFor();
    await type("Promise.resolve(precious)");
    await page.keyboard.press("Control+Enter");
    await cell.locator(".jp-OutputArea-output", { hasText: /^42$/ }).waitFor();
    assert.equal(await cell.locator('.jp-OutputArea [class*="ansi-"]').count(), 0);
  });
  await context.step(
    "ends cleanly, having changed no tracked file and nothing at home",
    async () => {
      await page.close();
      lab.kill();
      assert.equal((await lab.status).code, 0);
      assert.deepEqual(problems.filter((problem) => problem.startsWith("Asked for")), []);
      assert.deepEqual(hashes(root), before);
      assert.deepEqual(readdirSync(home, { recursive: true }), []);
      assert.ok(existsSync(join(root, ".jupyter/state/runtime")));
    },
  );
});

testWithPrograms(
  "nbconvert puts every output under its cell",
  ["jupyter-nbconvert"],
  async (folder) => {
    const { root, env, lesson, expected } = await prepare(folder);
    const PATH = dirname(Deno.execPath()) + delimiter + Deno.env.get("PATH");
    const convert = async (path: string, variables: Record<string, string>, ...flags: string[]) => {
      const { success, stdout, stderr } = await new Deno.Command("jupyter", {
        args: ["nbconvert", "--to=notebook", "--execute", "--stdout", ...flags, path],
        cwd: root,
        env: { ...env, ...variables },
      }).output();
      const log = new TextDecoder().decode(stderr);
      assert.ok(success && !/warning|invalid/i.test(log), log);
      return parseNotebook(new TextDecoder().decode(stdout), path);
    };
    assert.deepEqual(
      outline(await convert(lesson.path, { PATH, JUPYTER_PATH: ".jupyter" })),
      expected,
    );
    // This time Jupyter finds the kernel where VS Code does, in the user's own folder.
    assert.equal((await runTask(["jupyter-kernel", "--install"], { cwd: root, env })).code, 0);
    const installed = "--ExecutePreprocessor.kernel_name=partial-ner";
    assert.deepEqual(
      textsOf(await convert("notebooks/bursts.ipynb", {}, installed)),
      BURSTS.map(({ expected }) => expected),
    );
  },
);
