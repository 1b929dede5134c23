import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { projectPath } from "../../lib/base/files.ts";
import { testWithPermissions } from "../support.ts";

/** Every module of ours that `entry` imports, if only for a type, with its code less the comments. */
function modulesOf(entry: string, found = new Map<string, string>()): Map<string, string> {
  if (found.has(entry)) return found;
  const code = readFileSync(entry, "utf8").replace(/^\s*(\/\/|\/?\*).*/gm, "");
  found.set(entry, code);
  for (const [, path] of code.matchAll(/(?:from |import |import\()"(\.[^"]+)"/g)) {
    modulesOf(join(dirname(entry), path), found);
  }
  return found;
}

const unportable = (entry: string) =>
  [...modulesOf(projectPath("lib", entry))]
    .filter(([path, code]) => !path.endsWith(".ts") || /\bDeno\b|"node:|import\.meta/.test(code))
    .map(([path]) => relative(projectPath(), path));

testWithPermissions("nothing that the core imports names Deno or node:, or is a .wasm", () => {
  assert.ok(modulesOf(projectPath("lib", "core.ts")).size > 40);
  assert.deepEqual(unportable("core.ts"), []);
  assert.ok(unportable("mod.ts").includes(join("lib", "base", "files.ts")));
});
