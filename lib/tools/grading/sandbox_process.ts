/**
 * The process of one submission. Its code runs in a worker, which leaves the main thread free to
 * watch its time and memory, and to end the process if the grader dies during an endless loop.
 */
import process from "node:process";
import { usage } from "../../base/usage.ts";
import { INTERRUPT, OUT_OF_MEMORY, type SharedCounters, TICK_MS } from "./sandbox_protocol.ts";

const MEGABYTES = Number(Deno.args[0]);
/** The longest reply that is passed on, so that no answer can tie up a checker. */
const MOST_CHARACTERS = 2_000_000;

const worker = new Worker(import.meta.resolve("./sandbox_worker.ts"), { type: "module" });
// The submission can reach the worker's own `postMessage`, but not this port.
const { port1: port, port2 } = new MessageChannel();
const sharedNumber = () => new Int32Array(new SharedArrayBuffer(4));
const shared: SharedCounters = { interrupted: sharedNumber(), idleTicks: sharedNumber() };
worker.postMessage(shared, [port2]);
port.onmessage = ({ data }) =>
  process.send!(typeof data === "string" && data.length <= MOST_CHARACTERS ? data : null);
process.on("message", (request) => {
  Atomics.store(shared.interrupted, 0, Number(request === INTERRUPT));
  if (request !== INTERRUPT) port.postMessage(request);
});
process.on("disconnect", () => Deno.exit());
setInterval(() => Deno.memoryUsage().rss > MEGABYTES * 2 ** 20 && Deno.exit(OUT_OF_MEMORY), 20);
// The only message that is a number, so the submission cannot forge it.
setInterval(() => {
  process.send!(usage().cpuSeconds + Atomics.load(shared.idleTicks, 0) * TICK_MS / 1000);
}, TICK_MS);
