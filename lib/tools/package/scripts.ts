/**
 * The package's JavaScript, since neither Deno nor Node runs TypeScript from `node_modules`. The
 * kernels and the pinned dependencies go inside it, so it installs nothing else.
 */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { projectPath } from "../../base/files.ts";
import { bundleForBrowser } from "../live/bundle.ts";
import { NOTICES_FILE, noticesOf } from "../notices.ts";
import { relativePath } from "../paths.ts";
import { INSTALLED } from "../tasks.ts";
import { compile, deno } from "./tools.ts";

/** What programs import, and what `moduleUrl` names. */
const ENTRIES = [
  "core",
  "mod",
  "cli/main",
  ...INSTALLED.map((name) => `cli/${name}`),
  "ops/v8/digest",
  "ops/v8/wide_tiles",
  "tools/package/polyfills",
  "tools/package/deno_on_node",
];

/** The bundler's comment above each module of a package, with that package's folder in Deno's cache. */
const ORIGIN = /^ *\/\/ (\S.*?\/npm\/.+?\/\d+\.\d+\.\d+[^/\n]*)\/.*\n/gm;

/** A file of our own code, with a stand-in for `Deno` where that is missing. */
function forNode(code: string, path: string, folder: string): string {
  if (!/\bDeno\./.test(code)) return code;
  const shim = `./${relativePath(dirname(path), join(folder, "tools/package/deno_on_node.js"))}`;
  const header = `const { Deno } = globalThis.Deno ? globalThis : await import("${shim}");\n`;
  return code.replace(/^(#!.*\n)?/, `$1${header}`);
}

export async function writeScripts(folder: string): Promise<void> {
  const entries = ENTRIES.map((entry) => `lib/${entry}.ts`);
  const config = "--config=lib/tools/extras/deno.json";
  await deno(
    "bundle",
    "--quiet",
    "--frozen",
    config,
    "--code-splitting",
    "--outdir",
    folder,
    ...entries,
  );
  const packages = new Set<string>();
  const tooNew: string[] = [];
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (!name.endsWith(".js")) continue;
    const path = join(folder, name);
    const code = readFileSync(path, "utf8");
    for (const [, origin] of code.matchAll(ORIGIN)) packages.add(resolve(projectPath(), origin));
    if (name.startsWith("tools")) continue;
    writeFileSync(path, forNode(code, path, folder));
    if (/^ *(await )?using /m.test(code)) tooNew.push(path); // For Node 20.
  }
  await compile("lower", ...tooNew);
  for (const entry of ["core", "mod"]) {
    const text = `import "./tools/package/polyfills.js";\nexport * from "./${entry}.js";\n`;
    writeFileSync(join(folder, `${entry}.polyfilled.js`), text);
  }
  await bundleForBrowser({ core: projectPath("lib", "core.ts") }, join(folder, "browser"));
  writeFileSync(join(folder, NOTICES_FILE), noticesOf(packages));
}
