/** Whole lessons on the served site, under a sub-path. */
import assert from "node:assert/strict";
import { basename, join } from "node:path";
import type { Page } from "playwright-core";
import { RELAXED_SIMD } from "../../lib/ops/fused/compiled.ts";
import { lessonPaths, withClaims } from "../../lib/tools/notebooks/course.ts";
import { readNotebook } from "../../lib/tools/notebooks/notebook.ts";
import { builtSite } from "../built_site.ts";
import { executedLesson, type LessonData, shorteningOf } from "../executed_lessons.ts";
import { testWithPrograms } from "../needs.ts";
import { chosenStep } from "../support.ts";
import {
  compareNumbers,
  downloadNotebook,
  getJnlpba,
  lessonPath,
  named,
  openLesson,
  run,
  runAll,
  type Served,
  serveSite,
  WINDOW,
} from "./live_support.ts";
import { openBrowser, openFirefox } from "./support.ts";

async function runLesson(page: Page, site: Served, path: string): Promise<void> {
  await openLesson(page, site, path);
  await runAll(page);
  assert.equal(await page.locator("figure.plot:not(:has(.js-plotly-plot))").count(), 0);
}

/**
 * Every number must be the saved one. Where this checkout would not give those either, for want of
 * JNLPBA or because runs were recorded since, it must be what Deno's kernel gives now.
 */
async function assertSameNumbers(
  page: Page,
  path: string,
  data: LessonData,
  folder: string,
): Promise<void> {
  const saved = await readNotebook(path), { notebook } = await downloadNotebook(page);
  let { differing, agreeing } = compareNumbers(notebook, saved);
  if (differing.length) {
    console.log(`${differing.length} cells differ from the saved ones, so Deno's are the measure.`);
    const env = { PARTIAL_NER_OUT: join(folder, `runs of ${basename(path)}`) };
    ({ differing, agreeing } = compareNumbers(notebook, await executedLesson(path, data, env)));
  }
  assert.deepEqual(differing.map(({ source }) => source), []);
  assert.ok(agreeing > 100, `Only ${agreeing} numbers were compared`);
}

/** Runs the lesson's claims as one more cell. */
async function assertClaimsHold(page: Page, path: string): Promise<void> {
  const claims = withClaims(await readNotebook(path), path).cells.at(-1)!;
  assert.equal(claims.id, "claims");
  await page.locator('[aria-label^="Add a cell"]').last().click();
  const cell = page.locator(".cell").last(), [status, shown] = await run(cell, claims.source);
  assert.equal(status, "Finished", shown);
  assert.match(shown, /✓/);
}

testWithPrograms("every lesson runs in Chromium", ["chromium"], async (folder, t) => {
  const { out, hasJnlpba } = await builtSite(folder);
  await using stack = new AsyncDisposableStack();
  const site = await serveSite(stack, out);
  const { page, problems } = await openBrowser(stack, site.url);
  await page.setViewportSize(WINDOW);
  let fetched;
  for (const path of lessonPaths()) {
    await chosenStep(t, `Chromium runs ${basename(path)}`, async () => {
      if (hasJnlpba) await (fetched ??= openLesson(page, site, path).then(() => getJnlpba(page)));
      await runLesson(page, site, path);
      await assertSameNumbers(page, path, hasJnlpba ? "jnlpba" : "toy", folder);
      if (shorteningOf(path).length > 0) await assertClaimsHold(page, path);
      assert.deepEqual(problems.splice(0), []);
    });
  }
});

testWithPrograms("lessons run in Firefox", ["firefox-esr"], async (folder, t) => {
  await using stack = new AsyncDisposableStack();
  const site = await serveSite(stack, (await builtSite(folder)).out);
  await chosenStep(
    t,
    "Firefox, without relaxed SIMD, runs lessons 2 and 5, names a line and stops",
    async () => {
      const page = await openFirefox(stack, { "javascript.options.wasm_relaxed_simd": false });
      // The plain build rounds differently, so it is held to the prose and not to every digit.
      for (const path of [2, 5].map(lessonPath)) {
        await runLesson(page, site, path);
        await assertClaimsHold(page, path);
      }
      const cell = page.locator(".cell").last();
      const relaxed = `WebAssembly.validate(Uint8Array.fromBase64("${RELAXED_SIMD}"))`;
      assert.deepEqual(await run(cell, relaxed), ["Finished", "false"]);
      assert.match(
        (await run(cell, "const f = () =>\n  null.x;\nf();"))[1],
        /TypeError.*line 2, in f.*line 3/s,
      );
      assert.match(
        (await run(cell, "await check(exercises.clip, () =>\n  null.x)"))[1],
        /threw a TypeError on line 2 of cell \[/,
      );
      const endless = run(cell, 'console.log("Begun"); while (true);');
      await cell.getByText("Begun", { exact: true }).waitFor();
      await named(page, "Stop").click();
      assert.match((await endless)[0], /^Stopped: .*variables are kept/);
    },
  );
});
