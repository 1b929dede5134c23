/**
 * A submission's process, as the grader sees it. Arguments go in and data comes out. Checkers and
 * points stay on this side, so all that a submission can do to its marks is to give answers.
 */
import { type ChildProcess, spawn } from "node:child_process";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { parse, stringify } from "devalue";
import { z } from "zod";
import { UserError } from "../../base/errors.ts";
import { projectPath, scratchFolder } from "../../base/files.ts";
import { runDeno } from "../notebooks/deno.ts";
import type { REQUESTS } from "./answers.ts";
import { INTERRUPT, OUT_OF_MEMORY } from "./sandbox_protocol.ts";

/** All that a submission may read of ours, from the root of the checkout. */
export const READABLE = ["lib", "data", "outputs/reference"];

/** `solveIlps` reads its WebAssembly from this folder of the solver's package. */
const SOLVER = dirname(createRequire(import.meta.url).resolve("highs"));

/** The limit on one reply, so that no answer can tie up a checker. */
const MOST_VALUES = 100_000;
const START_SECONDS = 20;
/** How long interrupted code has to reach a loop or an `await`, before its process is ended. */
const GRACE_SECONDS = 2;
/** By the wall clock, work may take this many times its limit before it counts as stalled. */
const MOST_SLOWDOWN = 30;

type Requests = typeof REQUESTS;
type Reply<Name extends keyof Requests> = Awaited<ReturnType<Requests[Name]>>;

/** Why work was stopped. */
export interface StopReason {
  /** The rest of a sentence that starts "It", such as "used more than 1024 MB". */
  readonly how: string;
  /** Whether the code broke a limit. If not, the machine may be to blame. */
  readonly isOwnFault: boolean;
}

const LOST: StopReason = { how: "lost its process", isOwnFault: false };

const replySchema = z.object({
  value: z.unknown().optional(),
  error: z.object({ name: z.string(), message: z.string(), stack: z.string() }).optional(),
});

/** Whether a value has few parts. Even a short reply can describe a cycle, or a billion holes. */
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
  const folder = stack.use(scratchFolder()).path;
  const { npmCache } = JSON.parse(runDeno(["info", "--json"]).stdout);
  await Deno.symlink(npmCache, join(folder, "npm"), { type: "junction" });
  await Deno.writeTextFile(join(folder, "location_data"), "");
  return folder;
}

export class Sandbox implements AsyncDisposable {
  /** The reading of the clock that `sandbox_protocol.ts` describes. */
  seconds = 0;
  /** Whether the process has gone. */
  hasEnded = false;
  /** Why the work in hand was stopped, after which its requests fail at once. */
  #stop?: StopReason;
  #onTick = () => {};
  #child: ChildProcess;
  #ended = Promise.withResolvers<void>();
  #awaited?: PromiseWithResolvers<unknown>;

  private constructor({ megabytes, denoDir }: SandboxOptions) {
    const main = "lib/tools/grading/sandbox_process.ts";
    const readable = [...READABLE, SOLVER.replaceAll(",", ",,")]; // A comma parts two paths.
    const args = [
      "run",
      "--quiet",
      "--no-prompt",
      "--no-remote",
      "--cached-only",
      "--frozen",
      `--allow-read=${readable}`,
      "--ignore-env",
      "--deny-import",
      // The limit on the whole process is to be met first, since it gives the better message.
      `--v8-flags=--max-old-space-size=${2 * megabytes}`,
      main,
      `${megabytes}`,
    ];
    this.#child = spawn(Deno.execPath(), args, {
      cwd: projectPath(),
      env: { ...Deno.env.toObject(), DENO_DIR: denoDir },
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    const end = (code: unknown) => {
      this.#stop ??= code === OUT_OF_MEMORY
        ? { how: `used more than ${megabytes} MB`, isOwnFault: true }
        : LOST;
      this.hasEnded = true;
      this.#awaited?.reject(new Error(this.#stop.how));
      this.#ended.resolve();
    };
    this.#child.on("message", (message) => {
      if (typeof message !== "number") return this.#awaited?.resolve(message);
      this.seconds = message;
      this.#onTick();
    });
    this.#child.on("exit", end).on("error", end);
  }

  static async start(options: SandboxOptions): Promise<Sandbox> {
    const sandbox = new Sandbox(options);
    const { stop } = await sandbox.within(START_SECONDS, () => sandbox.#reply());
    if (!stop) return sandbox;
    await sandbox[Symbol.asyncDispose]();
    throw new UserError(
      `Cannot start a process for submissions: it ${stop.how}. Run deno install, and try again.`,
    );
  }

  async #reply(): Promise<unknown> {
    this.#awaited = Promise.withResolvers();
    return decode(await this.#awaited.promise);
  }

  /** One request at a time. The submission controls the reply, whatever its type says. */
  async ask<Name extends keyof Requests>(
    name: Name,
    ...args: Parameters<Requests[Name]>
  ): Promise<Reply<Name>> {
    if (this.#stop) throw new Error(this.#stop.how);
    this.#child.send(stringify([name, ...args]), () => {});
    return await this.#reply() as Reply<Name>;
  }

  /**
   * Gives what `work` gave or threw, or why it was stopped. Past its limit it is interrupted, as a
   * student would interrupt it, so the variables are kept. If it goes on, the process is ended.
   */
  async within<T>(
    limit: number,
    work: () => Promise<T>,
  ): Promise<{ value?: T; error?: unknown; stop?: StopReason }> {
    // The process may have gone since the last work, which this work cannot have caused.
    this.#stop = this.hasEnded ? LOST : undefined;
    const deadline = this.seconds + limit;
    let isKilled = false;
    const kill = () => {
      isKilled = true;
      this.#child.kill("SIGKILL");
    };
    this.#onTick = () => {
      if (this.seconds > deadline + GRACE_SECONDS) kill();
      if (this.seconds <= deadline || this.#stop) return;
      this.#stop = { how: `was still running after ${limit} s`, isOwnFault: true };
      this.#child.send(INTERRUPT, () => {});
    };
    const timer = setTimeout(() => {
      this.#stop ??= { how: "stalled, perhaps because the machine was busy", isOwnFault: false };
      kill();
    }, 1000 * MOST_SLOWDOWN * limit);
    const result = await work().then((value) => ({ value }), (error) => ({ error }));
    clearTimeout(timer);
    this.#onTick = () => {};
    if (isKilled) await this.#ended.promise;
    return this.#stop ? { stop: this.#stop } : result;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#child.kill("SIGKILL");
    await this.#ended.promise;
  }
}
