/** Calls `deno check`, `deno fmt` and their like. */
import { spawnSync } from "node:child_process";
import { UserError } from "../../base/errors.ts";
import { projectPath } from "../../base/files.ts";

/** Runs one of Deno's own tools under the project's configuration, with plain output. */
export function runDeno(
  args: string[],
  input = "",
): { ok: boolean; stdout: string; stderr: string } {
  const { status, stdout, stderr } = spawnSync(Deno.execPath(), args, {
    cwd: projectPath(),
    env: { ...Deno.env.toObject(), NO_COLOR: "1" },
    input,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  return { ok: status === 0, stdout, stderr };
}

/** What such a tool prints. If it fails, the error says that we cannot do `purpose`, and why. */
export function outputOfDeno(purpose: string, args: string[], input?: string): string {
  const { ok, stdout, stderr } = runDeno(args, input);
  if (!ok) throw new UserError(`Cannot ${purpose}: ${stderr.split("\n")[0]}`);
  return stdout;
}
