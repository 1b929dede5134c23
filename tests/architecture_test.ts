import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix, sep } from "node:path";
import { projectPath } from "../lib/base/files.ts";
import { testWithPermissions } from "./support.ts";

/** Each file of lib, with the files that it imports, all as paths within lib. */
function importGraph(): Map<string, string[]> {
  const names = readdirSync(projectPath("lib"), { recursive: true, encoding: "utf8" });
  const graph = new Map<string, string[]>();
  for (const name of names.filter((name) => name.endsWith(".ts"))) {
    const file = name.replaceAll(sep, "/"), source = readFileSync(projectPath("lib", name), "utf8");
    const targets = [...source.matchAll(/(?:from |import |import\()"(\.[^"]+)"/g)];
    graph.set(file, targets.map(([, target]) => posix.join(posix.dirname(file), target)));
  }
  assert.ok([...graph.values()].flat().length > 1000);
  return graph;
}

testWithPermissions("folders of lib import only from those above them in the manual", () => {
  const page = readFileSync(projectPath("docs", "architecture.md"), "utf8");
  const order = [...page.matchAll(/^\| `([\w/]+)` +\|/gm)].map(([, folder]) => folder);
  const placeOf = (file: string) => order.findLastIndex((folder) => file.startsWith(`${folder}/`));
  const backwards: string[] = [];
  for (const [file, targets] of importGraph()) {
    const isEntryPoint = !file.includes("/");
    assert.ok(isEntryPoint || placeOf(file) >= 0, `${file} is in no folder that the manual lists`);
    const place = isEntryPoint ? order.indexOf("lessons") : placeOf(file);
    backwards.push(
      ...targets.filter((to) => placeOf(to) > place).map((to) => `${file} imports ${to}`),
    );
  }
  assert.deepEqual(backwards, []);
});

testWithPermissions("no files of lib import each other in a circle", () => {
  const graph = importGraph(), cleared = new Set<string>();
  function visit(file: string, trail: string[]): void {
    assert.ok(!trail.includes(file), [...trail.slice(trail.indexOf(file)), file].join(" imports "));
    if (cleared.has(file)) return;
    for (const target of graph.get(file) ?? []) visit(target, [...trail, file]);
    cleared.add(file);
  }
  for (const file of graph.keys()) visit(file, []);
});

testWithPermissions("the files that the manual's reading order names exist", () => {
  const page = readFileSync(projectPath("docs", "architecture.md"), "utf8");
  const files = Array.from(page.matchAll(/`((?!tests)\w+\/[\w/]+\.ts)`/g), ([, file]) => file);
  assert.ok(files.length > 20);
  assert.deepEqual(files.filter((file) => !existsSync(projectPath("lib", file))), []);
});

testWithPermissions("code that a lesson may reach leaves files to the host", () => {
  const neverInBrowser =
    /^(cli|tools|features\/extractor)\/|^base\/(host|lock|folders)\.ts$|^executors\/worker\.ts$/;
  const direct = [...importGraph().keys()].filter((file) =>
    !neverInBrowser.test(file) && /"node:fs\b/.test(readFileSync(projectPath("lib", file), "utf8"))
  );
  assert.deepEqual(direct, []);
});
