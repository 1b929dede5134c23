/** The parts of live lessons that need no browser. */
import assert from "node:assert/strict";
import { packRecords, unpackRecords } from "../../lib/course/live/packs.ts";
import { filesOf, serve } from "../../lib/course/live/serve.ts";
import { exercisesOf, fitWork, noWork, Work, workOf } from "../../lib/course/live/work.ts";
import stored from "../fixtures/work-v1.json" with { type: "json" };
import { testWithPermissions } from "../support.ts";
import { notebookOf, prose } from "./support.ts";

const SETUP = 'import * as exercises from "./exercises/01-a.ts";';
const STUB = "await check(exercises.first, () => todo());",
  ANSWER = "await check(exercises.first, 41);";
const LESSON = notebookOf(SETUP, "const n = 1;", STUB, prose("Discuss."));

const load = (notebook: object) => workOf(JSON.stringify(notebook), "mine.ipynb", LESSON);
const editsOf = ({ edits }: Work) => edits.map(({ id, source }) => [id, source]);

Deno.test("stored work of version 1 fits its lesson unchanged", () => {
  assert.deepEqual(fitWork(Work.parse(stored), LESSON), stored);
  assert.deepEqual(exercisesOf(LESSON), ["first"]);
});

Deno.test("when a lesson changes, an edit follows its cell, or gets one of its own", () => {
  const rewritten = notebookOf(SETUP, prose("New."), "const m = 1;", `// Reworded.\n${STUB}`);
  const fitted = fitWork(Work.parse(stored), rewritten);
  assert.deepEqual(editsOf(fitted), [["c3", ANSWER]]);
  assert.deepEqual(fitted.added.map(({ source }) => source), ["n + 1", "const n = 2;"]);
});

Deno.test("a loaded notebook gives the same code in the same order, with or without ids", () => {
  assert.deepEqual(load(LESSON), noWork());
  const theirs = notebookOf(
    SETUP,
    "const helper = 1;\r\nhelper",
    ANSWER,
    prose("Discuss."),
    prose("My view."),
  );
  const withoutIds = load({
    cells: theirs.cells.map(({ cell_type, source }) => ({ cell_type, source: [source] })),
  });
  assert.deepEqual(editsOf(withoutIds), [["c1", ""], ["c2", ANSWER]]);
  const view = { after: "c3", type: "markdown", source: "My view." };
  assert.deepEqual(withoutIds.added, [{
    after: "c0",
    type: "code",
    source: "const helper = 1;\nhelper",
  }, view]);
  assert.deepEqual(editsOf(load(theirs)), [["c1", "const helper = 1;\nhelper"], ["c2", ANSWER]]);

  const [setup, n, stub] = LESSON.cells, moved = load({ cells: [setup, stub, n] });
  assert.deepEqual([editsOf(moved), moved.added], [[["c1", ""]], [{
    after: "c2",
    type: "code",
    source: n.source,
  }]]);
});

Deno.test("a file that is not this lesson's notebook is refused, with the cause", () => {
  assert.throws(
    () => workOf('{"cells": [', "x", LESSON),
    /Cannot load x: it is not a Jupyter notebook/,
  );
  assert.throws(() => load(notebookOf(SETUP.replace("01-a", "02-b"))), /belongs to 02-b/);
  assert.throws(() => load(notebookOf("print(1)")), /no cell of this lesson/);
  assert.throws(() => load(notebookOf(SETUP, ...Array(500).fill("1"))), /over 500 cells/);
});

Deno.test("packed records read the same, and load only the packs whose fields are read", () => {
  const long = (n: number) => Array(150_000).fill(n);
  const records = [1, 2, 3].map((id) => ({
    id,
    spans: long(id),
    ...id === 2 && { counts: long(7) },
  }));
  const files: string[] = [], loaded: string[] = [];
  const listed = JSON.stringify(packRecords(records, (json) => `${files.push(json) - 1}`));
  assert.ok(listed.length < 200);
  const unpacked = unpackRecords(
    JSON.parse(listed),
    (file) => (loaded.push(file), JSON.parse(files[+file])),
  ) as typeof records;
  assert.deepEqual([unpacked.map(({ id }) => id), loaded], [[1, 2, 3], []]);
  assert.deepEqual([unpacked[0].spans[0], unpacked[1].spans[0], loaded.length], [1, 2, 1]);
  assert.deepEqual(unpacked.map((record) => ({ ...record })), records);
  assert.equal(loaded.length, files.length);
});

testWithPermissions(
  "the server gives a folder's files, and says when its port is taken",
  async (folder) => {
    await Deno.writeTextFile(`${folder}/index.html`, "Front");
    await using server = await serve(filesOf(folder));
    const { hostname, port } = new URL(server.url);
    assert.deepEqual([hostname, await (await fetch(server.url)).text()], ["127.0.0.1", "Front"]);
    await assert.rejects(serve(filesOf(folder), +port), /it is in use; choose another with --port/);
  },
);
