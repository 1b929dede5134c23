import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { projectPath } from "../lib/base/files.ts";
import { testWithPermissions } from "./support.ts";

testWithPermissions("folders of lib import only from those above them in the manual", async () => {
  const page = await Deno.readTextFile(projectPath("docs", "architecture.md"));
  const order = [...page.matchAll(/^\| `(\w+)` +\|/gm)].map(([, folder]) => folder);
  const lib = projectPath("lib"), folderOf = (path: string) => relative(lib, path).split(sep)[0];
  const backwards: string[] = [];
  let imports = 0;
  for (const name of readdirSync(lib, { recursive: true, encoding: "utf8" })) {
    if (!name.endsWith(".ts") || !name.includes(sep)) continue;
    const path = join(lib, name), place = order.indexOf(folderOf(path));
    assert.ok(place >= 0, `${name} is in no folder that the manual lists`);
    const source = await Deno.readTextFile(path);
    for (const [, target] of source.matchAll(/(?:from |import |import\()"(\.[^"]+)"/g)) {
      imports++;
      const theirs = order.indexOf(folderOf(join(dirname(path), target)));
      if (theirs > place) backwards.push(`${name} imports ${target}`);
    }
  }
  assert.ok(imports > 100);
  assert.deepEqual(backwards, []);
});
