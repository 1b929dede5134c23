import assert from "node:assert/strict";
import { join } from "node:path";
import { projectPath } from "../../lib/base/files.ts";
import { REFERENCE_FOLDER } from "../../lib/runs/records.ts";
import { testWithPermissions } from "../support.ts";

/** A figure's coordinates may vary with the fonts at hand. What it says may not. */
const wordsOf = (svg: string) => [...svg.matchAll(/>([^<]+)</g)].map(([, text]) => text).join("|");

testWithPermissions(
  "committed tables, the figure and the manual agree with the records",
  async () => {
    const { derivedFiles, quotingPages } = await import("../../lib/course/derived.ts");
    const files = [...await derivedFiles(REFERENCE_FOLDER), ...await quotingPages()];
    assert.ok(files.some(([path]) => path.endsWith("table2.csv")));
    for (const [path, expected] of files) {
      const read = path.endsWith(".svg") ? wordsOf : (text: string) => text;
      const committed = await Deno.readTextFile(path);
      assert.equal(read(committed), read(expected), `${path} is out of date: run deno task tables`);
    }
  },
);

testWithPermissions(
  "the scores that the manual's tables copy stand in the reference tables",
  async () => {
    for (const name of ["espa", "bridge"]) {
      const reference = await Deno.readTextFile(join(REFERENCE_FOLDER, `${name}.md`));
      // The bridge's page goes on to ratios, which the reference table holds as their two parts.
      const [page] = (await Deno.readTextFile(projectPath("docs", `${name}.md`))).split("## Bits");
      const figures = page.split("\n").filter((line) => line.startsWith("|")).join().match(
        /\d+\.\d+/g,
      )!;
      assert.deepEqual(figures.filter((figure) => !reference.includes(figure)), [], name);
    }
  },
);
