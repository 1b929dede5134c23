/**
 * What Jupyter starts as the project's kernel. It speaks Jupyter's protocol
 * (jupyter-client.readthedocs.io/en/stable/messaging.html), and has `kernel.ts` run the cells.
 */
import { once } from "node:events";
import { createServer } from "node:net";
import { serialQueue } from "../../base/queue.ts";
import type { Connection } from "./connection.ts";
import { type Kernel, startKernel } from "./kernel.ts";
import {
  type Message,
  newMessage,
  type OnMessage,
  openChannel,
  replyTo,
  type Send,
} from "./messages.ts";
import { LANGUAGE_INFO } from "../notebooks/notebook.ts";
import { Signatures } from "./signatures.ts";
import { explain } from "./traceback.ts";
import type { SocketType } from "./zmtp.ts";

const GATHER_MS = 50;
/** Requests that go to Deno's kernel as they are. */
const PASSED_ON = /^(is_complete|history|comm_info)_request$/;

/** Joins a burst of printed lines into one message: Jupyter drops what exceeds 1,000 a second. */
function gatheringText(publish: Send): Send {
  let held: Message | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const flush = () => {
    clearTimeout(timer);
    if (held) publish(held);
    held = undefined;
  };
  return (message) => {
    const isText = message.header.msg_type === "stream";
    if (isText && held && held.content.name === message.content.name) {
      held.content.text = `${held.content.text}${message.content.text}`;
      return;
    }
    flush();
    if (!isText) return publish(message);
    held = message;
    timer = setTimeout(flush, GATHER_MS);
  };
}

/** Deno's kernel knows only real globals, so it is asked for a property of `$kernel.visible`. */
async function complete(kernel: Kernel, request: Message): Promise<Message> {
  const { code, cursor_pos } = request.content as { code: string; cursor_pos: number };
  // Jupyter's protocol counts code points.
  const path = [...code].slice(0, cursor_pos).join("").match(/[\p{ID_Continue}$.]*$/u)![0];
  const asked = `$kernel.visible.${path.replace(/^\.{3}/, "")}`;
  const { content } = await kernel.ask(
    newMessage("complete_request", { code: asked, cursor_pos: asked.length }),
  );
  const cursor_start = cursor_pos - [...path.split(".").at(-1)!].length;
  return replyTo(request, { ...content, cursor_start, cursor_end: cursor_pos });
}

/** Serves Jupyter until it asks for a shutdown. */
export async function relay(connection: Connection): Promise<void> {
  const { ip, key, hb_port } = connection;
  const subscribers = new Set<Send>();
  const stdinPeers = new Set<Send>();
  const publish = gatheringText((message) => {
    const peers = message.header.msg_type === "input_request" ? stdinPeers : subscribers;
    for (const send of peers) send(message);
  });
  const report = (execution_state: string, { header }: Message) =>
    publish(newMessage("status", { execution_state }, header));

  const finished = Promise.withResolvers<void>();
  const listening = Promise.withResolvers<void>();
  // Deno's kernel serves the heartbeat port itself, since we change nothing there.
  const start = () => startKernel({ connection: { ip, key, hb_port } });
  let kernel: Promise<Kernel> = listening.promise.then(start);
  const info = kernel.then((first) => first.ask(newMessage("kernel_info_request")));
  info.catch(finished.reject);
  await using signatures = new Signatures();
  const inTurn = serialQueue();
  let failures = 0;
  /** The request whose turn it is. */
  let current: Message | undefined;

  async function execute(request: Message, behindFailure: boolean): Promise<Message> {
    const running = await kernel;
    const unfinished = (content: Message["content"]) =>
      replyTo(request, { execution_count: running.executionCount, ...content });
    // Run All sends every cell at once, and expects those behind a failure to be dropped.
    if (behindFailure) return unfinished({ status: "aborted" });
    const reply = await running.execute(request, publish).catch((cause: Error) => {
      kernel = Promise.resolve(running[Symbol.asyncDispose]()).then(start);
      kernel.catch(finished.reject);
      const advice = "All variables are lost: run the cells above again.";
      const error = explain({ name: "Restarted", message: `${cause.message}. ${advice}` });
      publish(newMessage("error", error, request.header));
      return unfinished({ status: "error", ...error });
    });
    const { code, silent, stop_on_error } = request.content;
    if (reply.content.status === "ok") signatures.remember(code as string);
    else if (!silent && stop_on_error !== false) failures++;
    return reply;
  }

  /** Gives nothing for a message that expects no reply. */
  async function answer(request: Message, behindFailure: boolean): Promise<Message | undefined> {
    const { header, content } = request;
    const type = header.msg_type;
    if (PASSED_ON.test(type)) return (await kernel).ask(request);
    switch (type) {
      case "execute_request":
        return execute(request, behindFailure);
      case "complete_request":
        return complete(await kernel, request);
      case "kernel_info_request":
        return replyTo(request, { ...(await info).content, language_info: LANGUAGE_INFO });
      case "inspect_request": {
        const data = await signatures.at(content.code as string, content.cursor_pos as number);
        return replyTo(request, { status: "ok", found: !!data, data: data ?? {}, metadata: {} });
      }
      case "interrupt_request":
        kernel.then((running) => running.interrupt(), () => {});
        return replyTo(request, { status: "ok" });
      case "shutdown_request":
        return replyTo(request, { status: "ok", restart: !!content.restart });
      case "comm_open": // We have no comm targets, and the protocol wants that said at once.
        return void publish(
          newMessage("comm_close", { comm_id: content.comm_id, data: {} }, header),
        );
    }
    if (type.endsWith("_request")) throw new Error(`This kernel does not answer a ${type}`);
  }

  async function serve(request: Message, send: Send, behindFailure = false): Promise<void> {
    report("busy", request);
    const reply = await answer(request, behindFailure).catch(({ name, message }: Error) =>
      replyTo(request, { status: "error", ...explain({ name, message }) })
    );
    if (reply) send(reply);
    report("idle", request);
    // Front ends show the latest status, whichever request it is about.
    if (current && current !== request) report("busy", current);
    if (request.header.msg_type === "shutdown_request") finished.resolve();
  }

  /** Requests take turns, except that help neither waits for a cell nor holds one up. */
  function onShell(request: Message, send: Send): void {
    if (request.header.msg_type === "inspect_request") return void serve(request, send);
    const failuresBefore = failures;
    inTurn(async () => {
      current = request;
      await serve(request, send, failures > failuresBefore);
      current = undefined;
    });
  }

  const onInput = ({ content }: Message) =>
    void kernel.then((running) => running.answerPrompt(`${content.value}`), () => {});

  /** `peers` holds whoever is connected. */
  function listen(port: number, type: SocketType, onMessage: OnMessage, peers?: Set<Send>) {
    const server = createServer((socket) => {
      const send = openChannel(socket, type, key, onMessage);
      peers?.add(send);
      socket.on("close", () => peers?.delete(send));
    });
    return once(server.listen(port, ip), "listening");
  }
  await Promise.all([
    listen(connection.shell_port, "ROUTER", onShell),
    listen(connection.control_port, "ROUTER", serve),
    listen(connection.stdin_port, "ROUTER", onInput, stdinPeers),
    listen(connection.iopub_port, "PUB", () => {}, subscribers),
  ]);
  listening.resolve();
  await finished.promise;
  await (await kernel)[Symbol.asyncDispose]();
}
