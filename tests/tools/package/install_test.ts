/** The project as a dependency of another, far from the checkout. Needs npm and git. */
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { projectPath } from "../../../lib/base/files.ts";
import { toyDataset } from "../../../lib/corpus/toy.ts";
import { sentencesAsConll } from "../../../lib/formats/write.ts";
import { assertRefused, finish, printed, start, writeFiles } from "../../cli/support.ts";
import { snapshotOf, testWithPermissions } from "../../support.ts";

const SOURCES = ["lib", "data", "deno.json", "deno.lock", "package.json", ".gitignore"];
const SENTENCE = "In our hands, NF-kappa B activates the IL-2 promoter.";
const SCRIPT = `
import { loadModel, tagText } from "partial-ner";
const tagger = await loadModel();
// @ts-expect-error: the package brings its types.
const _misuse = () => tagText(tagger, 1);
console.log(tagText(tagger, "${SENTENCE}")[0].text, (await loadModel("own.safetensors")).types);
`;

const NODE_SCRIPT = `
import { loadModel, tagText, trainOnCorpora } from "partial-ner";
import { tagTokens } from "partial-ner/core";
const options = { epochs: 5, spareWords: 0, out: "node.safetensors", onWarning() {} };
const { provenance } = await trainOnCorpora({ corpora: ["toy.tsv=protein"], ...options });
const [{ spans }] = tagTokens(await loadModel("node.safetensors"), [["Zab1"]]);
const missing = await loadModel("absent").catch(String);
const { text } = tagText(await loadModel(), "${SENTENCE}")[0];
console.log(JSON.stringify([provenance.develScores.micro.f1 > 40, Array.isArray(spans), missing, text]));
`;
/** Each mistake is noticed only if the types of ours, of zod and of tfjs all arrive. */
const MISTAKES = `
import { loadModel, RECIPES, tagText } from "partial-ner";
import { tf } from "partial-ner/core";
tagText(await loadModel(), 1);
RECIPES.fast.architecture.absent;
tf.scalar(1).absent;
`;

/** The package's scripts and its command find Deno on the path, which `first` may head. */
function run(
  folder: string,
  [program, ...args]: string[],
  { input, first }: { input?: string; first?: string } = {},
): Promise<string> {
  const PATH = [first ?? [], dirname(Deno.execPath()), Deno.env.get("PATH")].flat().join(delimiter);
  // The package has no dependencies, so npm has nothing to ask a registry.
  return printed(finish(start(folder, program, args, { PATH, npm_config_offline: "true" }), input));
}

/**
 * npm builds the package twice to install it from git, and again to pack it. This `deno` lets the
 * first build run, and answers the later ones with a copy. Windows passes over it.
 */
const BUILD_ONCE = `#!/bin/sh -e
built="$(dirname "$0")/built"
if [ -d "$built" ]; then
  rm -rf outputs/package
  mkdir -p outputs
  cp -R "$built" outputs/package
else
  "${Deno.execPath()}" "$@"
  cp -R outputs/package "$built"
fi
`;

/** A repository of the files as they are now, committed or not. */
async function snapshot(repository: string): Promise<void> {
  const filter = (path: string) => path !== projectPath("data", "cache");
  for (const name of SOURCES) {
    cpSync(projectPath(name), join(repository, name), { recursive: true, filter });
  }
  const settings = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"];
  const git = ["git", ...settings.flatMap((setting) => ["-c", setting])];
  // Compressing the models would take git several seconds.
  const plain = ["config core.compression 0", "config core.bigFileThreshold 100k"];
  for (const step of ["init", ...plain, "add .", "commit -m Snapshot"]) {
    await run(repository, [...git, ...step.split(" ")]);
  }
}

function commandIn(project: string): string {
  const program = Deno.build.os === "windows" ? "partial-ner.cmd" : "partial-ner";
  return join(project, "node_modules", ".bin", program);
}

async function trainAndTag(project: string): Promise<void> {
  const corpus = sentencesAsConll(toyDataset({ train: 100, devel: 0, test: 0 }).train);
  await writeFiles(project, { "toy.tsv": corpus, "script.ts": SCRIPT });
  const command = (line: string, input?: string) =>
    run(project, [commandIn(project), ...line.split(" ")], { input });

  await command("train --corpus toy.tsv=protein --epochs 5 --spare-words 0 --out own.safetensors");
  const tagged = await command("tag --model own.safetensors toy.tsv");
  const { micro } = JSON.parse(await command("evaluate toy.tsv - --types protein --json", tagged));
  assert.ok(micro.f1 > 50, `F1 ${micro.f1}`);
  const said = await run(project, ["deno", "run", "-R", "--check", "script.ts"]);
  assert.equal(said, 'NF-kappa B [ "protein" ]\n');
}

async function useFromNode(project: string): Promise<void> {
  await writeFiles(project, { "script.mjs": NODE_SCRIPT, "mistakes.mts": MISTAKES });
  assert.deepEqual(
    JSON.parse(await run(project, ["node", "script.mjs"])),
    [true, true, "UserError: Cannot read absent: no such file", "NF-kappa B"],
  );
  const config = `--config=${projectPath("lib", "tools", "package", "compiler", "deno.json")}`;
  const tsc = ["run", "-RE", "--quiet", "--frozen", config, "typescript/tsc"];
  const options = ["--noEmit", "--module", "nodenext", "--strict", "--skipLibCheck"];
  const { stdout, stderr } = await finish(
    start(project, Deno.execPath(), [...tsc, ...options, "mistakes.mts"]),
  );
  assert.deepEqual(stdout.match(/(?<=error TS)\d+/g), ["2345", "2339", "2339"], stdout + stderr);
}

testWithPermissions("an install in an empty folder trains and tags", async (folder, context) => {
  const repository = join(folder, "repository");
  await snapshot(repository);
  const first = join(folder, "bin");
  mkdirSync(first);
  writeFileSync(join(first, "deno"), BUILD_ONCE, { mode: 0o755 });
  const [project, fromTarball] = [join(folder, "a project"), join(folder, "another")];
  for (const path of [project, fromTarball]) mkdirSync(path);
  const install = ["npm", "install", "--prefix", "."];
  const url = `git+${pathToFileURL(repository)}`;
  await run(project, [...install, "--allow-git=root", url], { first });
  const tarball = await run(repository, ["npm", "pack", "--silent"], { first });
  await run(fromTarball, [...install, join(repository, tarball.trim())]);
  rmSync(repository, { recursive: true });

  const modules = join(project, "node_modules");
  await context.step("npm pack's file installs what git does, and its command tags", async () => {
    const [ours, theirs] = [fromTarball, project]
      .map((root) => snapshotOf(join(root, "node_modules", "partial-ner")));
    const names = Object.keys({ ...ours, ...theirs });
    assert.deepEqual(names.filter((name) => ours[name] !== theirs[name]), []);
    const tagged = await run(fromTarball, [commandIn(fromTarball), "tag"], { input: SENTENCE });
    assert.match(tagged, /protein/);
  });
  const bundle = join(modules, "partial-ner", "outputs", "package");
  await context.step("it brings no other package, and its notices", () => {
    assert.deepEqual(readdirSync(modules).filter((entry) => entry[0] !== "."), ["partial-ner"]);
    const bundled = readFileSync(join(bundle, "THIRD-PARTY-NOTICES.txt"), "utf8");
    assert.match(bundled, /^@tensorflow\/tfjs-core \d/m);
    assert.doesNotMatch(bundled, /^(danfojs|plotly|jsdom)/m);
    assert.doesNotMatch(readFileSync(join(bundle, "browser", "core.js"), "utf8"), /"node:/);
  });
  await context.step("under Deno", () => trainAndTag(project));
  await context.step("it has the trial by which V8's options are chosen", async () => {
    const digest = (file: string) => run(project, ["deno", "run", "--no-config", file]);
    assert.equal(
      await digest(join(bundle, "ops", "v8", "digest.js")),
      await digest(projectPath("lib", "ops", "v8", "digest.ts")),
    );
  });
  await context.step("its command starts an encoder's process", async () => {
    const main = join(bundle, "cli", "main.js");
    await Deno.mkdir(join(project, "empty"));
    const args = "train --corpus toy.tsv --encoder empty --out other.safetensors".split(" ");
    // Only that process looks inside the folder.
    const { stderr } = await finish(start(project, Deno.execPath(), ["run", "-A", main, ...args]));
    assert.match(stderr, /^error: Cannot use the encoder .*empty: .*(onnx|ONNX|\.json)/m);
  });
  await context.step("under Node, with its types", () => useFromNode(project));
  await context.step("under Node, its command says that it needs Deno", async () => {
    const command = start(project, "node", [join(bundle, "cli", "main.js"), "tag"]);
    await assertRefused(finish(command), /runs on Deno, not Node/);
  });
});
