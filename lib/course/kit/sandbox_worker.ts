/** The thread that runs a submission. It serves the methods of `Answers`, and knows no checker. */
import { parse, stringify } from "devalue";
import { Answers } from "./answers.ts";

const answers = new Answers();

// Nobody reads what a submission shows, and drawing it would take most of the time.
const ignore = () => Promise.resolve();
const jupyter = { $display: Symbol.for("Jupyter.display"), display: ignore, broadcast: ignore };
Object.defineProperty(Deno, "jupyter", { value: jupyter });
for (const level of ["log", "info", "debug", "warn", "error"] as const) console[level] = () => {};

// These would end the thread in silence, and the grader would wait out its time.
Deno.exit = self.close = () => {
  throw new Error("An answer may not end its process");
};
for (const type of ["error", "unhandledrejection"]) {
  addEventListener(type, (event) => event.preventDefault());
}

async function reply(request: string): Promise<string> {
  try {
    const [method, ...args] = parse(request) as [keyof Answers, ...unknown[]];
    return stringify({ value: await Reflect.apply(answers[method], answers, args) });
  } catch (thrown) {
    const { name, message, stack } = thrown instanceof Error ? thrown : Error(Deno.inspect(thrown));
    const text = (value: unknown) => String(value).slice(0, 5000);
    return stringify({ error: { name: text(name), message: text(message), stack: text(stack) } });
  }
}

addEventListener("message", (event) => {
  const [port] = (event as MessageEvent).ports;
  port.onmessage = async ({ data }) => port.postMessage(await reply(data));
  port.postMessage(stringify({ value: "ready" }));
}, { once: true });
