/** The programs that build the package. */
import { UserError } from "../../base/errors.ts";
import { projectPath } from "../../base/files.ts";

export async function deno(...args: string[]): Promise<void> {
  const { success, stderr } = await new Deno.Command(Deno.execPath(), { args, cwd: projectPath() })
    .output();
  if (!success) throw new UserError(`Cannot bundle: ${new TextDecoder().decode(stderr)}`);
}

/** Runs `compiler/main.ts`, which may write no more than the task may. */
export function compile(action: "lower" | "declare", ...paths: string[]): Promise<void> {
  const permissions = ["--no-prompt", "-R", "-W=outputs/package", "--ignore-env"];
  const config = "--config=lib/tools/package/compiler/deno.json";
  const main = "lib/tools/package/compiler/main.ts";
  return deno("run", "--quiet", "--frozen", ...permissions, config, main, action, ...paths);
}
