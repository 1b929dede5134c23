/**
 * What Jupyter starts as the project's kernel. It passes requests to Deno's kernel, and publishes
 * each cell's output under that cell before it reports the cell done.
 */
import { once } from "node:events";
import { createServer, type Socket } from "node:net";
import type { Connection } from "./connection.ts";
import { type Kernel, startKernel } from "./kernel.ts";
import { errorContent, type Message, newMessage, openChannel, type Send } from "./messages.ts";

const GATHER_MS = 50;
const INTERRUPT_MS = 2000;

/** Joins a burst of printed lines into one message: Jupyter drops what exceeds 1,000 a second. */
function gatheringText(publish: Send): Send {
  let held: Message | undefined, timer: ReturnType<typeof setTimeout> | undefined;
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

/** Serves Jupyter until it asks for a shutdown. */
export async function relay(connection: Connection): Promise<void> {
  const { ip, key, stdin_port, hb_port } = connection;
  const subscribers = new Set<Send>();
  const publish = gatheringText((message) => subscribers.forEach((send) => send(message)));
  const report = (execution_state: string, { header }: Message) =>
    publish(newMessage("status", { execution_state }, header));
  const replyTo = ({ header }: Message, content: Message["content"]) =>
    newMessage(header.msg_type.replace(/request$/, "reply"), content, header);

  const finished = Promise.withResolvers<void>();
  const listening = Promise.withResolvers<void>();
  // Prompts and heartbeats need no mending, so the kernel serves those two ports itself.
  const start = () => startKernel({ connection: { ip, key, stdin_port, hb_port } });
  let kernel: Promise<Kernel> = listening.promise.then(start);
  kernel.catch(finished.reject);
  let interrupt = () => {}, queue = Promise.resolve(), failures = 0;

  const run = async (request: Message): Promise<Message> => {
    const current = await kernel, stuck = Promise.withResolvers<never>();
    const onOutput: Send = (output) => publish({ ...output, parent: request.header });
    interrupt = () => {
      current.interrupt();
      setTimeout(
        stuck.reject,
        INTERRUPT_MS,
        new Error("the cell was interrupted while it awaited"),
      );
    };
    try {
      return await Promise.race([current.execute(request, onOutput), stuck.promise]);
    } catch (cause) {
      kernel = Promise.resolve(current[Symbol.asyncDispose]()).then(start);
      kernel.catch(finished.reject);
      const advice = "All variables are lost: run the cells above again.";
      const error = errorContent("Restarted", `${(cause as Error).message}. ${advice}`);
      onOutput(newMessage("error", error));
      return replyTo(request, { status: "error", execution_count: null, ...error });
    } finally {
      interrupt = () => {};
    }
  };

  const onRequest = (request: Message, send: Send) => {
    const type = request.header.msg_type, failuresBefore = failures;
    if (type === "execute_request") {
      queue = queue.then(async () => {
        report("busy", request);
        // Run All sends every cell at once, and expects those behind a failure to be dropped.
        const reply = failures > failuresBefore
          ? replyTo(request, { status: "aborted" })
          : await run(request);
        if (reply.content.status === "error" && request.content.stop_on_error !== false) failures++;
        send(reply);
        report("idle", request);
      }).catch(finished.reject);
    } else if (type === "interrupt_request") {
      interrupt();
      send(replyTo(request, { status: "ok" }));
    } else if (type === "shutdown_request") {
      send(replyTo(request, { status: "ok", ...request.content }));
      finished.resolve();
    } else {
      queue.then(async () => {
        const reply = await (await kernel).ask(request);
        report("busy", request);
        send(reply);
        report("idle", request);
      }).catch(() => {}); // If the kernel has died, the next cell says so.
    }
  };

  const listen = (port: number, onClient: (socket: Socket) => void) =>
    once(createServer(onClient).listen(port, ip), "listening");
  await Promise.all([
    listen(connection.shell_port, (socket) => openChannel(socket, "ROUTER", key, onRequest)),
    listen(connection.control_port, (socket) => openChannel(socket, "ROUTER", key, onRequest)),
    listen(connection.iopub_port, (socket) => {
      const send = openChannel(socket, "PUB", key, () => {});
      subscribers.add(send);
      socket.on("close", () => subscribers.delete(send));
    }),
  ]);
  listening.resolve();
  await finished.promise;
  await (await kernel)[Symbol.asyncDispose]();
}
