/** The process of Deno's own Jupyter kernel, and a client's connection to it. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";
import { deadline } from "../../base/deadline.ts";
import { scratchFolder } from "../../base/files.ts";
import { SIGNALS } from "./cell_protocol.ts";
import { type Connection, dial, newConnection } from "./connection.ts";
import { type Message, newMessage, openChannel, type Send } from "./messages.ts";
import type { SocketType } from "./zmtp.ts";

interface DenoKernel extends AsyncDisposable {
  /** Gives the reply to a request on the shell channel, once the kernel is idle again. */
  ask(request: Message): Promise<Message>;
  /** Sends an `input_reply`. The `input_request` came among the output. */
  answerPrompt: Send;
  /** Cuts off whatever JavaScript is running, without its `catch` and `finally` blocks. */
  terminate(): Promise<unknown>;
  /** Reaches `cell_runtime.ts` even while a cell is busy. */
  signal(name: keyof typeof SIGNALS): void;
  /** Rejects, with the reason, when the process has gone. */
  died: Promise<never>;
}

export interface KernelOptions {
  cwd?: string;
  /** Changes to the kernel's environment. `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  /** The parts of the connection that are already settled. */
  connection?: Partial<Connection>;
}

const START_MS = 120_000;

/** Starts the process, which `stack` ends. `died` rejects with the reason when it has gone. */
function launch(stack: AsyncDisposableStack, file: string, { cwd, env }: KernelOptions) {
  const args = ["jupyter", "--quiet", "--kernel", "--conn", file];
  // Deno's colours suit a dark terminal: its numbers would be pale yellow on a notebook's white.
  const child = spawn(Deno.execPath(), args, {
    cwd,
    env: { ...Deno.env.toObject(), ...env, NO_COLOR: "1" },
    stdio: ["pipe", "ignore", "pipe"],
  });
  let stderrTail = "";
  child.stderr.on("data", (chunk) => stderrTail = (stderrTail + chunk).slice(-4000));
  const died = once(child, "exit").then(([code, signal]) => {
    const cause = stderrTail.match(/(?:fatal|error).*/i)?.[0] ?? signal ?? `exit code ${code}`;
    throw new Error(`the kernel died (${cause})`);
  });
  const ended = died.catch(() => {});
  stack.defer(async () => {
    child.kill("SIGKILL");
    await ended;
    child.stdin.destroy();
    child.stderr.destroy();
  });
  child.stdin.on("error", () => {}); // A write fails only if the process has gone, which `died` reports.
  const signal: DenoKernel["signal"] = (name) => child.stdin.write(Uint8Array.of(SIGNALS[name]));
  return { died, signal };
}

/** A port that was free can be taken before the kernel binds it, so that is tried again. */
export function startDenoKernel(options: KernelOptions, onOutput: Send): Promise<DenoKernel> {
  return pRetry(() => startOnFreshPorts(options, onOutput), {
    retries: 4,
    minTimeout: 0,
    shouldRetry: ({ error }) => error.message.includes("AddrInUse"),
  });
}

async function startOnFreshPorts(options: KernelOptions, onOutput: Send): Promise<DenoKernel> {
  using scratch = scratchFolder();
  await using stack = new AsyncDisposableStack();
  const connection = { ...await newConnection(), ...options.connection };
  const file = join(scratch.path, "connection.json");
  await Deno.writeTextFile(file, JSON.stringify(connection));
  const { died, signal } = launch(stack, file, options);
  using late = deadline(START_MS, new Error("the kernel did not start"));
  const failed = Promise.race([died, late]);
  const open = async (port: number, type: SocketType, onMessage: Send) => {
    const socket = stack.adopt(await dial(connection.ip, port, failed), (s) => void s.destroy());
    return openChannel(socket, type, connection.key, onMessage);
  };

  // What is awaited, by the id of the request and "reply" or "idle".
  const awaited = new Map<string, Send>();
  const expect = (request: Message, what: string) =>
    Promise.race([
      new Promise<Message>((resolve) => awaited.set(request.header.msg_id + what, resolve)),
      failed,
    ]);
  const settle = (what: string) => (message: Message) => {
    awaited.get(message.parent.msg_id + what)?.(message);
    awaited.delete(message.parent.msg_id + what);
  };
  const shell = await open(connection.shell_port, "DEALER", settle("reply"));
  const control = await open(connection.control_port, "DEALER", settle("reply"));
  const answerPrompt = await open(connection.stdin_port, "DEALER", onOutput);
  let heard = false;
  await open(connection.iopub_port, "SUB", (message) => {
    heard = true;
    if (message.content.execution_state === "idle") settle("idle")(message);
    if (!/^(status|execute_input)$/.test(message.header.msg_type)) onOutput(message);
  });
  function exchange(send: Send, request: Message): Promise<Message> {
    send(request);
    return expect(request, "reply");
  }

  // What is published before our subscription takes effect is lost, so ask until something comes.
  while (!heard) {
    await exchange(shell, newMessage("kernel_info_request"));
    await sleep(10);
  }
  const owned = stack.move();
  return {
    ask: async (request) =>
      (await Promise.all([exchange(shell, request), expect(request, "idle")]))[0],
    terminate: () => exchange(control, newMessage("interrupt_request")),
    answerPrompt,
    signal,
    died,
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}
