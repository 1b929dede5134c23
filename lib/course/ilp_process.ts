/**
 * HiGHS is WebAssembly that needs V8's bounds checks, so a kernel that has none solves its ILPs in
 * a second process. This file is also what that process runs.
 */
import { type ChildProcess, fork } from "node:child_process";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { type Problem, solveIlps, solveIlpsBy } from "../espa/ilp.ts";

type Reply = { labels: number[][] } | { error: string };

/** The process starts with the first problem, and ends with this one. */
export function install(): void {
  let child: ChildProcess | undefined;
  const waiting: PromiseWithResolvers<number[][]>[] = [];
  function start(): ChildProcess {
    const cwd = fileURLToPath(new URL(".", import.meta.url)); // Where our config is found.
    return fork(fileURLToPath(import.meta.url), { cwd, execArgv: [], serialization: "advanced" })
      .on("message", (reply: Reply) => {
        const { resolve, reject } = waiting.shift()!;
        "labels" in reply ? resolve(reply.labels) : reject(new Error(reply.error));
      })
      .on("exit", () => {
        child = undefined;
        for (const { reject } of waiting.splice(0)) reject(new Error("The ILP solver has died"));
      });
  }
  solveIlpsBy((problems) => {
    (child ??= start()).send(problems);
    waiting.push(Promise.withResolvers());
    return waiting.at(-1)!.promise;
  });
}

if (import.meta.main) {
  let latest: Promise<unknown> = Promise.resolve();
  process.on("disconnect", () => process.exit());
  process.on("message", (problems: Problem[]) => {
    latest = latest.then(() => solveIlps(problems)).then(
      (labels) => process.send!({ labels }),
      (error) => process.send!({ error: error.message }),
    );
  });
}
