import { readFileSync } from "node:fs";
import { join } from "node:path";
import { host } from "../lib/base/host.ts";

/** False under a bare `deno test`. */
export const granted = (["read", "write", "env", "run", "net", "sys", "ffi"] as const)
  .every((name) => Deno.permissions.querySync({ name }).state === "granted");

/** Makes a symbolic link, or gives false where Windows withholds the privilege (error 1314). */
export function tryToLink(target: string, link: string): boolean {
  try {
    Deno.symlinkSync(target, link, { type: "file" });
    return true;
  } catch (error) {
    if (/os error 1314/.test(`${error}`)) return false;
    throw error;
  }
}

/**
 * A test that a bare `deno test` shows as ignored. It gets a scratch folder, removed after it.
 * `.ci/run` picks these by the ending of their names, so as not to run the others twice.
 */
export function testWithPermissions(
  name: string,
  body: (folder: string, context: Deno.TestContext) => void | Promise<void>,
  { ignore = false } = {},
): void {
  Deno.test(`${name} (needs permissions)`, { ignore: ignore || !granted }, async (context) => {
    // As a child process names it: macOS's temporary folder is behind a link.
    const folder = await Deno.realPath(await Deno.makeTempDir({ prefix: "partial-ner " }));
    try {
      await body(folder, context);
    } finally {
      await Deno.remove(folder, { recursive: true });
    }
  });
}

/** A step that PARTIAL_NER_STEPS, a regular expression, may leave out while you work on another. */
export function chosenStep(
  context: Deno.TestContext,
  name: string,
  fn: () => Promise<void>,
): Promise<boolean> {
  const isChosen = new RegExp(Deno.env.get("PARTIAL_NER_STEPS") ?? "").test(name);
  return context.step({ name, fn, ignore: !isChosen });
}

/**
 * Changes what the library takes for environment variables, until disposed of. The real ones are
 * shared with the test files that run beside this one.
 */
export function withSettings(settings: Record<string, string | undefined>): Disposable {
  const { setting } = host;
  host.setting = (name) => name in settings ? settings[name] : setting(name);
  return { [Symbol.dispose]: () => void (host.setting = setting) };
}

/** Everything under a folder, hidden or not: a file's bytes, a link's target, or "folder". */
export function snapshotOf(folder: string, inside = ""): Record<string, string> {
  const entries = [...Deno.readDirSync(join(folder, inside))].flatMap((entry) => {
    const name = inside + entry.name, path = join(folder, name);
    if (entry.isSymlink) return [[name, `link to ${Deno.readLinkSync(path)}`]];
    if (entry.isFile) return [[name, readFileSync(path, "latin1")]];
    return [[name, "folder"], ...Object.entries(snapshotOf(folder, `${name}/`))];
  });
  return Object.fromEntries(entries);
}
