/** Students keep edited copies of released lessons, so whatever those import must keep working. */
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { projectPath } from "../../lib/base/files.ts";
import { checkCells } from "../../lib/course/check.ts";
import { testWithPermissions } from "../support.ts";
import { notebookOf } from "./support.ts";

/** The code cells of each lesson at commit 611cb50, parted by `// %%`. */
const FIXTURES = projectPath("tests", "fixtures", "lessons-v1");

/** Writes them as notebooks whose relative imports lead into today's checkout. */
function writeReleasedLessons(folder: string) {
  const lessons = JSON.stringify(new URL("../../notebooks/", import.meta.url)).slice(0, -1);
  return readdirSync(FIXTURES).map((name) => {
    const cells = Deno.readTextFileSync(join(FIXTURES, name))
      .replace(/(?<=from )"(?=\.\.?\/)/g, lessons).split("\n// %%\n");
    const path = join(folder, `${basename(name, ".txt")}.ipynb`);
    Deno.writeTextFileSync(path, JSON.stringify(notebookOf(...cells)));
    return path;
  });
}

testWithPermissions("the released lessons type-check against today's library", async (folder) => {
  const paths = writeReleasedLessons(folder);
  assert.equal(paths.length, 13);
  assert.deepEqual(await checkCells(paths), []);
});
