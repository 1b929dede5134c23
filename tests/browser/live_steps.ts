/** What a student does on a live page besides running it through. Each step starts with no work. */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { fetchCorpusFile } from "../../lib/datasets/fetch.ts";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { sentencesAsConll } from "../../lib/formats/write.ts";
import { OFFERED_FILES } from "../../lib/tools/live/jnlpba.ts";
import { codeCells, readNotebook } from "../../lib/tools/notebooks/notebook.ts";
import { loadModel } from "../../lib/mod.ts";
import { printed, task } from "../cli/support.ts";
import { code, prose } from "../tools/support.ts";
import {
  addCell,
  downloadNotebook,
  drop,
  ending,
  getJnlpba,
  IMPORT,
  lessonPath,
  named,
  openLesson,
  run,
  type Scene,
  write,
} from "./live_support.ts";

const LESSON = lessonPath.bind(null, 2);
const MARKUP = '<img src="asked" onerror="document.title = 1"><b id="injected">';

async function loadNotebook(page: Page, name: string, json: string): Promise<void> {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    named(page, "Load notebook").click(),
  ]);
  await chooser.setFiles({ name, mimeType: "application/json", buffer: Buffer.from(json) });
}

export const STEPS: Record<string, (scene: Scene) => Promise<void>> = {
  async "the first cell runs on 3 MB, and records and models wait to be needed"(
    { page, site, out },
  ) {
    site.asked.length = 0;
    await openLesson(page, site, LESSON());
    assert.ok(!site.asked.includes("assets/live/worker.js"));
    const cell = await addCell(page),
      heavy = () => site.asked.filter((path) => /records|safetensors|wasm/.test(path));
    assert.deepEqual(await run(cell, "sum(range(4))"), ["Finished", "6"]);
    const weigh = (paths: string[]) =>
      [...new Set(paths)].reduce(
        (sum, path) => sum + gzipSync(readFileSync(join(out, path))).length,
        0,
      );
    // Plotly counts too, although it draws the saved figures whether or not a cell runs.
    const bytes = weigh([
      ...site.asked.filter((path) => /\.(js|json)$|live/.test(path)),
      "assets/plotly.min.js",
    ]);
    assert.ok(bytes < 3e6, `${bytes} bytes`);
    assert.deepEqual(heavy(), []);
    assert.equal((await run(cell, `${IMPORT}await ner.storedRuns()`))[0], "Finished");
    assert.ok(heavy().length > 0 && weigh(heavy()) < 1e6, `The stored runs took ${heavy()}`);
    console.log(`To the first cell: ${bytes} bytes gzipped. The stored runs: ${weigh(heavy())}.`);
  },

  async "errors name their line, and Stop keeps the variables"({ page, site }) {
    await openLesson(page, site, LESSON());
    const cell = await addCell(page);
    const [status, shown] = await run(
      cell,
      "type T = {\n  a: 1 };\nconst kept: number = 7;\nmissing(kept);",
    );
    assert.equal(status, "Stopped: ReferenceError in cell [2], line 4");
    assert.match(shown, /missing is not defined\s+at cell \[2\], line 4\s+missing\(kept\);/);
    assert.equal(await cell.locator(".live-blamed").innerText(), "missing(kept);");
    assert.match((await run(cell, "1;\nconst = 2;"))[0], /SyntaxError in cell \[3\], line 2$/);
    assert.match((await run(cell, 'import "node:fs";'))[1], /cannot be imported in a browser/);
    assert.deepEqual(await run(cell, "const kept = 8, close = 1, postMessage = 2; kept"), [
      "Finished",
      "8",
    ]);

    const stop = async (source: string) => {
      const running = run(cell, `console.log("${source.length}"); ${source}`);
      await cell.locator(".output").filter({ hasText: new RegExp(`^\\s*${source.length}`) }).first()
        .waitFor();
      await named(page, "Stop").click();
      return (await running)[0];
    };
    for (
      const endless of [
        "while (true);",
        "await new Promise(() => {})",
        "for (;;) console.log(kept);",
      ]
    ) {
      assert.match(await stop(endless), /^Stopped: .*variables are kept/, endless);
    }
    assert.deepEqual(await run(cell, "kept"), ["Finished", "8"]);
    assert.match(await stop('/(a+)+b/.test("a".repeat(99))'), /^Stopped: .*are gone/);
    assert.deepEqual(await run(cell, "[typeof kept, typeof range].join()"), [
      "Finished",
      "'undefined,function'",
    ]);
  },

  async "the editor completes, figures are live, and shown text runs nothing"({ page, site }) {
    await openLesson(page, site, LESSON());
    const cell = await addCell(page), editor = cell.getByRole("textbox");
    const complete = async (typed: string, offered: string) => {
      await write(cell, typed);
      await page.keyboard.press("Control+Space");
      await cell.getByRole("option", { name: offered, selected: true }).waitFor();
      await page.waitForTimeout(200); // CodeMirror ignores keys just after it opens the list.
      await page.keyboard.press("Tab");
      return await editor.innerText();
    };
    assert.equal(await complete("enumerateP", "enumeratePaths"), "enumeratePaths");
    await run(cell, "const fruit = { pomegranate: 1 };");
    assert.equal(await complete("fruit.pome", "pomegranate"), "fruit.pomegranate");

    const growing = run(
      cell,
      `${IMPORT}const rows = [{ x: 0, y: 0 }, { x: 1, y: 1 }];
      const live = ner.liveFigure(() => plotLines(rows, { x: "x", y: "y", title: rows.length + " points" }));
      await live.update(); await new Promise((resolve) => setTimeout(resolve, 600));
      rows.push({ x: 2, y: 4 }); await live.update(); await new Promise(() => {});`,
    );
    await cell.locator(".js-plotly-plot").getByText("3 points").waitFor();
    assert.equal(await cell.locator(".js-plotly-plot").count(), 1);
    await named(page, "Stop").click();
    await growing;

    const text = JSON.stringify(MARKUP);
    const [, shown] = await run(
      cell,
      `${IMPORT}console.log(${text}); await ner.show(ner.note(${text}));
      ner.markdown('$x^2$ <img onerror="1"><meta http-equiv="refresh" content="0;url=gone"><form>')`,
    );
    assert.equal(shown.split(MARKUP).length, 3);
    assert.equal(await cell.locator(".output :is(#injected, [onerror], meta, form)").count(), 0);
    assert.equal(await cell.locator(".katex").count(), 1);
  },

  async "work survives a reload, is graded, and loads back as text"({ page, site, folder }) {
    const lesson = await readNotebook(LESSON()), cells = codeCells(lesson).map(({ cell }) => cell);
    const stub = cells.find(({ source }) => source.includes("exercises.untrainedGradient"))!;
    const exercise = page.locator(`[data-cell="${stub.id}"]`),
      editor = exercise.getByRole("textbox");
    const answer = "await check(exercises.untrainedGradient, 3 / 27 - 1);";
    const planted = {
      ...code("fetch('ran')"),
      id: "x",
      outputs: [{ output_type: "display_data", data: { "text/html": MARKUP } }],
    };
    await openLesson(page, site, LESSON());
    site.asked.length = 0;
    await loadNotebook(
      page,
      `${MARKUP}.ipynb`,
      JSON.stringify({ cells: [cells[0], { ...prose(MARKUP), id: "y" }, stub, planted] }),
    );
    await page.locator(".live-notice").getByText(`Loaded the cells of ${MARKUP}.ipynb`).waitFor();
    assert.equal(await page.locator('[aria-label^="Your text"]').innerText(), MARKUP);
    assert.equal(await page.locator("#injected").count(), 0);
    assert.deepEqual(site.asked.filter((path) => /worker|asked|ran$/.test(path)), []);

    assert.match((await run(exercise, answer.replace("3 /", "4 /")))[1], /not yet/);
    assert.match((await run(exercise, answer))[1], /✓ .*correct/);
    const { name, json } = await downloadNotebook(page);
    writeFileSync(join(folder, name), json);
    await printed(task(folder, `grade ${name} --out marks.csv`));
    assert.match(
      readFileSync(join(folder, "marks.csv"), "utf8"),
      /02-the-crf,untrainedGradient,1,1,/,
    );

    await page.goto(site.url);
    await page.locator('.cards a[href*="02-the-crf"]').getByText(/^1 of \d+ exercises passed/)
      .click();
    await page.locator(".live-score").getByText(/^1 of /).waitFor();
    assert.equal(await editor.innerText(), answer);
    await named(page, "Reset lesson").click();
    await editor.getByText("todo").waitFor();
    await named(page, "Undo").click();
    await editor.getByText("27").waitFor();
    await exercise.getByRole("button", { name: /^Reset cell/ }).click();
    await editor.getByText("todo").waitFor();
    await drop(page, { "other.ipynb": readFileSync(lessonPath(3)) });
    await page.locator(".live-tools").getByText("it belongs to 03-").waitFor();
    await drop(page, { [name]: json });
    await editor.getByText("27").waitFor();
    const sources = (text: string) =>
      JSON.parse(text).cells.map(({ source }: { source: string[] }) => source);
    assert.deepEqual(sources((await downloadNotebook(page)).json), sources(json));
  },

  async "with storage refused, a lesson runs and says that it cannot save"({ page, site }) {
    await using _refusal = await page.addInitScript(
      `for (const name of ["localStorage", "indexedDB"]) {
      Object.defineProperty(window, name, { get() { throw new DOMException("Refused", "SecurityError"); } });
    }`,
    );
    await openLesson(page, site, LESSON());
    assert.match(
      await page.locator(".live-bar").getByRole("alert").innerText(),
      /cannot save your work/,
    );
    await drop(page, { "a.tsv": "Tat\tB-protein\n" });
    await page.locator(".live-tools").getByText("cannot save these files").waitFor();
    assert.deepEqual(
      await run(await addCell(page), `${IMPORT}(await ner.readSentences("a.tsv")).length`),
      ["Finished", "1"],
    );
  },

  async "JNLPBA comes only on request, and only with the right hash"(scene) {
    const { page, site, hasJnlpba, problems } = scene;
    const pinned: string[] = [];
    let sound = false;
    await using _pinnedHost = await page.route(
      (url) => OFFERED_FILES.some((file) => file.url === url.href),
      async (route) => {
        const file = OFFERED_FILES.find(({ url }) => url === route.request().url())!;
        pinned.push(file.path);
        const body = sound
          ? Buffer.from(await fetchCorpusFile(file.path))
          : Buffer.alloc(file.bytes);
        await route.fulfill({ body, headers: { "access-control-allow-origin": "*" } });
      },
    );
    using restore = new DisposableStack();
    restore.defer(() => site.replaced.clear());
    restore.defer(() => {
      const expected = OFFERED_FILES.map(({ url }) => `Asked for ${url}`);
      problems.push(...problems.splice(0).filter((problem) => !expected.includes(problem)));
    });
    site.replaced.set("corpora/JNLPBA/train.tsv", null);
    await openLesson(page, site, LESSON());
    const cell = await addCell(page),
      which = async () => (await run(cell, `${IMPORT}(await ner.jnlpbaOrToy()).title`))[1];
    assert.deepEqual([await which(), pinned], ["'Toy corpus'", []]);
    assert.match(await getJnlpba(page), /Cannot get JNLPBA\/train.tsv: .*HTTP 404.*SHA-256 is not/);
    await drop(page, { "train.tsv": "Tat\tO\n" });
    await page.locator(".live-tools").getByText("by its hash is not JNLPBA's").waitFor();
    if (!hasJnlpba) return;
    await drop(page, { "renamed.txt": await fetchCorpusFile("JNLPBA/devel.tsv") });
    await page.locator(".live-tools").getByText("which is JNLPBA/devel.tsv").waitFor();
    sound = true;
    await named(page, "Get JNLPBA").click();
    await page.locator(".live-tools").getByText("JNLPBA is here").waitFor();
    assert.deepEqual([await which(), pinned], ["'JNLPBA'", [
      "JNLPBA/train.tsv",
      "JNLPBA/train.tsv",
    ]]);
  },

  async "a model is trained on dropped files, kept, and saved for Deno"({ page, site }) {
    const { train } = toyDataset({ train: 60, devel: 0, test: 0 }), odd = "<b id=injected> é.tsv";
    await openLesson(page, site, LESSON());
    site.asked.length = 0;
    await drop(page, {
      [odd]: sentencesAsConll(train.slice(30)),
      "b.tsv.gz": gzipSync(sentencesAsConll(train.slice(0, 30))),
    });
    await page.locator(".live-tools").getByText(`Added ${odd}. Added b.tsv.`).waitFor();
    const cell = await addCell(page);
    const [status, shown] = await run(
      cell,
      `${IMPORT}const corpora = ["${odd}=protein", "b.tsv=DNA"];
      await ner.trainOnCorpora({ corpora, epochs: 1, spareWords: 10, out: ner.modelPath("mine") }); 0`,
    );
    assert.equal(status, "Finished", shown);
    assert.match(
      (await run(cell, 'await ner.readSentences("private.tsv")'))[1],
      /Cannot read private.tsv: no such file/,
    );
    assert.deepEqual(site.asked.filter((path) => !path.startsWith("assets/")), [
      "data/vectors.safetensors",
      "data/subwords.safetensors",
    ]);

    await page.reload();
    await page.locator(".live-files summary").click();
    assert.equal(await page.locator(".live-files li").count(), 3);
    assert.equal(await page.locator("#injected").count(), 0);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      named(page, "Save ../outputs/local/models/mine.safetensors").click(),
    ]);
    assert.deepEqual((await loadModel(await download.path())).types.toSorted(), [
      "DNA",
      "protein",
    ]);
  },

  async "lesson 6's full run is a job in the worker, whose record is then the reader's"(
    { page, site },
  ) {
    await openLesson(page, site, LESSON());
    const cell = await addCell(page);
    assert.match(
      (await run(cell, `${IMPORT}await ner.trainMethod("partial", "jnlpba")`))[1],
      /press "Get JNLPBA"/,
    );
    const [status, shown] = await run(
      cell,
      `Object.assign(ner.RECIPES.quick, { architecture: ner.TOY_RECIPE.architecture });
      await ner.trainMethod("standard-small", "toy");
      await ner.storedRuns({ yours: true })`,
    );
    assert.equal(status, "Finished", shown);
    assert.match(shown, /done.*toy\s+quick\s+5\s+standard-small/s);
  },

  async "the controls work on a phone, by keyboard and in both themes"({ page, site }) {
    await page.setViewportSize({ width: 390, height: 800 });
    await openLesson(page, site, LESSON());
    await drop(page, { [`${"long-name-".repeat(9)}.tsv`]: "" });
    const cell = await addCell(page);
    await page.keyboard.insertText("// Mine\nconst one = 1;\nmissing(`text`);");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    assert.match(await ending(page), /^Stopped: ReferenceError/);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 390);
    await page.evaluate(readFileSync(fileURLToPath(import.meta.resolve("axe-core")), "utf8"));
    await cell.evaluate((box) => box.id = "mine");
    for (const theme of ["light", "dark"]) {
      const found = await page.evaluate<string[]>(
        `document.documentElement.dataset.theme = "${theme}";
        axe.run([".live-bar", ".live-tools", "#mine", ".cell:has(.cm-line) .live-cell-tools"]).then(({ violations }) =>
          violations.map(({ id, nodes }) => id + ": " + nodes[0].html))`,
      );
      assert.deepEqual(found, [], theme);
    }
  },
};
