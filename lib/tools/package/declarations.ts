/** The package's type declarations, with those of the bundled libraries that they mention. */
import { cpSync, readFileSync, statSync } from "node:fs";
import { findPackageJSON } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { projectPath } from "../../base/files.ts";
import { compile } from "./tools.ts";

/** `tf` is exported, and recipes and reports take their types from zod's schemas. */
const MENTIONED = ["@tensorflow/tfjs", "zod"];

/** Copies the declarations of a package that `importer` uses, and those of the parts of tfjs in it. */
function copyDeclarations(name: string, importer: string, modules: string): void {
  const manifest = findPackageJSON(name, pathToFileURL(importer))!;
  const filter = (path: string) =>
    /\.d\.[cm]?ts$|package\.json$/.test(path) || statSync(path).isDirectory();
  cpSync(dirname(manifest), join(modules, name), { recursive: true, filter });
  const { dependencies = {} } = JSON.parse(readFileSync(manifest, "utf8"));
  for (const part of Object.keys(dependencies)) {
    if (part.startsWith("@tensorflow/")) copyDeclarations(part, manifest, modules);
  }
}

export async function writeDeclarations(folder: string): Promise<void> {
  const entry = projectPath("lib", "mod.ts");
  const outDir = join(folder, "types");
  for (const name of MENTIONED) copyDeclarations(name, entry, join(outDir, "node_modules"));
  await compile("declare", entry, outDir);
}
