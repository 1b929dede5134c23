/** The thread that runs a submission. It serves the requests of `answers.ts`, and knows no checker. */
import { parse, stringify } from "devalue";
import { host } from "../../base/host.ts";
import { usage } from "../../base/usage.ts";
import { installHooks } from "../kernel/cell_hooks.ts";
import { Interrupted } from "../kernel/cell_protocol.ts";
import { hooks, REQUESTS } from "./answers.ts";
import { type SharedCounters, TICK_MS } from "./sandbox_protocol.ts";

/** A process that uses less of the processor than this between two ticks has nothing to do. */
const IDLE_SECONDS = 0.005;

// Nobody reads what a submission shows, and drawing it would take most of the time.
const ignore = () => Promise.resolve();
const jupyter = { $display: Symbol.for("Jupyter.display"), display: ignore, broadcast: ignore };
Object.defineProperty(Deno, "jupyter", { value: jupyter });
Object.assign(host, { redrawsFigures: true }); // So no figure makes a picture of itself.
for (const level of ["log", "info", "debug", "warn", "error"] as const) console[level] = () => {};

// These would end the thread in silence, and the grader would wait out its time.
Deno.exit = self.close = () => {
  throw new Error("An answer may not end its process");
};
for (const type of ["error", "unhandledrejection"]) {
  addEventListener(type, (event) => event.preventDefault());
}

async function reply(work: () => Promise<unknown>): Promise<string> {
  try {
    return stringify({ value: await work() });
  } catch (thrown) {
    const { name, message, stack } = thrown instanceof Error ? thrown : Error(Deno.inspect(thrown));
    const text = (value: unknown) => String(value).slice(0, 5000);
    return stringify({ error: { name: text(name), message: text(message), stack: text(stack) } });
  }
}

function serve(port: MessagePort, { interrupted, idleTicks }: SharedCounters): void {
  const poll = () => {
    if (interrupted[0]) throw new Interrupted();
  };
  installHooks({ ...hooks, interrupted, poll });
  let pending: PromiseWithResolvers<never> | undefined;
  let used = usage().cpuSeconds;
  // This timer fires only while the submission is not computing, as when it awaits for ever.
  setInterval(() => {
    const before = used;
    used = usage().cpuSeconds;
    if (pending && used - before < IDLE_SECONDS) Atomics.add(idleTicks, 0, 1);
    if (interrupted[0]) pending?.reject(new Interrupted());
  }, TICK_MS);

  port.onmessage = async ({ data }) => {
    const [method, ...args] = parse(data) as [keyof typeof REQUESTS, ...unknown[]];
    pending = Promise.withResolvers<never>();
    const stopped = pending.promise;
    const work = () => Promise.race([Reflect.apply(REQUESTS[method], null, args), stopped]);
    port.postMessage(await reply(work));
    pending = undefined;
  };
  port.postMessage(stringify({ value: "ready" }));
}

addEventListener("message", (event) => {
  const { ports: [port], data } = event as MessageEvent<SharedCounters>;
  serve(port, data);
}, { once: true });
