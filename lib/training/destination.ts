/** Where a model goes, and the checkpoints that wait beside it. */
import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import { fileError } from "../base/files.ts";

/** Refuses now, and leaves no trace, if the model could not be written hours from now. */
export function checkDestination(out: string, inputs: readonly string[]): void {
  const refusal = (cause: string) => new UserError(`Cannot write ${out}: ${cause}`);
  if (/(^|[\\/])$/.test(out)) throw refusal("expected the name of a file");
  if (existsSync(out)) {
    if (!statSync(out).isFile()) throw refusal("it is a folder or a device, not a file");
    const real = Deno.realPathSync(out);
    if (inputs.some((input) => existsSync(input) && Deno.realPathSync(input) === real)) {
      throw refusal("it is one of the inputs");
    }
  }
  let folder = dirname(resolve(out));
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  // As long as a checkpoint's name while it is being written, which is the longest that we need.
  const probe = join(
    folder,
    `${basename(checkpointBeside(out, "-".repeat(64)))}.${"0".repeat(10)}`,
  );
  try {
    Deno.writeFileSync(probe, new Uint8Array());
    Deno.removeSync(probe);
  } catch (error) {
    throw fileError("write", out, error);
  }
}

/** `fingerprint` is a hash of all that decides the run, so no other run finds this file. */
export function checkpointBeside(out: string, fingerprint: string): string {
  return `${out}.${fingerprint.slice(0, 16)}.checkpoint`;
}

/** The checkpoints of every unfinished run that was bound for `out`. */
export function checkpointsBeside(out: string): string[] {
  if (!existsSync(dirname(out))) return [];
  const own = basename(out);
  return [...Deno.readDirSync(dirname(out))]
    .filter(({ name }) =>
      name.startsWith(own) && /^\.[0-9a-f]{16}\.checkpoint$/.test(name.slice(own.length))
    )
    .map(({ name }) => out + name.slice(own.length));
}
