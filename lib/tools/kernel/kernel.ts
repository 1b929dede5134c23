/**
 * The project's kernel: compiles each cell, has `cell_runtime.ts` run it inside Deno's kernel, and
 * keeps its output to that cell.
 *
 * Deno's kernel sends text and displays through queues that may still be draining when a cell ends,
 * and labels them with whichever request is the latest by then. So every cell is followed by a
 * fence: a hidden request that sends a mark down both queues. What precedes the marks is the cell's.
 */
import { deadline } from "../../base/deadline.ts";
import { compileCell } from "./cell_compiler.ts";
import { type CellEnd, type CellReport, Interrupted, REPORT_TYPE } from "./cell_protocol.ts";
import { type KernelOptions, startDenoKernel } from "./deno_kernel.ts";
import { executeRequest, type Message, newMessage, replyTo, type Send } from "./messages.ts";
import { explain } from "./traceback.ts";

export interface Kernel extends AsyncDisposable {
  /** The number of the latest cell. */
  readonly executionCount: number;
  /**
   * Gives the reply once `onOutput` has seen all that the cell published. One cell at a time.
   * Rejects if the kernel is of no more use.
   */
  execute(request: Message, onOutput: Send): Promise<Message>;
  /** Any other request that Deno's kernel answers, such as one for completions. */
  ask(request: Message): Promise<Message>;
  /** Answers the `input_request` that `prompt()` put among a cell's output. */
  answerPrompt(value: string | null): void;
  /** Stops the cell, and any loop or training that earlier cells left running. */
  interrupt(): void;
}

/** How long an interrupted cell has to reach a loop, an `await` or a training step. */
const GRACE_MS = 5000;
/** A module that is cut off as it loads can never be imported again, so imports have longer. */
const IMPORT_GRACE_MS = 30_000;
/** How long a kernel whose cell was cut off has to show that it still works. */
const RECOVERY_MS = 10_000;

const RUNTIME = JSON.stringify(import.meta.resolve("./cell_runtime.ts"));
const INSTALL = `(await import(${RUNTIME})).install((name, options) => import(name, options))`;

const INTERRUPTED: CellEnd = { error: { ...new Interrupted() } };

export async function startKernel(options: KernelOptions = {}): Promise<Kernel> {
  const sources = new Map<string, string>();
  let executionCount = 0;
  let interrupted = false;
  let prompting = false;
  // These serve the latest cell. Output keeps going to it after its end, as when a timer prints.
  let onOutput: Send = () => {};
  let onInterrupt = () => {};
  let latest = { id: crypto.randomUUID(), onEnd(_: CellEnd) {}, onMark() {} };

  await using stack = new AsyncDisposableStack();
  const deno = stack.use(await startDenoKernel(options, route));

  /** Sorts what Deno's kernel publishes into prompts, the runtime's reports, marks and output. */
  function route(message: Message): void {
    const { text, data } = message.content as { text?: string; data?: Record<string, unknown> };
    const report = data?.[REPORT_TYPE] as CellReport | undefined;
    if (message.header.msg_type === "input_request") {
      prompting = true;
      if (interrupted) answerPrompt(null);
      else onOutput(message);
    } else if (report && "stray" in report) {
      const error = explain(report.stray, sources);
      error.traceback.push("This error comes from code that no cell was awaiting.");
      onOutput(newMessage("error", error));
    } else if (report) {
      if (report.id === latest.id) latest.onEnd(report.end);
    } else if (text?.includes(latest.id) || (data && latest.id in data)) latest.onMark();
    else onOutput(message);
  }

  /** Answers only if a prompt is open, since Deno's kernel would keep the answer for the next one. */
  function answerPrompt(value: string | null): void {
    if (prompting) deno.answerPrompt(newMessage("input_reply", { value }));
    prompting = false;
  }

  /** Evaluates code in Deno's kernel. Given a cell's `request`, a `prompt()` appears under that cell. */
  async function evaluate(code: string, request = executeRequest("")): Promise<void> {
    const { content } = await deno.ask({ ...request, content: { ...request.content, code } });
    if (content.status !== "ok") throw new Error(`the kernel is broken (${content.evalue})`);
  }

  /** Runs compiled code, and then its fence. Goes no further once `overdue` rejects. */
  async function run(code: string, filename: string, request: Message, overdue: Promise<never>) {
    const until = <T>(step: Promise<T>) => Promise.race([step, overdue, deno.died]);
    const ended = Promise.withResolvers<CellEnd>();
    const fenced = Promise.withResolvers<void>();
    const id = crypto.randomUUID();
    let marks = 0;
    const onMark = () => {
      if (++marks === 2) fenced.resolve(); // One from the queue of text, and one from that of displays.
    };
    latest = { id, onEnd: ended.resolve, onMark };
    interrupted = false;
    await until(evaluate(`$kernel.prepare(${JSON.stringify({ id, code, filename })})`, request));
    if (interrupted) ended.resolve(INTERRUPTED);
    else deno.signal("start");
    const end = await until(ended.promise);
    await until(evaluate(`await $kernel.fence("${id}")`));
    await until(fenced.promise);
    return interrupted && !end.error ? INTERRUPTED : end;
  }

  /** Runs a cell to its end, which comes by force if it ignores an interrupt. */
  async function supervise(code: string, filename: string, request: Message): Promise<CellEnd> {
    using timers = new DisposableStack();
    const overdue = Promise.withResolvers<never>();
    const grace = code.includes("$kernel.import(") ? IMPORT_GRACE_MS : GRACE_MS;
    onInterrupt = () => void timers.use(deadline(grace, new Interrupted())).catch(overdue.reject);
    timers.defer(() => onInterrupt = () => {});
    try {
      return await run(code, filename, request, overdue.promise);
    } catch (error) {
      if (!(error instanceof Interrupted)) throw error;
      await deno.terminate();
      using late = deadline(RECOVERY_MS, new Error("the cell could not be stopped"));
      await run("$kernel.recover", "", executeRequest(""), late);
      return INTERRUPTED;
    }
  }

  async function execute(request: Message, send: Send): Promise<Message> {
    const { code, silent, store_history } = request.content;
    const source = `${code}`;
    const counts = !silent && store_history !== false;
    const execution_count = counts ? ++executionCount : executionCount;
    const filename = `cell[${counts ? execution_count : "*"}]`;
    const publish = (type: string, content: Message["content"]) => {
      if (!silent) send(newMessage(type, content, request.header));
    };
    sources.set(filename, source);
    if (!silent) onOutput = (message) => send({ ...message, parent: request.header });
    publish("execute_input", { code, execution_count });
    const { data, error } = await supervise(compileCell(source), filename, request);
    if (error) {
      const content = explain(error, sources);
      publish("error", content);
      return replyTo(request, { status: "error", execution_count, ...content });
    }
    if (data) publish("execute_result", { execution_count, data, metadata: {} });
    return replyTo(request, { status: "ok", execution_count, payload: [], user_expressions: {} });
  }

  await evaluate(INSTALL);
  const owned = stack.move();
  return {
    get executionCount() {
      return executionCount;
    },
    execute,
    ask: deno.ask,
    answerPrompt,
    interrupt() {
      interrupted = true;
      deno.signal("interrupt");
      answerPrompt(null); // A prompt blocks the thread, and nothing else would free it.
      onInterrupt();
    },
    [Symbol.asyncDispose]: () => owned.disposeAsync(),
  };
}
