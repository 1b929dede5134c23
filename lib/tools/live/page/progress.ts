/** How far the reader has come, on the index's link to each lesson. */
import { fetchJson, LIVE_FOLDER } from "../protocol.ts";
import { parseWork } from "../work.ts";
import { element } from "./dom.ts";
import { lessonAt, WorkStore } from "./storage.ts";

export async function showProgress(cards: readonly HTMLAnchorElement[]): Promise<void> {
  const exercises = await fetchJson<Record<string, string[]>>(`${LIVE_FOLDER}/exercises.json`);
  for (const card of cards) {
    const lesson = lessonAt(card.href);
    const all = exercises[lesson] ?? [];
    if (!all.length) continue;
    const store = new WorkStore(lesson);
    const line = element("span", { class: "live-progress" });
    store.onChange = () => {
      const passed = parseWork(store.read())?.passed ?? [];
      const done = all.filter((name) => passed.includes(name)).length;
      line.replaceChildren(
        element("progress", { max: `${all.length}`, value: `${done}`, "aria-hidden": "true" }),
        `${done} of ${all.length} exercises passed`,
      );
    };
    store.onChange();
    card.append(line);
  }
}
