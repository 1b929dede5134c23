/** Slips and mishaps on a live page: no work is lost, and the page says what is true. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { Locator, Page } from "playwright-core";
import { codeCells, readNotebook } from "../../lib/tools/notebooks/notebook.ts";
import {
  addCell,
  downloadNotebook,
  drop,
  ending,
  IMPORT,
  lessonPath,
  named,
  openLesson,
  run,
  type Scene,
  write,
} from "./live_support.ts";

const LESSON = lessonPath.bind(null, 2);
const ANSWER = "await check(exercises.untrainedGradient, 3 / 27 - 1);";

/** Leaves the lesson's setup and one exercise, since running a cell runs all those above it. */
async function openExercise({ page, site }: Scene): Promise<Locator> {
  const cells = codeCells(await readNotebook(LESSON())).map(({ cell }) => cell);
  const stub = cells.find(({ source }) => source.includes("exercises.untrainedGradient"))!;
  await openLesson(page, site, LESSON());
  await drop(page, { "short.ipynb": JSON.stringify({ cells: [cells[0], stub] }) });
  await notice(page).getByText("Loaded the cells").waitFor();
  return page.locator(`[data-cell="${stub.id}"]`);
}

const notice = (page: Page) => page.locator(".live-notice");
const shows = (area: Locator, text: string | RegExp) =>
  area.getByText(text).filter({ visible: true }).first().waitFor();
const score = (page: Page) => page.locator(".live-score").innerText().then(parseInt);
const ownCells = (page: Page) => page.locator('[aria-label^="Your cell"]').allInnerTexts();

async function undoFromHistory(page: Page, action: string): Promise<void> {
  await page.locator(".live-history").evaluate((panel) => panel.setAttribute("open", ""));
  await page.locator(`button[aria-label^="Undo: ${action}"]`).first().click();
  await shows(notice(page), `Undid “${action}`);
}

async function secondTab(page: Page): Promise<Page> {
  const [tab] = await Promise.all([
    page.waitForEvent("popup"),
    page.evaluate("void open(location)"),
  ]);
  tab.setDefaultTimeout(120_000);
  await named(tab, "Run all").waitFor();
  return tab;
}

async function savedFile(page: Page, name: string): Promise<string> {
  await page.locator(".live-files").evaluate((panel) => panel.setAttribute("open", ""));
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    named(page, `Save ${name}`).click(),
  ]);
  return readFileSync(await download.path(), "utf8");
}

export const WORK_STEPS: Record<string, (scene: Scene) => Promise<void>> = {
  async "reset and loaded work comes back after a reload, and from another tab"({ page, site }) {
    await openLesson(page, site, LESSON());
    await write(await addCell(page), "// Mine");
    const last = page.locator(".cell").last();
    await write(last, "// My answer");
    const mine = (await downloadNotebook(page)).json;
    const assertIsBack = async () => assert.equal((await downloadNotebook(page)).json, mine);

    await named(page, "Reset lesson").dblclick();
    await shows(notice(page), "Reset the lesson.");
    await page.reload();
    await shows(page.locator(".live-history"), "History: 1 to undo");
    assert.deepEqual(await ownCells(page), []);
    await undoFromHistory(page, "Reset the lesson");
    await assertIsBack();

    await drop(page, { "fresh.ipynb": readFileSync(LESSON()) });
    await shows(notice(page), "Loaded the cells");
    await drop(page, { "bad.ipynb": "{" });
    await shows(notice(page), "Cannot load bad.ipynb");
    await undoFromHistory(page, "Loaded the cells of fresh.ipynb");
    await assertIsBack();

    const tab = await secondTab(page);
    await tab.locator(".cell").last().locator('[aria-label^="Reset cell"]').click();
    await last.getByText("// My answer").waitFor({ state: "detached" });
    await tab.close();
    await undoFromHistory(page, "Reset a cell");
    await assertIsBack();
  },

  async "on a phone, Undo is in view, and brings back only the removed cell"({ page, site }) {
    await page.setViewportSize({ width: 390, height: 700 });
    await openLesson(page, site, LESSON());
    for (const source of ["3", "2", "1"]) {
      await page.locator('[aria-label^="Add a cell after cell"]').last().dblclick();
      await page.keyboard.insertText(source);
    }
    await named(page, "Remove your cell 2").dblclick();
    await shows(notice(page), "Removed a cell.");
    await write(page.locator(".cell").last(), "three");
    const { y, height } = (await named(page, "Undo").boundingBox())!;
    assert.ok(y > 0 && y + height < 700);
    await named(page, "Undo").click();
    await shows(notice(page), "Undid");
    assert.deepEqual(await ownCells(page), ["1", "2", "three"]);
  },

  async "a file that is removed or replaced, by hand or by a cell, comes back"({ page, site }) {
    await openLesson(page, site, LESSON());
    await drop(page, { "a.tsv": "first", "b.tsv": "other" });
    await shows(page.locator(".live-files"), "Added b.tsv.");
    await drop(page, { "a.tsv": "second" });
    await shows(notice(page), "Replaced a.tsv.");
    await named(page, "Remove a.tsv").dblclick();
    await shows(notice(page), "Removed a.tsv.");
    assert.equal(await savedFile(page, "b.tsv"), "other");
    await page.reload();
    await undoFromHistory(page, "Removed a.tsv");
    assert.equal(await savedFile(page, "a.tsv"), "second");
    await undoFromHistory(page, "Replaced a.tsv");
    assert.equal(await savedFile(page, "a.tsv"), "first");

    const cell = await addCell(page), name = "m.safetensors";
    const save = async (seeds: string) => {
      const [status, shown] = await run(
        cell,
        `${IMPORT}const vocabulary = ner.buildVocabulary(ner.toyDataset({ train: 2 }).train);
        for (const seed of [${seeds}]) {
          const { architecture } = ner.TOY_RECIPE, types = ["DNA"];
          await ner.saveModel("${name}", ner.createTagger({ types, vocabulary, architecture, seed }));
        }`,
      );
      assert.equal(status, "Finished", shown);
      return await savedFile(page, name);
    };
    const first = await save("1");
    assert.ok(await save("2, 3") !== first);
    await undoFromHistory(page, `A cell replaced ${name}`);
    assert.ok(await savedFile(page, name) === first);
  },

  async "the count and each cell say what passes now"(scene) {
    const { page } = scene, exercise = await openExercise(scene);
    const said = async () => (await exercise.innerText()).match(/correct|not attempted|not yet/g);
    const [, shown] = await run(exercise, `${ANSWER}\nconsole.log("After");`);
    assert.match(shown, /After/);
    assert.deepEqual([await score(page), await said()], [1, ["correct"]]);
    await page.reload();
    await shows(exercise, "from an earlier run");
    assert.deepEqual([await score(page), await said()], [1, ["correct"]]);
    await write(exercise, ANSWER.replace("3 /", "4 /"));
    assert.deepEqual([await score(page), await said()], [0, null]);
    await run(exercise, ANSWER.replace("await ", "const verdict = "));
    assert.deepEqual([await score(page), await said()], [1, ["correct"]]);
    await exercise.locator('[aria-label^="Reset cell"]').click();
    await shows(notice(page), "Reset a cell.");
    assert.deepEqual([await score(page), await said()], [0, ["not attempted"]]);

    const helper = await addCell(page), uses = ANSWER.replace("3 /", "mine /");
    await write(helper, "const mine = 3;");
    await run(exercise, uses);
    assert.equal(await score(page), 1);
    await write(helper, "const mine = 4;");
    assert.deepEqual([await score(page), await said()], [0, null]);
    assert.match((await run(exercise, uses))[1], /not yet/);
    await run(helper, "const mine = 3;");
    await write(helper, "");
    await run(exercise, uses);
    await shows(exercise, "no cell above declares mine");
    assert.equal(await score(page), 0);
  },

  async "what did not finish runs again, and a failure holds up only what needs it"(scene) {
    const { page, site } = scene, exercise = await openExercise(scene);
    using restore = new DisposableStack();
    restore.defer(() => site.isDown = undefined);
    for (const down of [/worker\.js/, /module-/]) {
      site.isDown = down;
      assert.match((await run(exercise, ANSWER))[0], /^Stopped: /);
      await shows(page.locator(".cell").first(), "Check the connection, and run the cell again");
    }
    site.isDown = /records\//;
    const cell = await addCell(page);
    await write(cell, `${IMPORT}const count = (await ner.storedRecords("table2")).length;`);
    assert.match((await run(exercise, "count > 0"))[0], /^Stopped: UserError in cell/);
    await shows(cell, "Did not finish");
    assert.match((await run(exercise, ANSWER))[1], /correct/);
    site.isDown = undefined;
    assert.deepEqual(await run(exercise, "count > 0"), ["Finished", "true"]);

    const stopped = run(
      cell,
      `console.log("Begun"); self.tries = (self.tries ?? 0) + 1;
      while (self.tries < 2); const late = 5;`,
    );
    await cell.locator(".output").getByText("Begun").waitFor();
    await named(page, "Stop").click();
    await stopped;
    assert.deepEqual(await run(exercise, "late"), ["Finished", "5"]);

    await write(cell, "null.x");
    await write(exercise, ANSWER);
    await named(page, "Run all").click();
    await shows(cell, "TypeError");
    assert.match(
      await ending(page),
      /^Finished, but for a failure: TypeError in cell \[2\], line 1/,
    );
  },

  async "typing in a second tab keeps the first tab's outputs"({ page, site }) {
    await openLesson(page, site, LESSON());
    const cell = await addCell(page);
    await run(cell, "6 * 7");
    const tab = await secondTab(page);
    await write(tab.locator(".cell").last(), "// Elsewhere");
    await shows(page.locator(".cell").last(), "// Elsewhere");
    assert.equal(await cell.locator(".output").innerText(), "42");
  },

  async "work of version 1 opens, unreadable work is kept, and storage is asked to last"(scene) {
    const { page, site } = scene;
    await using _spy = await page.addInitScript(
      "navigator.storage.persist = async () => window.asked = true",
    );
    const openWith = async (work: string) => {
      const key = `partial-ner:${new URL(site.url).pathname}notebooks/02-the-crf`;
      await page.evaluate(([key, work]) => localStorage.setItem(key, work), [key, work]);
      await openLesson(page, site, LESSON());
    };
    await openLesson(page, site, LESSON());
    await openWith(readFileSync(new URL("../fixtures/work-v1.json", import.meta.url), "utf8"));
    assert.deepEqual(await ownCells(page), [
      "n + 1",
      "const n = 2;",
      "await check(exercises.first, 41);",
    ]);
    await write(page.locator(".cell").last(), "1");
    assert.equal(await page.evaluate("window.asked"), true);
    await openWith('{"version": 99}');
    await shows(notice(page), "Cannot read your saved work");
    assert.equal(await savedFile(page, "02-the-crf-unreadable.json"), '{"version": 99}');
  },
};
