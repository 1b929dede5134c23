/** How a command that runs jobs ends when it is told to. */
import { constants } from "node:os";
import process from "node:process";

/** Set by the `reproduce` task. */
const UNDER_TASK = "PARTIAL_NER_TASK";

/**
 * On Ctrl-C or SIGTERM: aborts the signal, says one line, and exits as a shell would expect.
 * SIGHUP is left alone, since listening for it would undo `nohup`.
 */
export function stopOnSignals(advice: string): AbortSignal {
  const controller = new AbortController();
  function stop(cause: string, status: number): void {
    controller.abort();
    console.error(`Stopped ${cause}. ${advice}`);
    Deno.exit(status);
  }
  for (const name of ["SIGINT", "SIGTERM"] as const) {
    process.on(name, () => stop(`by ${name}`, 128 + constants.signals[name]));
  }
  // `deno task` passes signals on, but SIGKILL only leaves us with another parent.
  if (Deno.env.has(UNDER_TASK)) {
    Deno.env.delete(UNDER_TASK);
    const parent = Deno.ppid, check = () => Deno.ppid === parent || stop("with its task", 1);
    Deno.unrefTimer(setInterval(check, 250));
  }
  return controller.signal;
}
