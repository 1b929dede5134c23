/**
 * The package's JavaScript, since neither Deno nor Node runs TypeScript from `node_modules`. The
 * kernels and the pinned dependencies go inside it, so it installs nothing else.
 */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import ts from "typescript";
import { UserError } from "../base/errors.ts";
import { projectPath } from "../base/files.ts";
import { NOTICES_FILE, noticesOf } from "../base/notices.ts";

const ENTRIES = ["core", "mod", "cli/main", "package/polyfills", "package/deno_on_node"];

/** The bundler's comment above each module of a package, with that package's folder in Deno's cache. */
const ORIGIN = /^ *\/\/ (\S.*?\/npm\/.+?\/\d+\.\d+\.\d+[^/\n]*)\/.*\n/gm;

/** A file of our own code, made fit for Node 20 too: it has neither `using` nor `Deno`. */
function forNode(code: string, path: string, folder: string): string {
  const shim = `./${relative(dirname(path), join(folder, "package", "deno_on_node.js"))}`;
  const header = /\bDeno\./.test(code)
    ? `const { Deno } = globalThis.Deno ? globalThis : await import(${
      JSON.stringify(shim.replaceAll("\\", "/"))
    });\n`
    : "";
  const whole = code.replace(/^(#!.*\n)?/, `$1${header}`);
  if (!/^ *(await )?using /m.test(whole)) return whole;
  const compilerOptions = { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.ESNext };
  return ts.transpileModule(whole, { compilerOptions, fileName: basename(path) }).outputText;
}

async function bundle(...args: string[]): Promise<void> {
  const { success, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["bundle", "--quiet", ...args],
    cwd: projectPath(),
  }).output();
  if (!success) throw new UserError(`Cannot bundle: ${new TextDecoder().decode(stderr)}`);
}

export async function writeScripts(folder: string): Promise<void> {
  await bundle(
    "--code-splitting",
    "--outdir",
    folder,
    ...ENTRIES.map((entry) => `lib/${entry}.ts`),
  );
  const packages = new Set<string>();
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (!name.endsWith(".js")) continue;
    const path = join(folder, name), code = readFileSync(path, "utf8");
    for (const [, origin] of code.matchAll(ORIGIN)) packages.add(resolve(projectPath(), origin));
    if (!name.startsWith("package")) writeFileSync(path, forNode(code, path, folder));
  }
  for (const entry of ["core", "mod"]) {
    const text = `import "./package/polyfills.js";\nexport * from "./${entry}.js";\n`;
    writeFileSync(join(folder, `${entry}.polyfilled.js`), text);
  }
  // tfjs has other files for browsers, with no `node:` in them.
  await bundle(
    "--platform=browser",
    "--minify",
    "-o",
    join(folder, "core.browser.js"),
    "lib/core.ts",
  );
  writeFileSync(join(folder, NOTICES_FILE), noticesOf(packages));
}
