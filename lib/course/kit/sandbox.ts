/**
 * A submission's process, as the grader sees it. Arguments go in and data comes out. Checkers and
 * points stay on this side, so all that a submission can do to its marks is to give answers.
 */
import { type ChildProcess, spawn } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse, stringify } from "devalue";
import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { projectPath } from "../../base/files.ts";
import { runDeno } from "../deno.ts";
import type { Answers } from "./answers.ts";

/** All that a submission may read, from the root of the checkout. */
export const READABLE = ["lib", "data", "outputs/reference"];

/** Limits on one reply, so that no answer can tie up a checker. */
const MOST_CHARACTERS = 2_000_000, MOST_VALUES = 100_000;
const OUT_OF_MEMORY = 42;
const START_SECONDS = 120;

const replySchema = z.object({
  value: z.unknown().optional(),
  error: z.object({ name: z.string(), message: z.string(), stack: z.string() }).optional(),
});

/** A short reply can still describe a cycle, or a list with a billion holes. */
function isSmall(value: unknown): boolean {
  const queue = [value];
  for (const item of queue) {
    if (typeof item !== "object" || !item) continue;
    if (Array.isArray(item) && item.length > MOST_VALUES) return false;
    for (const part of Symbol.iterator in item ? item as unknown[] : Object.values(item)) {
      if (queue.push(part) > MOST_VALUES) return false;
    }
  }
  return true;
}

function decode(message: unknown): unknown {
  const reply = typeof message === "string" ? parse(message) : undefined;
  if (!reply || !isSmall(reply)) throw new RangeError("The result is too large to be checked");
  const { value, error } = replySchema.parse(reply);
  if (error) throw Object.assign(new Error(), error);
  return value;
}

export interface SandboxOptions {
  megabytes: number;
  /** From `makeDenoDir`. */
  denoDir: string;
}

/**
 * A folder for Deno's own files, which `stack` removes. Deno lets any program keep `caches` and
 * `localStorage` there, which would be a way to write, and to pass notes between submissions. So
 * here a file stands where their folder would go. The packages are the user's, through a link.
 */
export async function makeDenoDir(stack: AsyncDisposableStack): Promise<string> {
  const folder = await Deno.makeTempDir({ prefix: "partial-ner-grade-" });
  stack.defer(() => Deno.remove(folder, { recursive: true }));
  const { npmCache } = JSON.parse(runDeno(["info", "--json"]).stdout);
  await Deno.symlink(npmCache, join(folder, "npm"), { type: "junction" });
  await Deno.writeTextFile(join(folder, "location_data"), "");
  return folder;
}

export class Sandbox implements AsyncDisposable {
  /** Why the process has gone, in words that follow "It". */
  ending?: string;
  #child: ChildProcess;
  #ended = Promise.withResolvers<void>();
  #awaited?: PromiseWithResolvers<unknown>;

  private constructor({ megabytes, denoDir }: SandboxOptions) {
    const main = fileURLToPath(import.meta.resolve("./sandbox_process.ts"));
    const args = [
      ...["run", "--quiet", "--no-prompt", "--no-remote", "--cached-only", "--frozen"],
      ...[`--allow-read=${READABLE}`, "--ignore-env", "--deny-import"],
      // The limit on the whole process is to be met first, since it gives the better message.
      `--v8-flags=--max-old-space-size=${2 * megabytes}`,
      ...[main, megabytes, MOST_CHARACTERS, OUT_OF_MEMORY].map(String),
    ];
    this.#child = spawn(Deno.execPath(), args, {
      cwd: projectPath(),
      env: { ...Deno.env.toObject(), DENO_DIR: denoDir },
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    const end = (code: unknown) => {
      this.ending ??= code === OUT_OF_MEMORY ? `used more than ${megabytes} MB` : "crashed";
      this.#awaited?.reject(new Error(this.ending));
      this.#ended.resolve();
    };
    this.#child.on("message", (message) => this.#awaited?.resolve(message));
    this.#child.on("exit", end).on("error", end);
  }

  static async start(options: SandboxOptions): Promise<Sandbox> {
    const sandbox = new Sandbox(options);
    await sandbox.within(START_SECONDS, () => sandbox.#reply()).catch(() => {});
    if (!sandbox.ending) return sandbox;
    throw new UserError(
      `Cannot start a process for submissions: it ${sandbox.ending}. Run deno install, and try again.`,
    );
  }

  async #reply(): Promise<unknown> {
    this.#awaited = Promise.withResolvers();
    return decode(await this.#awaited.promise);
  }

  /** One request at a time. The reply comes from the submission, so its type is only a claim. */
  async ask<Method extends keyof Answers>(
    method: Method,
    ...args: Parameters<Answers[Method]>
  ): Promise<Awaited<ReturnType<Answers[Method]>>> {
    if (this.ending) throw new Error(this.ending);
    this.#child.send(stringify([method, ...args]), () => {});
    return await this.#reply() as Awaited<ReturnType<Answers[Method]>>;
  }

  /** Ends the process if `work` takes too long, after which every request fails at once. */
  async within<T>(seconds: number, work: () => Promise<T>): Promise<T> {
    const timer = setTimeout(() => {
      this.ending ??= `was still running after ${seconds} s`;
      this.#child.kill("SIGKILL");
    }, seconds * 1000);
    try {
      return await work();
    } finally {
      clearTimeout(timer);
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#child.kill("SIGKILL");
    await this.#ended.promise;
  }
}
