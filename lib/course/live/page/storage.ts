/** A reader's work on each lesson, in the browser's local storage. */
import { siteUrl } from "../protocol.ts";
import { noWork, Work } from "../work.ts";

/** Two courses on one host, as forks on GitHub Pages are, keep their work apart. */
export const STORAGE_NAME = `partial-ner:${new URL(siteUrl("")).pathname}`;

/** A page's path from the site's root, less its ending, such as `notebooks/02-the-crf`. */
export function lessonAt(url: string): string {
  return decodeURIComponent(new URL(url).pathname.slice(new URL(siteUrl("")).pathname.length))
    .replace(/\.html$/, "");
}

export const keyOf = (lesson: string): string => STORAGE_NAME + lesson;

/** None if storage is refused, or holds something else. */
export function loadWork(lesson: string): Work {
  try {
    return Work.parse(JSON.parse(localStorage.getItem(keyOf(lesson))!));
  } catch {
    return noWork();
  }
}

function stores(key: string, value: string | undefined): boolean {
  try {
    if (value === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, value);
    return true;
  } catch {
    return false;
  }
}

/** False if storage is refused or full. */
export const saveWork = (lesson: string, work: Work): boolean =>
  stores(keyOf(lesson), JSON.stringify(work));

export const canSave = (): boolean => stores(STORAGE_NAME, "") && stores(STORAGE_NAME, undefined);
