/** The served site, under a sub-path, as students use it. lessons_test.ts runs whole lessons. */
import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { builtSite } from "../built_site.ts";
import { testWithPrograms } from "../needs.ts";
import { chosenStep } from "../support.ts";
import { STEPS } from "./live_steps.ts";
import { type Served, serveSite, WINDOW } from "./live_support.ts";
import { WORK_STEPS } from "./live_work_steps.ts";
import { openBrowser } from "./support.ts";

/**
 * Leaves one tab, with no saved work or files. A new profile would do the same, but would also lose
 * the compiled scripts, which are much of the cost of opening a lesson.
 */
async function startAfresh(page: Page, site: Served): Promise<void> {
  for (const tab of page.context().pages()) if (tab !== page) await tab.close();
  await page.setViewportSize(WINDOW);
  // A file with no script, so that nothing writes to the storage as it is cleared.
  await page.goto(`${site.url}assets/page.css`);
  const session = await page.context().newCDPSession(page);
  const { origin } = new URL(site.url);
  await session.send("Storage.clearDataForOrigin", { origin, storageTypes: "all" });
  await session.detach();
  const stored = "indexedDB.databases().then((all) => all.length + localStorage.length)";
  assert.equal(await page.evaluate(stored), 0);
}

testWithPrograms("a student works on a live page", ["chromium"], async (folder, t) => {
  const { out, hasJnlpba } = await builtSite(folder);
  await using stack = new AsyncDisposableStack();
  const site = await serveSite(stack, out);
  const { page, problems } = await openBrowser(stack, site.url);
  for (const [name, body] of Object.entries({ ...STEPS, ...WORK_STEPS })) {
    await chosenStep(t, name, async () => {
      await startAfresh(page, site);
      await body({ page, site, out, folder, hasJnlpba, problems });
      assert.deepEqual(problems.splice(0), []);
    });
  }
});
