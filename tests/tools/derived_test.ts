import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { projectPath } from "../../lib/base/files.ts";
import { REFERENCE_FOLDER } from "../../lib/jobs/records.ts";
import { resultsIn } from "../../lib/experiments/results.ts";
import type { Table2Record } from "../../lib/experiments/table2/record.ts";
import { testWithPermissions } from "../support.ts";

/** A figure's coordinates may vary with the fonts at hand. What it says may not. */
const wordsOf = (svg: string) => [...svg.matchAll(/>([^<]+)</g)].map(([, text]) => text).join("|");

testWithPermissions("all that is committed follows from the reference records", async (_, test) => {
  const { derivedFiles, manualPages, QUOTE, withQuotes } = await import(
    "../../lib/tools/derived.ts"
  );
  const results = await resultsIn(REFERENCE_FOLDER), pages = manualPages();
  const stale = "is out of date: run deno task tables";

  await test.step("the tables and the figure, and no others", async () => {
    const files = await derivedFiles(results);
    const committed = readdirSync(REFERENCE_FOLDER).filter((name) =>
      /\.(csv|md|tex|svg)$/.test(name)
    );
    assert.deepEqual(committed.sort(), Object.keys(files).sort());
    for (const [name, expected] of Object.entries(files)) {
      const read = name.endsWith(".svg") ? wordsOf : (text: string) => text;
      const found = readFileSync(join(REFERENCE_FOLDER, name), "utf8");
      assert.equal(read(found), read(expected), `${name} ${stale}`);
    }
  });

  await test.step("the manual's quotes and tables of options, in which a changed digit shows", () => {
    for (const [path, page] of pages) {
      assert.equal(page, withQuotes(page, results), `${path} ${stale}`);
      const tampered = page.replace(QUOTE, (quote) => quote.replace(/\.\d/, ".77"));
      assert.equal(withQuotes(tampered, results), page);
      assert.equal(tampered !== page, page.includes("<!-- /"), `${path} has a marker with no pair`);
    }
  });

  await test.step("the README's table has every page of the manual", () => {
    const readme = pages.get(projectPath("README.md"))!;
    const names = readdirSync(projectPath("docs")).filter((name) => name.endsWith(".md"));
    const table = readme.slice(readme.indexOf("## Manual"));
    assert.deepEqual(names.filter((name) => !table.includes(`](docs/${name})`)), []);
  });

  await test.step("no table of scores stands outside a quote", () => {
    for (const [path, page] of pages) {
      // What a guide's command prints is checked by guides_test.ts.
      const prose = page.replace(QUOTE, "").replace(/^```console\n.*?^```/gms, "");
      const rows = prose.split("\n").filter((line) => line.startsWith("|"));
      const scores = rows.filter((row) =>
        /\| +[+−-]?\d+\.\d+( ±[^|]*)? +\|/.test(row) && /\d\d\.\d|±/.test(row)
      );
      assert.deepEqual(scores, [], basename(path));
    }
  });

  await test.step("each score in the tables is that of its record's sentence counts", () => {
    const rows = new Set(
      results.tables["table2.csv"].split("\n").map((row) =>
        row.replace(/(,[^,]*){2}(?=,[^,]*$)/, "")
      ),
    );
    const runs = (results.runs.get("table2") as Table2Record[]).filter(({ settings: s }) =>
      s.recipe.name === "fast" && s.share === 1 && s.types.length > 1 && s.method !== "teacher"
    );
    assert.ok(runs.length >= 45);
    for (const { settings: { types, method, seed }, testCounts } of runs) {
      const [correct, predicted, gold] = [0, 1, 2].map((i) =>
        testCounts.reduce((sum, c) => sum + c[i], 0)
      );
      const f1 = +(200 * correct / (predicted + gold)).toFixed(4);
      assert.ok(rows.has(`jnlpba,${types.length},${method},fast,${seed},micro,${f1}`));
    }
  });

  await test.step("the README's summary agrees with the verdicts", () => {
    const comparisons = (claim: string, recipe = /^fast$|perceptron/) =>
      results.findings.find((f) => f.claim === claim && recipe.test(f.recipe))!.comparisons;
    const verdicts = (claim: string, recipe?: RegExp) =>
      comparisons(claim, recipe).map(({ verdict }) => verdict);
    assert.deepEqual(verdicts("same-budget-similar"), ["inconclusive", "holds", "holds"]);
    assert.deepEqual(new Set(verdicts("same-budget-better")), new Set(["does not hold"]));
    assert.ok(verdicts("beats-concat").every((verdict) => verdict.startsWith("holds")));
    assert.ok(!verdicts("beats-propagate").includes("holds"));
    assert.deepEqual(verdicts("espa-chunking"), ["holds", "does not hold"]);

    for (const withBert of [/^pretrained-bert-.*-fast$/, /^pretrained-bert-.*-strong$/]) {
      const { gap } = comparisons("same-budget-similar", withBert)[0];
      assert.ok(-1.1 < gap && gap < 0);
      assert.deepEqual(verdicts("beats-concat", withBert), ["holds but larger"]);
      assert.deepEqual(verdicts("same-budget-better", withBert), ["does not hold"]);
      assert.ok(!verdicts("beats-propagate", withBert)[0].startsWith("holds"));
    }
  });
});
