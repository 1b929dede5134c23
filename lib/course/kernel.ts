/** Starts Deno's Jupyter kernel and runs code on it. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { decode, encode, type Message, newMessage } from "./messages.ts";
import { speakZmtp } from "./zmtp.ts";

export interface Kernel extends AsyncDisposable {
  /** Resolves with the reply, after `onOutput` has seen everything that the code published. */
  execute(code: string, onOutput: (message: Message) => void): Promise<Message>;
}

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

export async function startKernel(cwd: string, env: Record<string, string>): Promise<Kernel> {
  await using stack = new AsyncDisposableStack();
  const folder = stack.adopt(await Deno.makeTempDir(), (f) => Deno.remove(f, { recursive: true }));
  const [shell_port, iopub_port, stdin_port, control_port, hb_port] = await freePorts(5);
  const ip = "127.0.0.1", key = crypto.randomUUID(), file = join(folder, "connection.json");
  const ports = { shell_port, iopub_port, stdin_port, control_port, hb_port };
  await Deno.writeTextFile(
    file,
    JSON.stringify({ ip, key, transport: "tcp", signature_scheme: "hmac-sha256", ...ports }),
  );
  const child = spawn(Deno.execPath(), ["jupyter", "--kernel", "--conn", file], {
    cwd,
    env,
    stdio: "ignore",
  });
  const exited = once(child, "exit");
  stack.defer(async () => void (child.kill("SIGKILL"), await exited));
  const died = exited.then(() => Promise.reject(new Error("the kernel died")));
  died.catch(() => {});

  const dial = async (port: number): Promise<Socket> => {
    for (;; await Promise.race([sleep(25), died])) {
      const socket = connect(port, ip);
      if (await once(socket, "connect").catch(() => false)) {
        return stack.adopt(socket, () => void socket.destroy());
      }
    }
  };
  const shell = speakZmtp(await dial(shell_port), "DEALER");
  const iopub = speakZmtp(await dial(iopub_port), "SUB");
  iopub.send([Uint8Array.of(1)]);

  const replies = new Map<string, (reply: Message) => void>();
  let heard = false;
  let listener: (message: Message) => void = () => heard = true;
  (async () => {
    for await (const frames of shell.messages) {
      const reply = decode(frames, key)!;
      replies.get(reply.parent.msg_id!)?.(reply);
    }
  })();
  (async () => {
    for await (const frames of iopub.messages) listener(decode(frames, key)!);
  })();
  const request = (message: Message) => {
    shell.send(encode(message, key));
    return Promise.race([
      new Promise<Message>((resolve) => replies.set(message.header.msg_id, resolve)),
      died,
    ]);
  };
  for (; !heard; await sleep(25)) await request(newMessage("kernel_info_request"));

  const run = (code: string, store_history: boolean) =>
    request(newMessage("execute_request", {
      code,
      silent: false,
      store_history,
      user_expressions: {},
      allow_stdin: false,
      stop_on_error: false,
    }));
  const owned = stack.move();
  return {
    async execute(code, onOutput) {
      const mark = crypto.randomUUID(), fenced = Promise.withResolvers<void>();
      let marks = 0;
      listener = (message) => {
        if (message.header.msg_type === "execute_input") return;
        const { text, data } = message.content as { text?: string; data?: object };
        if (!text?.includes(mark) && !(data && mark in data)) return onOutput(message);
        if (text) {
          onOutput({ ...message, content: { ...message.content, text: text.replace(mark, "") } });
        }
        if (++marks === 2) fenced.resolve();
      };
      const reply = await run(code, true);
      await run(
        `Deno[Deno.internal].core.print("${mark}");
        await Deno.jupyter.display({ "${mark}": "" }, { raw: true });`,
        false,
      );
      await Promise.race([fenced.promise, died]);
      return reply;
    },
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}
