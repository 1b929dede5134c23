/** What cells print and show, as the messages of a Jupyter kernel. */
import { format, inspect } from "node:util";
import type { Host } from "../../../base/host.ts";
import type { Ending } from "../protocol.ts";
import { tell } from "./port.ts";

/** `DISPLAY`, whose own module imports the host. */
const DISPLAY = Symbol.for("Jupyter.display");

/** A cell's limits. Past them a loop that prints would leave the page too busy to stop it. */
const MOST = { prints: 10_000, characters: 1_000_000, displays: 300 };

let left = { ...MOST }, cut = false, verdict: Ending["verdict"];

/** Starts the count afresh, and gives the last verdict that was shown since the last call. */
export function nextCell(): Ending["verdict"] {
  const last = verdict;
  [left, cut, verdict] = [{ ...MOST }, false, undefined];
  return last;
}

export function publish(kind: string, content: Record<string, unknown>): void {
  tell({ type: "output", kind, content });
}

function allowed(what: keyof typeof MOST, amount = 1): boolean {
  if ((left[what] -= amount) >= 0) return true;
  const text = `Output past ${MOST[what].toLocaleString("en")} ${what} is left out.\n`;
  if (!cut) publish("stream", { name: "stderr", text });
  cut = true;
  return false;
}

/** A value by media type. */
export async function bundleOf(value: unknown): Promise<unknown> {
  const shown = value as { [DISPLAY]?(): unknown; status?: Ending["verdict"] } | null | undefined;
  if (typeof shown?.[DISPLAY] !== "function") return { "text/plain": inspect(value) };
  verdict = (["passed", "failed", "not attempted"] as const).find((one) => one === shown.status) ??
    verdict;
  // As it would reach Jupyter, and with nothing that a message cannot carry.
  return JSON.parse(JSON.stringify(await shown[DISPLAY]()));
}

export const display: Host["display"] = async (value, { raw, display_id, update } = {}) => {
  if (!update && !allowed("displays")) return;
  const data = raw ? value : await bundleOf(value);
  publish(update ? "update_display_data" : "display_data", { data, transient: { display_id } });
};

/** Sends what `console` prints to the page. */
export function captureConsole(): void {
  const printer = (name: string) => (...values: unknown[]) => {
    if (!allowed("prints")) return;
    const text = `${format(...values)}\n`, room = left.characters;
    if (room > 0) publish("stream", { name, text: text.slice(0, room) });
    allowed("characters", text.length);
  };
  const [log, error] = [printer("stdout"), printer("stderr")];
  Object.assign(console, { log, info: log, debug: log, dir: log, table: log, warn: error, error });
}
