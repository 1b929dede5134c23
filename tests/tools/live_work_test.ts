/** A reader's saved work: its formats, its history, and which exercises it passes. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { History, type HistoryEntry, type ReplacedCells } from "../../lib/tools/live/history.ts";
import { changesIn } from "../../lib/tools/live/load.ts";
import { SavedFiles } from "../../lib/tools/live/saved_files.ts";
import type { SavedLesson } from "../../lib/tools/live/saved_lesson.ts";
import { type Changes, exercisesOf, parseWork } from "../../lib/tools/live/work.ts";
import history1 from "../fixtures/history-v1.json" with { type: "json" };
import work1 from "../fixtures/work-v1.json" with { type: "text" };
import work2 from "../fixtures/work-v2.json" with { type: "text" };
import { granted, testWithPermissions } from "../support.ts";
import { notebookOf, prose } from "./support.ts";

// The parser that these use reads the environment as it loads.
const attempted = granted ? await import("../../lib/tools/live/attempts.ts") : undefined;
const dependencies = granted ? await import("../../lib/tools/live/dependencies.ts") : undefined;
const lessons = granted ? await import("../../lib/tools/live/saved_lesson.ts") : undefined;

const SETUP = 'import * as exercises from "./exercises/01-a.ts";';
const STUB = "await check(exercises.first, () => todo());";
const ANSWER = "await check(exercises.first, 41);";
const LESSON = notebookOf(SETUP, "const n = 1;", STUB, prose("Discuss."));
const NAME = "notebooks/01-a";

class MapTable<Value> {
  readonly map = new Map<string, Value>();
  isFull = false;
  entries = () => Promise.resolve([...this.map]);
  async set(key: string, value: Value | undefined): Promise<void> {
    await null;
    if (value === undefined) this.map.delete(key);
    else if (this.isFull) throw new Error("Full");
    else this.map.set(key, structuredClone(value));
  }
}

/** A browser's storage. Each call of `open` is a new tab on it, or a reload. */
function browser(text: string | null = null) {
  const entries = new MapTable<HistoryEntry>(), blobs = new MapTable<Blob>();
  const slot = { read: () => text, write: (written: string) => (text = written, true) };
  const history = new History(entries, () => false);
  const open = (lesson = LESSON) => new lessons!.SavedLesson(NAME, lesson, slot, history);
  return { entries, blobs, slot, history, open, files: new SavedFiles(blobs, history) };
}

const sourcesOf = (saved: SavedLesson) => saved.read().cells.map(({ source }) => source);
const undo = (saved: SavedLesson, entry?: HistoryEntry) =>
  saved.undo(entry as HistoryEntry<ReplacedCells>);

function passed(saved: SavedLesson): string[] {
  const { cells, attempts } = saved.read();
  return attempted!.passedIn(cells, attempts);
}

/** Records a verdict on a cell as it is now. */
function judge(saved: SavedLesson, id: string, status: "passed" | "failed"): void {
  const { fingerprint } = dependencies!.dependenciesOf(saved.read().cells).get(id)!;
  saved.record([{ exercise: "first", status, text: status, fingerprint }]);
}

testWithPermissions(
  "saved work of every version opens whole, and is whole after the next save",
  () => {
    assert.deepEqual(exercisesOf(LESSON), ["first"]);
    for (const text of [work1, work2]) {
      const { open, slot } = browser(text);
      assert.deepEqual(sourcesOf(open()), [SETUP, "const n = 2;", "n + 1", ANSWER, "Discuss."]);
      assert.deepEqual(passed(open()), ["first"]);
      open().type("added-1", "n + 2");
      assert.deepEqual(sourcesOf(open()), [SETUP, "const n = 2;", "n + 2", ANSWER, "Discuss."]);
      assert.deepEqual([passed(open()), parseWork(slot.read())!.passed], [["first"], ["first"]]);
    }
    const reset = JSON.stringify({ ...JSON.parse(work1), edits: [] });
    assert.deepEqual(passed(browser(reset).open()), []);
    assert.equal(parseWork(work2.replace('"version":2', '"version":3')), undefined);
  },
);

testWithPermissions("a history entry of version 1 is undone", async () => {
  const saved = browser().open();
  await undo(saved, history1 as HistoryEntry);
  assert.deepEqual(sourcesOf(saved), [SETUP, "const n = 2;", "n + 1", STUB, "Discuss."]);
});

testWithPermissions(
  "when a lesson changes, an edit follows its cell or gets one of its own",
  async () => {
    const rewritten = notebookOf(SETUP, prose("New."), "const m = 1;", `// Reworded.\n${STUB}`);
    const expected = [SETUP, "New.", "n + 1", "const m = 1;", ANSWER, "const n = 2;"];
    const { open } = browser(work1);
    assert.deepEqual(sourcesOf(open(rewritten)), expected);
    await undo(open(rewritten), await open().reset());
    assert.deepEqual(sourcesOf(open(rewritten)), expected);
  },
);

testWithPermissions(
  "undo brings back one thing, where it stood, and keeps what was typed since",
  async () => {
    const saved = browser().open();
    const [third, second, first] = ["3", "2", "1"].map((source) => {
      const id = saved.addAfter("c1");
      saved.type(id, source);
      return id;
    });
    const removal = await saved.remove(second);
    saved.type("c2", ANSWER);
    saved.type(third, "three");
    await undo(saved, removal);
    assert.deepEqual(sourcesOf(saved).slice(2, 6), ["1", "2", "three", ANSWER]);

    await saved.remove(first);
    const reset = await saved.reset();
    assert.equal(await saved.reset(), undefined);
    saved.type("c2", "later");
    await undo(saved, reset);
    assert.deepEqual(sourcesOf(saved).slice(2, 6), ["2", "three", ANSWER, "later"]);
  },
);

testWithPermissions(
  "text that is typed while the history is being written is kept too",
  async () => {
    const { open, history } = browser(work2), resetting = open().reset();
    open().type("c1", "just typed");
    await resetting;
    const entries = await history.list(NAME);
    assert.equal(entries.length, 1);
    await undo(open(), entries[0]);
    assert.equal(sourcesOf(open())[1], "just typed");
  },
);

testWithPermissions(
  "with no room for the history, nothing is replaced unless the reader agrees",
  async () => {
    const { open, entries, files, blobs } = browser(work2), before = sourcesOf(open());
    await files.replace("Added", [["a", new Blob(["first"])]]);
    entries.isFull = true;
    assert.equal(await open().reset(), undefined);
    assert.equal(await files.replace("Removed", [["a", undefined]]), false);
    assert.deepEqual([sourcesOf(open()), [...blobs.map.keys()]], [before, ["a"]]);
  },
);

const ACTIONS = [
  ...["type", "type", "add", "remove", "reset cell", "reset", "load"],
  ...["write file", "remove file", "undo", "undo"],
] as const;

testWithPermissions("no sequence of actions makes any text or file unrecoverable", async () => {
  const sequences = fc.array(fc.tuple(fc.constantFrom(...ACTIONS), fc.nat()), {
    maxLength: 30,
    size: "max",
  });
  const property = fc.asyncProperty(sequences, async (actions) => {
    const { open, history, files, blobs } = browser();
    /** Every word that was typed, loaded or put in a file. Typing only ever adds to a cell. */
    const words = new Set<string>();
    const word = () => [...words.add(`word${words.size}`)].at(-1)!;
    const wordsIn = (texts: string[]) => new Set(texts.join(" ").match(/word\d+/g));
    const present = async () =>
      wordsIn([
        ...sourcesOf(open()),
        ...await Array.fromAsync(blobs.map.values(), (b) => b.text()),
      ]);
    const undoAny = (entry: HistoryEntry) =>
      "files" in entry ? files.undo(entry) : open().undo(entry);
    /** The words that an action brought in, which undoing it may take away again. */
    const brought = new Map<string | undefined, Set<string>>();

    for (const [action, n] of actions) {
      const saved = open(), cells = saved.read().cells.filter(({ type }) => type === "code");
      const pick = <T>(items: T[]): T | undefined => items[n % items.length];
      const cell = pick(cells)!, isOwn = cell.original === undefined;
      let entry;
      if (action === "type") saved.type(cell.id, `${cell.source} ${word()}`);
      if (action === "add") saved.type(saved.addAfter(cell.id), word());
      if (action === "remove" && isOwn) entry = await saved.remove(cell.id);
      if (action === "reset cell" && !isOwn) entry = await saved.resetCell(cell.id);
      if (action === "reset") entry = await saved.reset();
      if (action === "load") {
        const file = notebookOf(SETUP, word(), n % 2 ? STUB : `${STUB} ${word()}`, prose(word()));
        entry = await saved.load("x", changesIn(JSON.stringify(file), "x", LESSON));
      }
      if (action === "write file") await files.replace("", [[`${n % 2}`, new Blob([word()])]]);
      if (action === "remove file") await files.replace("", [[`${n % 2}`, undefined]]);
      const chosen = action === "undo" && pick(await history.list(NAME));
      if (chosen) {
        const shown = wordsIn(sourcesOf(saved));
        entry = await undoAny(chosen);
        const gone = shown.difference(wordsIn(sourcesOf(saved)));
        assert.deepEqual([...gone.difference(brought.get(chosen.id) ?? new Set())], []);
      }
      if (entry && "after" in entry) brought.set(entry.id, wordsIn([JSON.stringify(entry.after)]));
    }

    // As a reader would look for them: by undoing each entry in turn.
    let found = await present();
    for (const entry of await history.list(NAME)) {
      await undoAny(entry);
      found = found.union(await present());
    }
    assert.deepEqual([...words.difference(found)], []);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

testWithPermissions(
  "an exercise passes only while its answer, and the code that it needs, stand",
  async () => {
    const saved = browser().open(), helper = saved.addAfter("c1"), aside = saved.addAfter("c1");
    saved.type(helper, "const { size } = { size: n + 40 };");
    saved.type("c2", "await check(exercises.first, size);");
    judge(saved, "c2", "passed");
    const stillPasses = (id: string, source: string) => {
      const old = saved.read().cells.find((cell) => cell.id === id)!.source;
      saved.type(id, source);
      const passes = passed(saved).length > 0;
      saved.type(id, old);
      return passes;
    };
    assert.ok(!stillPasses("c2", "await check(exercises.first, size + 1);"));
    assert.ok(!stillPasses(helper, "const size = 0;"));
    assert.ok(!stillPasses("c1", "const n = 2;"));
    assert.ok(!stillPasses(aside, "n++;"));
    assert.ok(!stillPasses("c0", ""));
    assert.ok(stillPasses(aside, "function twice(n: number) { n *= 2; return n; } twice(n);"));
    assert.ok(stillPasses("c0", `${SETUP}\nimport { sum } from "partial-ner";`));

    const reset = await saved.resetCell("c2");
    assert.deepEqual(passed(saved), []);
    await undo(saved, reset);
    assert.deepEqual(passed(saved), ["first"]);
    const later = saved.addAfter("c2");
    saved.type(later, "await check(exercises.first, 0);");
    judge(saved, later, "failed");
    assert.deepEqual(passed(saved), []);
  },
);

const load = (notebook: object) => changesIn(JSON.stringify(notebook), "mine.ipynb", LESSON);
const editsOf = ({ edits }: Changes) => edits.map(({ id, source }) => [id, source]);
const addedOf = ({ added }: Changes) =>
  added.map(({ after, type, source }) => [after, type, source]);

testWithPermissions(
  "a loaded notebook gives the same code in the same order, with or without ids",
  () => {
    assert.deepEqual(load(LESSON), { edits: [], added: [] });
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
    assert.deepEqual(addedOf(withoutIds), [
      ["c0", "code", "const helper = 1;\nhelper"],
      ["c3", "markdown", "My view."],
    ]);
    assert.deepEqual(editsOf(load(theirs)), [["c1", "const helper = 1;\nhelper"], ["c2", ANSWER]]);

    const [setup, n, stub] = LESSON.cells, moved = load({ cells: [setup, stub, n] });
    assert.deepEqual([editsOf(moved), addedOf(moved)], [[["c1", ""]], [["c2", "code", n.source]]]);
  },
);

testWithPermissions("a file that is not this lesson's notebook is refused, with the cause", () => {
  assert.throws(
    () => changesIn('{"cells": [', "x", LESSON),
    /Cannot load x: it is not a Jupyter notebook/,
  );
  assert.throws(() => load(notebookOf(SETUP.replace("01-a", "02-b"))), /belongs to 02-b/);
  assert.throws(() => load(notebookOf("print(1)")), /no cell of this lesson/);
  assert.throws(() => load(notebookOf(SETUP, ...Array(500).fill("1"))), /over 500 cells/);
});
