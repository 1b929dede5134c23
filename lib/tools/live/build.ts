/** What makes a site's lessons run: the scripts, and the files that cells read. */
import { cpSync, existsSync, readFileSync } from "node:fs";
import { findPackageJSON } from "node:module";
import { basename, dirname, join, resolve } from "node:path";
import { filesIn, projectPath, writeAtomically } from "../../base/files.ts";
import { sha256 } from "../../base/hash.ts";
import { fetchCorpusFile } from "../../datasets/fetch.ts";
import type { Experiment } from "../../experiments/experiment.ts";
import { EXPERIMENTS } from "../../experiments/experiments.ts";
import { readRecords, REFERENCE_FOLDER } from "../../jobs/records.ts";
import { codeCells, readNotebook } from "../notebooks/notebook.ts";
import { bundleForBrowser, livePath } from "./bundle.ts";
import { JNLPBA, MIRROR_FOLDER, OFFERED_FILES } from "./jnlpba.ts";
import { packRecords } from "./packs.ts";
import { cellsFileOf, type Help, LIVE_FOLDER } from "./protocol.ts";
import { exercisesOf } from "./work.ts";
import { coursePaths } from "../notebooks/course.ts";
import { relativePath } from "../paths.ts";

/** Each becomes `assets/live/NAME.js`. They share their chunks, so the library loads only once. */
const ENTRIES = {
  page: livePath("page", "main.ts"),
  worker: livePath("worker", "main.ts"),
  front: livePath("..", "site", "front", "main.ts"),
  "front-worker": livePath("..", "site", "front", "worker.ts"),
};

/** Any cell can import these, besides whatever a notebook of the site imports. */
const PACKAGES = ["partial-ner", "partial-ner/core", "partial-ner/course", "@tensorflow/tfjs"];

const fromRoot = (path: string) => `/${relativePath(projectPath(), path)}`;

/** Copies models, vectors and tables, and gives their paths from the root. */
function shipFiles(out: string): string[] {
  const files = [projectPath("data"), REFERENCE_FOLDER]
    .flatMap((folder) => filesIn(folder, /\.(safetensors|json|csv)$/));
  for (const file of files) cpSync(file, join(out, fromRoot(file)), { dereference: true });
  return files.map(fromRoot);
}

/** Checks and packs the reference records, and gives the file that lists each kind. */
async function shipRecords(folder: string): Promise<Record<string, string>> {
  const files = new Map<string, string>();
  const lists: Record<string, string> = {};
  const save = (json: string) => {
    const name = `records/${sha256(json).slice(0, 16)}.json`; // No cache can serve a stale one.
    files.set(name, json);
    return name;
  };
  for (const { kind, record } of Object.values<Experiment>(EXPERIMENTS)) {
    lists[kind] ??= save(
      JSON.stringify(packRecords(await readRecords(REFERENCE_FOLDER, kind, record), save)),
    );
  }
  for (const [name, json] of files) await writeAtomically(join(folder, name), json);
  return lists;
}

/** Writes each notebook's cells, and gives what they import and the names of their exercises. */
async function shipNotebooks(out: string) {
  const modules = new Map(PACKAGES.map((name) => [name, name]));
  const exercises: Record<string, string[]> = {};
  for (const path of coursePaths()) {
    const notebook = await readNotebook(path);
    const name = fromRoot(path);
    for (const { cell } of codeCells(notebook)) {
      Object.assign(cell, { outputs: [], execution_count: null });
      for (const [, specifier] of cell.source.matchAll(/\b(?:from |import\()"(\.[^"]+\.ts)"/g)) {
        const file = resolve(dirname(path), specifier);
        if (existsSync(file)) modules.set(fromRoot(file), file);
      }
    }
    await writeAtomically(join(out, cellsFileOf(name)), JSON.stringify(notebook));
    exercises[name.slice(1).replace(/\.ipynb$/, "")] = exercisesOf(notebook);
  }
  return { modules, exercises };
}

/** The doc comment and the head of each exported function or constant. */
function helpOf(modules: readonly string[]): Help {
  const documented =
    /\/\*\*((?:(?!\*\/).)*)\*\/\nexport (?:(?:async )?function\*? ((\w+).*?) \{\n|const ((\w+)[^\n]*?) =)/gs;
  const help: Help = {};
  for (const path of modules) {
    if (!path.startsWith(projectPath("lib/")) || path.startsWith(livePath())) continue;
    for (const match of readFileSync(path, "utf8").matchAll(documented)) {
      const [, comment, functionHead, functionName, constantHead, constantName] = match;
      const text = comment.replace(/\s*\n \* ?/g, " ").trim();
      help[functionName ?? constantName] = [functionHead ?? constantHead, text];
    }
  }
  return help;
}

/** Adds to the new site in `out` all that runs its notebooks. */
export async function buildLive(out: string): Promise<void> {
  const folder = join(out, LIVE_FOLDER);
  const { modules, exercises } = await shipNotebooks(out);
  const generated = new Map<string, string>();
  const quote = JSON.stringify;
  const loaders = [...modules].map(([name, file], i) => {
    // Each imports the whole library, so that esbuild makes one chunk of it and not dozens.
    const wrapper = livePath(`module-${i}.ts`);
    generated.set(wrapper, `import "partial-ner/course"; export * from ${quote(file)};`);
    return `${quote(name)}: () => import(${quote(wrapper)})`;
  });
  generated.set(
    livePath("built.ts"),
    `export const MODULES = { ${loaders} };
    export const SHIPPED = ${quote(shipFiles(out))};
    export const RECORD_LISTS = ${quote(await shipRecords(folder))};`,
  );
  const inputs = await bundleForBrowser(ENTRIES, folder, generated);
  await writeAtomically(join(folder, "help.json"), JSON.stringify(helpOf(inputs)));
  await writeAtomically(join(folder, "exercises.json"), JSON.stringify(exercises));
  // HiGHS looks for its WebAssembly beside its script.
  const highs = join(dirname(findPackageJSON("highs", import.meta.url)!), "build", "highs.wasm");
  for (const file of [highs, livePath("page", "live.css")]) {
    cpSync(file, join(folder, basename(file)));
  }
}

/** Gives the site a copy of JNLPBA, so that its readers need no other host. */
export async function mirrorJnlpba(out: string): Promise<void> {
  for (const { path } of OFFERED_FILES) {
    await writeAtomically(join(out, MIRROR_FOLDER, path), await fetchCorpusFile(path));
  }
  const credit = `${JNLPBA.credit}\n${JNLPBA.terms}\n`;
  await writeAtomically(join(out, MIRROR_FOLDER, JNLPBA.name, "CREDIT.txt"), credit);
}
