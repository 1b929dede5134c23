/**
 * The process of one submission. Its code runs in a worker, which leaves the main thread free to
 * watch the memory, and to end the process if the grader dies during an endless loop.
 */
import process from "node:process";

const MEGABYTES = Number(Deno.args[0]), MOST_CHARACTERS = Number(Deno.args[1]);
const OUT_OF_MEMORY = Number(Deno.args[2]);

const worker = new Worker(import.meta.resolve("./sandbox_worker.ts"), { type: "module" });
// The submission can reach the worker's own `postMessage`, but not this port.
const { port1: port, port2 } = new MessageChannel();
worker.postMessage(undefined, [port2]);
port.onmessage = ({ data }) =>
  process.send!(typeof data === "string" && data.length <= MOST_CHARACTERS ? data : null);
process.on("message", (request) => port.postMessage(request));
process.on("disconnect", () => Deno.exit());
setInterval(() => Deno.memoryUsage().rss > MEGABYTES * 2 ** 20 && Deno.exit(OUT_OF_MEMORY), 20);
