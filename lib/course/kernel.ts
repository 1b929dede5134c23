/**
 * Deno's Jupyter kernel, with each cell's output kept to that cell.
 *
 * The kernel sends text and displays through queues that may still be draining when it reports a
 * cell done, and labels them with whichever cell is running by then. So every cell is followed by
 * a fence: a hidden cell that sends a mark down both queues. What precedes the marks is the cell's.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { type Connection, dial, newConnection } from "./connection.ts";
import { runDeno } from "./deno.ts";
import {
  errorContent,
  executeRequest,
  type Message,
  newMessage,
  openChannel,
  type Send,
} from "./messages.ts";
import type { SocketType } from "./zmtp.ts";

export interface Kernel extends AsyncDisposable {
  /** Gives the reply once `onOutput` has seen all that the cell published. One cell at a time. */
  execute(request: Message, onOutput: Send): Promise<Message>;
  /** Any other request, such as one for completions. */
  ask(request: Message): Promise<Message>;
  /** Stops a cell that is computing. One that is awaiting never replies after this. */
  interrupt(): void;
}

interface KernelOptions {
  cwd?: string;
  env?: Record<string, string>;
  /** The parts of the connection that are already settled. */
  connection?: Partial<Connection>;
}

const START_SECONDS = 120;

// Our end of its standard input closes however we end. A worker sees that even during a busy cell.
const WATCHDOG = `await Deno.stdin.read(new Uint8Array(1)); Deno.kill(Deno.pid, "SIGKILL");`;
const PRELUDE = `{
  const { log } = console, { display } = Deno.jupyter;
  const value = (mark) => (log(mark), display({ [mark]: "" }, { raw: true }).then(() => {}));
  Object.defineProperty(globalThis, "__fence", { value });
  new Worker("data:text/javascript,${encodeURIComponent(WATCHDOG)}", { type: "module" });
}`;

/** The kernel shows nothing for a cell that is interrupted or will not parse, so we say which. */
function explainSilence(code: string, interrupted: boolean): Message["content"] {
  if (interrupted) {
    return errorContent("Interrupted", "the cell was stopped, and variables are kept");
  }
  const { stderr } = runDeno(["fmt", "--ext=ts", "-"], code);
  const [, cause, line] =
    stderr.match(/^error: (?:SyntaxError: )?(.*?)\s+(?:\|.*)?at file:\S+:(\d+):\d+$/ms) ?? [];
  return errorContent(
    "SyntaxError",
    cause ? `line ${line}: ${cause}` : "the cell could not be run",
  );
}

/** Starts the process, which `stack` ends. `died` rejects with the reason when it has gone. */
function launch(
  stack: AsyncDisposableStack,
  file: string,
  { cwd, env }: KernelOptions,
): { died: Promise<never> } {
  const args = ["jupyter", "--quiet", "--kernel", "--conn", file];
  const child = spawn(Deno.execPath(), args, { cwd, env, stdio: ["pipe", "ignore", "pipe"] });
  let complaint = "";
  child.stderr.on("data", (chunk) => complaint = (complaint + chunk).slice(-4000));
  const died = once(child, "exit").then(([code, signal]) => {
    const cause = complaint.match(/(?:fatal|error).*/i)?.[0] ?? signal ?? `exit code ${code}`;
    throw new Error(`the kernel died (${cause})`);
  });
  const ended = died.catch(() => {});
  stack.defer(async () => {
    child.kill("SIGKILL");
    await ended;
    child.stdin.destroy();
    child.stderr.destroy();
  });
  return { died };
}

/** A port that was free can be taken before the kernel binds it, so that is tried again. */
export async function startKernel(options: KernelOptions = {}): Promise<Kernel> {
  for (let attempt = 1;; attempt++) {
    try {
      return await startOnFreshPorts(options);
    } catch (error) {
      if (attempt === 5 || !String(error).includes("AddrInUse")) throw error;
    }
  }
}

async function startOnFreshPorts(options: KernelOptions): Promise<Kernel> {
  await using startup = new AsyncDisposableStack();
  await using stack = new AsyncDisposableStack();
  const connection = { ...await newConnection(), ...options.connection };
  const file = await Deno.makeTempFile({ suffix: ".json" });
  startup.defer(() => Deno.remove(file));
  await Deno.writeTextFile(file, JSON.stringify(connection));
  const { died } = launch(stack, file, options);
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(
    late.reject,
    START_SECONDS * 1000,
    new Error("the kernel did not start"),
  );
  startup.defer(() => clearTimeout(timer));
  const failed = Promise.race([died, late.promise]);
  const open = async (port: number, type: SocketType, onMessage: Send) => {
    const socket = stack.adopt(await dial(connection.ip, port, failed), (s) => void s.destroy());
    return openChannel(socket, type, connection.key, onMessage);
  };

  const awaited = new Map<string | undefined, Send>();
  let heard = false, running = false, interrupted = false;
  let onPublished: Send = () => heard = true;
  const shell = await open(connection.shell_port, "DEALER", (reply) => {
    awaited.get(reply.parent.msg_id)?.(reply);
    awaited.delete(reply.parent.msg_id);
  });
  const control = await open(connection.control_port, "DEALER", () => {});
  await open(connection.iopub_port, "SUB", (message) => onPublished(message));
  const ask = (request: Message) => {
    shell(request);
    const reply = new Promise<Message>((resolve) => awaited.set(request.header.msg_id, resolve));
    return Promise.race([reply, failed]);
  };

  const execute = async (request: Message, onOutput: Send) => {
    const mark = crypto.randomUUID(), fenced = Promise.withResolvers<void>();
    const fence = executeRequest(`await __fence("${mark}")`, { store_history: false });
    const verdicts: Message[] = [];
    let marks = 0;
    onPublished = (message) => {
      const type = message.header.msg_type;
      const { text, data } = message.content as { text?: string; data?: object };
      if (type === "status") return;
      if (type === "execute_input" && message.parent.msg_id === fence.header.msg_id) return;
      // A cell's value or error bypasses the queues, but belongs after what is in them.
      if (/^(execute_result|error)$/.test(type) && marks < 2) return void verdicts.push(message);
      if (!text?.includes(mark) && !(data && mark in data)) return onOutput(message);
      if (++marks === 2) fenced.resolve();
    };
    [running, interrupted] = [true, false];
    const reply = await ask(request).finally(() => running = false);
    const { content } = await ask(fence);
    if (content.status !== "ok") throw new Error(`the kernel is broken (${content.evalue})`);
    await Promise.race([fenced.promise, failed]);
    if (reply.content.status === "error" && !verdicts.length) {
      const error = explainSilence(request.content.code as string, interrupted);
      Object.assign(reply.content, error);
      verdicts.push(newMessage("error", error, request.header));
    }
    verdicts.forEach((message) => onOutput(message));
    return reply;
  };

  // What is published before our subscription takes effect is lost, so ask until something comes.
  for (; !heard; await sleep(10)) await ask(newMessage("kernel_info_request"));
  await execute(executeRequest(PRELUDE, { store_history: false }), () => {});
  const owned = stack.move();
  return {
    execute,
    ask,
    interrupt() {
      interrupted = running;
      if (running) control(newMessage("interrupt_request"));
    },
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}
