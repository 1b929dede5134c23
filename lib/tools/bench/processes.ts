/** The processes that the benchmarks start. */
import { join } from "node:path";
import { UserError } from "../../base/errors.ts";
import { fileError, projectPath } from "../../base/files.ts";
import type { Sentence } from "../../corpus/sentence.ts";
import { sentencesAsConll } from "../../formats/write.ts";
import type { EpochReport } from "../../training/reports.ts";

/** A script of another tagger, and the Python that has its packages. */
export interface Peer {
  script: string;
  python: string;
}

/** The lines that a program prints. */
export async function linesOf(
  program: string,
  args: string[],
  env?: Record<string, string>,
): Promise<string[]> {
  let output;
  try {
    output = await new Deno.Command(program, { args, env }).output();
  } catch (error) {
    throw fileError("run", program, error);
  }
  const lines = (bytes: Uint8Array) => new TextDecoder().decode(bytes).trim().split("\n");
  if (!output.success) throw new UserError(`${program} failed: ${lines(output.stderr).at(-1)}`);
  return lines(output.stdout);
}

export async function lastLineOf(program: string, args: string[]): Promise<string> {
  return (await linesOf(program, args)).at(-1)!;
}

/** `deno task`, as a user types it. */
export function runTask(...words: string[]): Promise<string> {
  const args = ["task", "--quiet", "--config", projectPath("deno.json"), ...words];
  return lastLineOf(Deno.execPath(), args);
}

/** A temporary folder, removed with all in it at the end of its scope. */
export function scratchFolder() {
  const path = Deno.makeTempDirSync({ prefix: "partial-ner-bench-" });
  return {
    path,
    /** Writes a CoNLL file, and gives its path. */
    write(name: string, content: string | readonly Sentence[]): string {
      const text = typeof content === "string" ? content : sentencesAsConll(content);
      Deno.writeTextFileSync(join(path, name), text);
      return join(path, name);
    },
    [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }),
  };
}

/** Runs `train`, with its defaults wherever `flags` are silent. */
export async function train(
  epochs: number,
  ...flags: string[]
): Promise<{ history: EpochReport[]; peakMegabytes: number }> {
  return JSON.parse(await runTask("train", ...flags, "--epochs", `${epochs}`, "--json"));
}
