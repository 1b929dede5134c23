/** Where a command's result goes: standard output, or a file that appears whole or not at all. */
import { Option } from "commander";
import { dirname, join } from "node:path";
import { UserError } from "../base/errors.ts";
import { fileError } from "../base/files.ts";

type Pieces = AsyncIterable<string> | Iterable<string>;

/** The exit codes that a shell gives a process ended by each signal. */
const SIGNALS = { SIGINT: 130, SIGTERM: 143, SIGHUP: 129 } as const;

export const outOption = () =>
  new Option("--out <file>", "write this file, whole or not at all, instead of standard output");

async function writeAll(target: Pick<Deno.FsFile, "write">, name: string, pieces: Pieces) {
  const encoder = new TextEncoder();
  for await (const piece of pieces) {
    try {
      for (let rest = encoder.encode(piece); rest.length > 0;) {
        rest = rest.subarray(await target.write(rest));
      }
    } catch (error) {
      // The reader has all that it wants, as `head` does.
      if (error instanceof Deno.errors.BrokenPipe) Deno.exit(0);
      throw fileError("write", name, error);
    }
  }
}

/** The pieces grow in a file beside `path`, which takes its place only when they are complete. */
async function writeFile(path: string, pieces: Pieces): Promise<void> {
  const refuse = (error: unknown): never => {
    throw fileError("write", path, error);
  };
  const present = await Deno.stat(path).catch(() => undefined);
  if (present?.isDirectory || /(^|[\\/])$/.test(path)) {
    throw new UserError(`Cannot write ${path}: --out must name a file, not a folder`);
  }
  if (present && !present.isFile) {
    // A device or a pipe must not be replaced.
    using device = await Deno.open(path, { write: true }).catch(refuse);
    return await writeAll(device, path, pieces);
  }
  const target = present ? await Deno.realPath(path) : path;
  await Deno.mkdir(dirname(target), { recursive: true }).catch(refuse);
  const draft = join(dirname(target), `.${crypto.randomUUID()}.unfinished`);
  const mode = present?.mode ?? undefined;
  const file = await Deno.open(draft, { write: true, createNew: true, mode }).catch(refuse);
  const discard = () => Deno.removeSync(draft);
  addEventListener("unload", discard);
  for (const signal of Object.keys(SIGNALS) as (keyof typeof SIGNALS)[]) {
    Deno.addSignalListener(signal, () => Deno.exit(SIGNALS[signal]));
  }
  try {
    await writeAll(file, path, pieces);
    await file.sync().then(() => Deno.rename(draft, target)).catch(refuse);
    removeEventListener("unload", discard);
  } finally {
    file.close();
  }
}

/** Writes each piece as it comes. A closed pipe ends the process quietly. */
export function writeOutput(pieces: Pieces, path = "-"): Promise<void> {
  // Deno would open the other two names only with every permission.
  return ["-", "/dev/stdout", "/dev/fd/1"].includes(path)
    ? writeAll(Deno.stdout, "standard output", pieces)
    : writeFile(path, pieces);
}
