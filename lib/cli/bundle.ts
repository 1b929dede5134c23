/**
 * `deno task bundle`: the JavaScript that npm packs, since Deno runs no TypeScript from
 * `node_modules`. The kernels and the pinned dependencies go inside it, so it installs nothing else.
 */
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import { projectPath } from "../base/files.ts";
import { defineCommand, runCommand } from "./command.ts";

/** Two folders deep, as `lib/base` is, so that `projectPath` still finds `data/`. */
const FOLDER = projectPath("outputs", "package");
const ENTRIES = ["lib/mod.ts", "lib/cli/main.ts"];

/** The bundler's comment above each module of a package, with that package's folder in Deno's cache. */
const ORIGIN = /^ *\/\/ (\S.*?\/npm\/.+?\/\d+\.\d+\.\d+[^/\n]*)\/.*\n/gm;

/** A package's name, version and licence, which must travel with its code. */
function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8"));
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

async function bundle(): Promise<void> {
  rmSync(FOLDER, { recursive: true, force: true });
  const { success, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["bundle", "--quiet", "--code-splitting", "--outdir", FOLDER, ...ENTRIES],
    cwd: projectPath(),
  }).output();
  if (!success) throw new UserError(`Cannot bundle: ${new TextDecoder().decode(stderr)}`);

  const packages = new Set<string>();
  for (const file of readdirSync(FOLDER).filter((name) => name.endsWith(".js"))) {
    const code = readFileSync(join(FOLDER, file), "utf8");
    for (const [, folder] of code.matchAll(ORIGIN)) packages.add(resolve(projectPath(), folder));
  }
  const notices = [...packages].map(noticeOf).sort().join(`\n\n${"-".repeat(80)}\n\n`);
  writeFileSync(join(FOLDER, "THIRD-PARTY-NOTICES.txt"), notices);
}

await runCommand(
  defineCommand("bundle", "Build the JavaScript of the npm package.").action(bundle),
);
