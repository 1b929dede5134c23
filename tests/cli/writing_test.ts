/** The rule for writing, over every command that writes: real commands on real files. */
import assert from "node:assert/strict";
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import config from "../../deno.json" with { type: "json" };
import { projectPath, writeAtomically } from "../../lib/base/files.ts";
import { OUTPUT_FORMATS } from "../../lib/cli/output_formats.ts";
import { writeCopy } from "../../lib/tools/notebooks/execute.ts";
import { readNotebook } from "../../lib/tools/notebooks/notebook.ts";
import { loadModel, saveModel } from "../../lib/tagger/model_file.ts";
import { disposeTagger } from "../../lib/tagger/tagger.ts";
import { checkpointFile } from "../../lib/training/checkpoint_files.ts";
import { launch } from "../executors/support.ts";
import { granted, snapshotOf, testWithPermissions } from "../support.ts";
import { assertRefused, finish, printed, start, startTask } from "./support.ts";

const GOLD = "Tat\tB-protein\nbinds\tO\n\n";
const fixture = (name: string) =>
  granted ? readFileSync(projectPath("tests", "fixtures", name)) : new Uint8Array();
const notWindows = { ignore: Deno.build.os === "windows" };

/** What may stand where an output is to go, by its kind. */
const OCCUPANTS = {
  conll: GOLD,
  jsonl: fixture("tagged-v1.jsonl"),
  pubtator: "1|t|Tat binds\n1|a|\n1\t0\t3\tTat\tGene\t155871\n\n",
  model: fixture("model-v1.safetensors"),
  vectors: fixture("vectors-v1.safetensors"),
  checkpoint: fixture("checkpoint-v1.safetensors"),
  treebank: "1\tTat\tTat\tPROPN\t_\t_\t0\troot\t_\tNER=B-protein\n\n",
  columns: "Tat NNP B-NP B-protein\nbinds VBZ B-VP O\n\n",
  doccano: '{"id": 1, "text": "Tat binds", "label": [[0, 3, "protein"]]}\n',
  annotations: '[{"id":1,"data":{"text":"Tat"},"annotations":[{"result":[]}]}]',
  ann: "T1\tprotein 0 3\tTat\n",
  prose: gzipSync("Notes on the second week.\n"),
  page: "<!doctype html>\n<title>My page</title>\n",
  marks: "submission,lesson,exercise,points,possible,feedback,my remarks\n",
  notebook: '{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}',
};

interface Writer {
  /** Its output's name follows. */
  command: string;
  out: string;
  /** The occupant that it may replace, if any. */
  replaces?: string;
  /** Whether it reads `gold.tsv`. */
  readsGold?: boolean;
}

const FILE_WRITERS: Writer[] = [
  ...OUTPUT_FORMATS.flatMap((format) =>
    ["tag gold.tsv --format", "convert gold.tsv --to"].map((command) => ({
      command: `${command} ${format} --out`,
      out: format === "brat" ? "out.ann" : "out",
      replaces: format,
      readsGold: true,
    }))
  ),
  { command: "tag gold.tsv --keep-gold --out", out: "out", replaces: "conll", readsGold: true },
  { command: "evaluate gold.tsv gold.tsv --errors", out: "out.html", readsGold: true },
  {
    command: "train --corpus gold.tsv --vectors none --out",
    out: "out",
    replaces: "model",
    readsGold: true,
  },
  { command: "vectors --out", out: "out", replaces: "vectors" },
  { command: "bench --out", out: "out" },
  { command: "grade a.ipynb --out", out: "out.csv" },
];

const FOLDER_WRITERS = [
  "tag gold.tsv --format brat --out",
  "convert gold.tsv --to brat --out",
  "suggest gold.tsv --model jnlpba --budget 10 --out",
  "site --out",
  "handout 1 --out",
  "grade a.ipynb --out marks.csv --feedback",
  "reproduce --corpus toy --dry-run --out",
];

/** Ways to give `gold.tsv` a second name. Each makes what it needs, and returns that name. */
const ALIASES: ((folder: string, out: string) => string)[] = [
  (folder, out) => (linkSync(join(folder, "gold.tsv"), join(folder, out)), out),
  (folder, out) => (Deno.symlinkSync("gold.tsv", join(folder, out)), out),
  (folder, out) => {
    Deno.symlinkSync(".", join(folder, "here"));
    Deno.symlinkSync("gold.tsv", join(folder, "first"));
    Deno.symlinkSync("first", join(folder, out));
    return `./here/${out}`;
  },
];

let folders = 0;
async function newFolder(root: string, files: Record<string, string | Uint8Array> = {}) {
  const folder = join(root, `${folders++}`);
  const all = { "gold.tsv": GOLD, "a.ipynb": OCCUPANTS.notebook, ...files };
  for (const [name, content] of Object.entries(all)) {
    await writeAtomically(join(folder, name), content);
  }
  return folder;
}

const run = (folder: string, command: string) =>
  finish(startTask(folder, command, { PARTIAL_NER_PLAIN_V8: "1" }));

/** The command is refused, and everything in the folder is as it was. */
async function assertHarmless(folder: string, command: string, message: RegExp): Promise<void> {
  const before = snapshotOf(folder), { code, stdout, stderr } = await run(folder, command);
  assert.match(stderr.trimEnd().split("\n").at(-1)!, message, `${command}: ${stderr}`);
  assert.deepEqual({ code, stdout, files: snapshotOf(folder) }, {
    code: 1,
    stdout: "",
    files: before,
  });
}

testWithPermissions("every task that takes the name of an output is tried here", () => {
  const tried = [...FILE_WRITERS.map(({ command }) => command), ...FOLDER_WRITERS]
    .map((command) => command.split(" ")[0]);
  const writing = Object.entries(config.tasks).filter(([name]) => {
    const script = projectPath("lib", "cli", `${name}.ts`);
    return existsSync(script) && /"--(out|errors) <|outOption\(/.test(readFileSync(script, "utf8"));
  });
  for (const [, { command }] of writing) assert.match(command, /^PARTIAL_NER_TASK=1 /);
  // The first two train or run lessons before they write, so the API's test below stands for them.
  // tables writes only to a folder that has records.
  assert.deepEqual(
    writing.map(([name]) => name).filter((name) => !tried.includes(name)).sort(),
    ["biomedical", "notebooks", "tables"],
  );
});

testWithPermissions("no command writes over its input, by any name", async (root) => {
  for (const [w, { command, out }] of FILE_WRITERS.filter((w) => w.readsGold).entries()) {
    const folder = await newFolder(root), alias = ALIASES[w % ALIASES.length](folder, out);
    await assertHarmless(folder, `${command} ${alias}`, /^error: .*one of the inputs/);
  }
  await assertHarmless(await newFolder(root), "tag gold.tsv --out gold.tsv", /one of the inputs/);
  const folder = await newFolder(root, { "corpus/a.tsv": GOLD });
  await assertHarmless(folder, "convert corpus --out corpus/a.tsv", /one of the inputs/);
}, notWindows);

testWithPermissions("a file behind a redirection is an input or an output too", async (root) => {
  const folder = await newFolder(root), before = snapshotOf(folder);
  for (const rest of ["- --out gold.tsv < gold.tsv", "gold.tsv >> gold.tsv"]) {
    const script = `"$0" task --quiet --config "$1" convert --to iobes ${rest}`;
    const shell = start(folder, "sh", ["-c", script, Deno.execPath(), projectPath("deno.json")]);
    await assertRefused(finish(shell), /one of the inputs/);
  }
  assert.deepEqual(snapshotOf(folder), before);
}, notWindows);

testWithPermissions("no command replaces a file of another kind", async (root) => {
  for (const [seed, { command, out, replaces }] of FILE_WRITERS.entries()) {
    const others = Object.entries(OCCUPANTS).filter(([kind]) => kind !== replaces);
    for (const [, content] of await fc.sample(fc.constantFrom(...others), { seed, numRuns: 1 })) {
      const folder = await newFolder(root, { [out]: content });
      await assertHarmless(folder, `${command} ${out}`, /^error: .*exists and is not/);
    }
  }
});

testWithPermissions("no command writes a folder over somebody's files", async (root) => {
  for (const command of FOLDER_WRITERS) {
    const folder = await newFolder(root, { "out/index.html": "mine", "out/table2.csv": "mine" });
    await assertHarmless(folder, `${command} out`, /^error: .*name a new or empty folder/);
  }
});

testWithPermissions("the API replaces only a file of the kind that it writes", async (root) => {
  const tagger = await loadModel(projectPath("tests", "fixtures", "model-v1.safetensors"));
  const lesson = projectPath("notebooks", "01-the-problem.ipynb"),
    notebook = await readNotebook(lesson);
  const name = "01-the-problem.ipynb";
  const writers: Record<string, (folder: string) => unknown> = {
    model: (folder) => saveModel(join(folder, name), tagger),
    checkpoint: (folder) =>
      checkpointFile(name).store.set(join(folder, name), OCCUPANTS.checkpoint),
    copy: (folder) => writeCopy(notebook, lesson, folder),
  };
  for (const [own, write] of Object.entries(writers)) {
    for (const [kind, content] of Object.entries(OCCUPANTS)) {
      const folder = await newFolder(root, { [name]: content }), before = snapshotOf(folder);
      if (kind === own) await write(folder);
      else {
        await assert.rejects(async () => await write(folder), { message: /exists and is not/ });
        assert.deepEqual(snapshotOf(folder), before);
      }
    }
    const folder = await newFolder(root);
    await write(folder);
    await write(folder);
  }
  disposeTagger(tagger);
});

testWithPermissions(
  "a name that promises a format which we do not write is refused",
  async (root) => {
    const folder = await newFolder(root);
    for (const rest of ["--out x.conllu", "--to iobes --out x.conllu.gz", "--out x.safetensors"]) {
      await assertHarmless(folder, `convert gold.tsv ${rest}`, /we do not write that format/);
    }
  },
);

testWithPermissions(
  "brat fills an empty .ann, and the empty folder that we stand in",
  async (root) => {
    const folder = await newFolder(root, { "a.txt": "Tat binds", "a.ann": "", "b.txt": "Other" });
    await printed(run(folder, "convert gold.tsv --out a.ann"));
    assert.equal(readFileSync(join(folder, "a.ann"), "utf8"), OCCUPANTS.ann);
    await assertHarmless(folder, "convert gold.tsv --out b.ann", /b\.txt: it exists/);

    const here = join(folder, "here");
    mkdirSync(here);
    const { ino } = Deno.statSync(here);
    await printed(run(here, "convert ../gold.tsv --to brat --out ."));
    assert.deepEqual([readdirSync(here).sort(), Deno.statSync(here).ino], [
      ["1.ann", "1.txt"],
      ino,
    ]);
  },
);

const launchTask = (...args: string[]) =>
  launch([Deno.execPath(), "task", "--quiet", "--config", projectPath("deno.json"), ...args]);

async function appears(path: string): Promise<void> {
  for (let tries = 0; !existsSync(path); tries++) {
    assert.ok(tries < 30_000, `${path} never appeared`);
    await sleep(2);
  }
}

testWithPermissions(
  "a folder that is stopped half way leaves no part of a corpus",
  async (root) => {
    const records = Array.from({ length: 10_000 }, (_, id) => `${id}|t|Tat binds\n\n`);
    const folder = await newFolder(root, { "many.pubtator": records.join("") }),
      out = join(folder, "out");
    const before = snapshotOf(folder);
    for (const signal of ["SIGINT", "SIGHUP", "SIGKILL"] as const) {
      await using command = launchTask(
        "convert",
        join(folder, "many.pubtator"),
        "--to",
        "brat",
        "--out",
        out,
      );
      await appears(join(folder, ".out.unsaved.d", "new", "5.ann"));
      command.signalGroup(signal);
      await command.ended;
      assert.ok(!existsSync(out));
      if (signal !== "SIGKILL") assert.deepEqual(snapshotOf(folder), before);
    }
    await printed(run(folder, "convert gold.tsv --to brat --out out"));
    assert.deepEqual(Object.keys(snapshotOf(folder)).filter((name) => !(name in before)).sort(), [
      "out",
      "out/1.ann",
      "out/1.txt",
    ]);
  },
  notWindows,
);

testWithPermissions("tag and grade end with their task, and write nothing later", async (root) => {
  const lesson = await readNotebook(projectPath("notebooks", "01-the-problem.ipynb"));
  const endless = lesson.cells.map((cell) => ({
    ...cell,
    source: cell.source.replaceAll("todo()", "(() => { for (;;); })()"),
  }));
  const folder = await newFolder(root, {
    "a.ipynb": JSON.stringify({ ...lesson, cells: endless }),
    "long.txt": "IL-2 activates T cells in the blood of older patients.\n".repeat(30_000),
    "out.tsv": GOLD,
  });
  const at = (name: string) => join(folder, name), before = snapshotOf(folder);
  const commands = {
    ".out.tsv.unsaved": ["tag", at("long.txt"), "--out", at("out.tsv")],
    ".marks-feedback.unsaved.d/new": ["grade", at("a.ipynb"), "--out", at("marks.csv")],
  };
  for (const [draft, args] of Object.entries(commands)) {
    await using command = launchTask(...args);
    await appears(at(draft));
    process.kill(command.pid, "SIGKILL");
    await command.ended; // Which waits for the orphan too.
    assert.deepEqual(snapshotOf(folder), before);
  }
}, notWindows);
