/** How far the reader has come, on the index's link to each lesson. */
import { LIVE_FOLDER, siteUrl } from "../protocol.ts";
import { element, fetchJson } from "./dom.ts";
import { lessonAt, loadWork } from "./storage.ts";

export async function showProgress(cards: readonly HTMLAnchorElement[]): Promise<void> {
  const exercises = await fetchJson<Record<string, string[]>>(
    siteUrl(`${LIVE_FOLDER}/exercises.json`),
  );
  const show = () => {
    for (const card of cards) {
      const lesson = lessonAt(card.href),
        all = exercises[lesson] ?? [],
        { passed } = loadWork(lesson);
      if (!all.length) continue;
      const done = all.filter((name) => passed.includes(name)).length;
      const bar = element("progress", {
        max: `${all.length}`,
        value: `${done}`,
        "aria-hidden": "true",
      });
      card.querySelector(".live-progress")?.remove();
      card.append(
        element(
          "span",
          { class: "live-progress" },
          bar,
          `${done} of ${all.length} exercises passed`,
        ),
      );
    }
  };
  show();
  // Going back may restore the index as it was left, and a lesson may be open in another tab.
  for (const event of ["pageshow", "storage"]) addEventListener(event, show);
}
