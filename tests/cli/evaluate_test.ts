/** Comparisons and the page of errors, as a user asks for them. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { testWithPermissions } from "../support.ts";
import { assertRefused, printed, task, writeFiles } from "./support.ts";

const tagged = (first: string, second: string) =>
  `<i>\t${first}\nbinds\tO\nZab1\t${second}\n\n`.repeat(40);
const FILES = {
  gold: tagged("B-a|b", "B-<u>"),
  good: tagged("B-a|b", "B-a|b"),
  bad: tagged("O", "B-a|b"),
};

testWithPermissions("evaluate compares two files, and writes a page", async (folder) => {
  await writeFiles(folder, { ...FILES, train: "zab1\tB-X\n" });
  const output = await printed(
    task(folder, "evaluate gold bad --against good --errors e.html --train train"),
  );
  assert.match(output, /^\| a\\\|b +\|.* 66\.67 \| +-66\.67 \|$/m);
  assert.match(output, /^\| Unseen +\|.* 100\.00 \| +-100\.00 \|$/m);
  assert.match(output, /difference is -50\.00, .* -50\.00 to -50\.00: good is better/);

  const { JSDOM } = await import("jsdom");
  const { document } = new JSDOM(readFileSync(join(folder, "e.html"), "utf8")).window;
  const texts = (selector: string) =>
    [...document.querySelectorAll(selector)].map(({ textContent }) => textContent);
  assert.deepEqual(texts("h2[id]").slice(0, 3), [
    "Misses: 40",
    "False alarms: 0",
    "Wrong types: 40",
  ]);
  assert.deepEqual(texts(".error > .pair p"), [
    "<i> a|b binds Zab1",
    "<i> binds Zab1",
    "<i> binds Zab1 <u>",
    "<i> binds Zab1 a|b",
  ]);
  assert.deepEqual(texts("script, link, [src], i"), []);
});

testWithPermissions("evaluate neither replaces an input nor reads a pipe twice", async (folder) => {
  await writeFiles(folder, FILES);
  await assertRefused(task(folder, "evaluate gold good --errors gold"), /must name a \.html file/);
  await assertRefused(task(folder, "evaluate gold - --against -"), /standard input twice/);
});
