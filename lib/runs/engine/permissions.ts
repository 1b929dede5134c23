import config from "../../../deno.json" with { type: "json" };

/**
 * Arguments for `deno run` that give a process what a task has in deno.json, less the leave to
 * start others. Only -A reaches /dev/shm and its like, so a user who gave that has it handed on.
 */
export function childPermissions(task: "train" | "tag" | "bench"): string[] {
  // Deno cannot be asked about -A itself, but none of these tasks may load native code without it.
  if (Deno.permissions.querySync({ name: "ffi" }).state === "granted") return ["-A"];
  return config.tasks[task].replace(/\$\(.*?\)/, "").split(" ")
    .filter((word) => word[0] === "-" && word !== "--allow-run");
}
