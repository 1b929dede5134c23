/**
 * Every notebook on the real kernel: with its claims, and with every change that it invites a reader
 * to make. executed_lessons.ts says which lessons are shortened here.
 */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { projectPath } from "../../lib/base/files.ts";
import { statementsOf } from "../../lib/tools/grading/statements.ts";
import { parseCell } from "../../lib/tools/kernel/cell_parser.ts";
import { startKernel } from "../../lib/tools/kernel/kernel.ts";
import { executeRequest } from "../../lib/tools/kernel/messages.ts";
import { coursePaths, lessonPaths, nameOf, withClaims } from "../../lib/tools/notebooks/course.ts";
import { codeCells, type Notebook, readNotebook } from "../../lib/tools/notebooks/notebook.ts";
import { type Edit, shareRun, shorteningOf } from "../executed_lessons.ts";
import { obtainDataset } from "../needs.ts";
import { chosenStep, testWithPermissions } from "../support.ts";
import { type CourseKernel, openCourseKernel } from "./course_kernel.ts";
import { copyCheckout, NO_CORPUS, notebookOf, textsOf } from "./support.ts";

/**
 * By lesson: for each line that invites a change, the text that a reader replaces, and by what.
 * Some edits also shorten the training that the others set off again.
 */
const EDITS: Record<string, Edit[]> = {
  "00": [['asTable2(records, "fast")', 'asTable2(records, "paper")']],
  "02": [["learnFrom(toy.train[i], 0.2)", "learnFrom(toy.train[i], 5)"]],
  "05": [["[-8, 8, 8, 8]", "[-8, 1, 8, 8]"], ["epochs: 4 };", "epochs: 2, dropout: 0.8 };"]],
  "06": [
    ["sentence, () => true)", "sentence, () => false)"],
    ['"wrong type", page = 1', '"missed", page = 2'],
    ["const TRAIN = false", "const TRAIN = true"],
    ['recipe: "quick"', "recipe: { ...BRIEF, epochs: 1 }, vectors: null"],
    ["types: 5, //", "types: 3, //"],
    ["seeds: 1,", "seeds: 2,"],
  ],
  "07": [["seed === 1); //", "seed === 2); //"]],
  "08": [["margin = 1;", "margin = 0.5;"], ['"quick", { yours: true }', '"fast", { yours: true }']],
  "09": [['whereFound(real, "Partial")', 'whereFound(real, "Separate")']],
  "11": [["budget / 100), 2)", "budget / 100), 1)"]],
  "12": [['model === "trained"); //', 'model === "uniform"); //'], [
    "epochs: 4, seed: 1",
    "epochs: 4, seed: 2",
  ]],
  "13": [["kept = 0.5", "kept = 0.2"]],
  "14": [['ask = "type"', 'ask = "all"'], ["seed = 1;", "seed = 2;"]],
  "15": [
    ["const REAL = false", "const REAL = true"],
    ['recipe: "quick", seeds: 3', "recipe, vectors: null, seeds: 1"],
    ["cost = 0.001", "cost = 0.1"],
  ],
};

const INVITATION = /\/\/ .*\b(Try|Or|Put your)\b|^const [A-Z_]+ = false;/;

const editsOf = (path: string) => EDITS[nameOf(path).slice(0, 2)] ?? [];
const linesOf = (notebook: Notebook) =>
  codeCells(notebook).flatMap(({ cell }) => cell.source.split("\n"));

const IMPORT_BRIEF = 'import { TOY_RECIPE as BRIEF } from "partial-ner/course";';

/** A copy with the edits made. Each must fit exactly one cell. */
function edited(notebook: Notebook, edits: Edit[]): Notebook {
  const copy = structuredClone(notebook);
  for (const [before, after] of edits) {
    const found = codeCells(copy).filter(({ cell }) => cell.source.includes(before));
    assert.equal(found.length, 1, `${before} is in ${found.length} cells`);
    found[0].cell.source = found[0].cell.source.replace(before, after);
  }
  return copy;
}

const sourcesOf = (notebook: Notebook) => codeCells(notebook).map(({ cell }) => cell.source);

/** The lesson as the kernel first runs it. */
const readShortened = async (path: string) => edited(await readNotebook(path), shorteningOf(path));

/**
 * What a reader runs who makes the edits after one run: the first edited cell, and all below it.
 * A slow cell is left out if nothing that it names has changed, since it would only repeat itself.
 */
function cellsToRunAgain(notebook: Notebook, edits: Edit[]): string[] {
  const sources = sourcesOf(edited(notebook, edits));
  const changedNames = new Set<string>();
  const again: string[] = [];
  for (const [i, { cell }] of codeCells(notebook).entries()) {
    const statements = statementsOf(parseCell(sources[i]).program);
    const hasChanged = sources[i] !== cell.source ||
      statements.some(({ uses }) => uses.some((name) => changedNames.has(name)));
    if (hasChanged) {
      for (const name of statements.flatMap(({ declares }) => declares)) changedNames.add(name);
    }
    const isSlow = cell.metadata.tags?.includes("slow");
    if (hasChanged || (again.length > 0 && !isSlow)) again.push(sources[i]);
  }
  return again;
}

/**
 * Runs a lesson, and then its claims. Gives the lesson with its fresh outputs, or nothing if it
 * was shortened, since the prose does not speak of that run.
 */
async function runLesson(
  kernel: CourseKernel,
  path: string,
  out: string,
): Promise<Notebook | undefined> {
  const lesson = await readShortened(path);
  await kernel.startAfresh(out);
  if (shorteningOf(path).length > 0) {
    await kernel.run(lesson);
    return undefined;
  }
  const { cells } = await kernel.run(withClaims(lesson, path));
  return { ...lesson, cells: cells.slice(0, lesson.cells.length) };
}

/** Follows a run of the lesson. Gives all that the cells show. */
async function runInvitations(kernel: CourseKernel, path: string): Promise<string> {
  const again = cellsToRunAgain(await readShortened(path), editsOf(path));
  return textsOf(await kernel.run(notebookOf(IMPORT_BRIEF, ...again))).join("\n");
}

testWithPermissions("every lesson has its file of claims, and no such file is left over", () => {
  assert.deepEqual(
    readdirSync(projectPath("tests", "claims")).sort(),
    lessonPaths().map((path) => `${basename(path, ".ipynb")}.ts`),
  );
});

testWithPermissions("no lesson hides code in a comment, or invites what is not tried", async () => {
  for (const path of lessonPaths()) {
    edited(await readShortened(path), editsOf(path)); // Fails if an edit no longer fits.
    for (const line of linesOf(await readNotebook(path))) {
      const where = `${basename(path)}: ${line}`;
      assert.doesNotMatch(line, /^\s*\/\/ *(await |const |let |import |[\w.]+\(.*\);)/, where);
      const tried = editsOf(path).some(([before]) => line.includes(before));
      assert.ok(tried || !INVITATION.test(line), `Add an edit for ${where}`);
    }
  }
});

testWithPermissions("every lesson runs, with all that it invites", async (folder, context) => {
  const root = copyCheckout(folder);
  const withCorpus: string[] = [];
  await using kernel = await openCourseKernel(join(root, "notebooks"), NO_CORPUS);
  for (const path of lessonPaths(root)) {
    const name = nameOf(path);
    await chosenStep(context, `${name}, with no corpus`, async () => {
      const executed = await runLesson(kernel, path, join(folder, "toy", name));
      const sought = await kernel.soughtCorpus();
      assert.ok(sought || !name.startsWith("01"), "Lesson 1's search for a corpus went unseen");
      if (sought) withCorpus.push(name);
      if (executed) await shareRun(executed, path, "toy");
      // A lesson that never looked for a corpus would do just the same with one.
      if (executed && !sought) await shareRun(executed, path, "jnlpba");

      const shown = await runInvitations(kernel, path);
      if (!name.startsWith("06")) return;
      assert.match(shown, /JNLPBA is not available/);
      assert.match(
        shown,
        /Your Table 2: test F1 on the 3-split of the TOY[^]*Standard, all sentences/,
      );
    });
  }

  const ignore = await obtainDataset("jnlpba") === undefined;
  await using real = await openCourseKernel(projectPath("notebooks"), { PARTIAL_NER_OFFLINE: "1" });
  for (const name of withCorpus) {
    const path = projectPath("notebooks", name);
    await context.step({
      name: `${name}, with JNLPBA`,
      ignore,
      async fn() {
        const executed = await runLesson(real, path, join(folder, "jnlpba", name));
        if (executed) await shareRun(executed, path, "jnlpba");
      },
    });
  }
});

testWithPermissions("every solution runs", async (folder, context) => {
  const root = copyCheckout(folder);
  await using kernel = await openCourseKernel(join(root, "notebooks", "solutions"), NO_CORPUS);
  for (const path of coursePaths(root).filter((path) => nameOf(path).startsWith("solutions/"))) {
    await context.step(nameOf(path), async () => {
      await kernel.startAfresh(join(folder, nameOf(path)));
      await kernel.run(await readNotebook(path));
      assert.ok(!await kernel.soughtCorpus(), "It reads a corpus, so it needs a run with JNLPBA");
    });
  }
});

testWithPermissions(
  "Interrupt ends lesson 6's workers, and the cell then resumes",
  async (folder) => {
    const path = lessonPaths(copyCheckout(folder)).find((path) => basename(path).startsWith("06"))!;
    const cells = sourcesOf(edited(await readNotebook(path), [
      ["const TRAIN = false", "const TRAIN = true"],
      ['recipe: "quick"', "recipe: { ...BRIEF, epochs: 4 }"],
      ["types: 5, //", "types: 2, //"],
      ["trainMethod(everyMethod", 'trainMethod(["concat", "partial"]'],
    ]));
    const training = cells.find((source) => source.includes("const TRAIN"))!;
    const env = { ...Deno.env.toObject(), ...NO_CORPUS };
    await using kernel = await startKernel({ cwd: dirname(path), env });

    /** Gives all that the cell shows, and interrupts it once it shows `stopAt`. */
    async function run(source: string, stopAt?: string): Promise<string> {
      let shown = "";
      await kernel.execute(executeRequest(source), ({ content }) => {
        const text = JSON.stringify(content);
        if (stopAt && text.includes(stopAt) && !shown.includes(stopAt)) kernel.interrupt();
        shown += text;
      });
      return shown;
    }
    await run(`${cells[0]}\n${IMPORT_BRIEF}\nconst kept = "still here";`);
    // Plotly loads now. As it loads the kernel hears no interrupt, and the runs could end first.
    assert.match(await run('plotBars([{ x: "a", y: 1 }], { x: "x", y: "y" })'), /<svg/);
    assert.match(await run(training, "epoch 1, loss"), /Interrupted/);
    assert.match(await run("kept"), /still here/);

    // A worker that lived on would hold its job's lock, and the next run would wait for it.
    const resumed = await run(training);
    assert.match(resumed, /Resuming: \d of 2 runs are done, and [1-9] had begun[^]*Your Table 2/);
    assert.doesNotMatch(resumed, /another command/);
  },
);
