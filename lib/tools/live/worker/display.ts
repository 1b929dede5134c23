/** What cells print and show, as the messages of a Jupyter kernel. */
import { format, inspect } from "node:util";
import type { Host } from "../../../base/host.ts";
import { tellPage } from "../protocol.ts";

/** A copy of the lessons' `DISPLAY`. Importing it would make a circle, through the host. */
const DISPLAY = Symbol.for("Jupyter.display");

/** A cell's limits. Past them a loop that prints would leave the page too busy to stop it. */
const MOST = { prints: 10_000, characters: 1_000_000, displays: 300 };

let left = { ...MOST };
let cut = false;
/** The plain text of each value that the cell has shown. */
const shown = new Set<unknown>();

/** Starts the counts afresh. */
export function nextCell(): void {
  left = { ...MOST };
  cut = false;
  shown.clear();
}

export const wasShown = (text: string): boolean => shown.has(text);

export function publish(kind: string, content: Record<string, unknown>): void {
  shown.add(Reflect.get(Object(content.data), "text/plain"));
  tellPage("output", kind, content);
}

function allowed(what: keyof typeof MOST, amount = 1): boolean {
  left[what] -= amount;
  if (left[what] >= 0) return true;
  const text = `Output past ${MOST[what].toLocaleString("en")} ${what} is left out.\n`;
  if (!cut) publish("stream", { name: "stderr", text });
  cut = true;
  return false;
}

/** A value by media type. */
export async function bundleOf(value: unknown): Promise<unknown> {
  const rich = value as { [DISPLAY]?(): unknown } | null | undefined;
  if (typeof rich?.[DISPLAY] !== "function") return { "text/plain": inspect(value) };
  // As it would reach Jupyter, and with nothing that a message cannot carry.
  return JSON.parse(JSON.stringify(await rich[DISPLAY]()));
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
    const text = `${format(...values)}\n`;
    const room = left.characters;
    if (room > 0) publish("stream", { name, text: text.slice(0, room) });
    allowed("characters", text.length);
  };
  const log = printer("stdout");
  const error = printer("stderr");
  Object.assign(console, { log, info: log, debug: log, dir: log, table: log, warn: error, error });
}
