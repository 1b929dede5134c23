/** Which files of a folder belong to its corpus. */
import { basename, join, resolve } from "node:path";
import { UserError } from "../base/errors.ts";
import { attempt } from "../base/files.ts";
import { host } from "../base/host.ts";
import { formatOfName, withoutGzip } from "./detect.ts";

/**
 * Files that describe a corpus and are no part of it, and brat's settings. They are skipped without
 * a warning.
 */
const DOCUMENTATION =
  /^((readme|licen[cs]e|copying|changelog)(\.(txt|md|rst|html|pdf))?|dataset_infos?\.json|thumbs\.db|desktop\.ini)$|\.(conf|dtd)$/i;
/** Such as `LICENSE-MIT` and `README.fr.txt`, unless the extension is that of annotations. */
const LIKELY_DOCUMENTATION = /^(readme|licen[cs]e|copying|changelog)\b/i;

export const isFolder = (path: string): boolean => !!host.stat(path)?.isFolder;

/** The other file of one of brat's pairs, if it is there. */
export function partnerOf(path: string): string | undefined {
  const stem = withoutGzip(path).replace(/\.\w+$/, "");
  const format = formatOfName(path);
  const extension = format === "brat" ? "txt" : "ann";
  if (format !== "brat" && format !== "text") return;
  return [extension, extension.toUpperCase(), `${extension}.gz`]
    .map((ending) => `${stem}.${ending}`)
    .find(host.exists);
}

function* filesUnder(folder: string): Generator<string> {
  for (const entry of host.entriesOf(folder)) {
    const path = join(folder, entry.name);
    if (/^(\.|__MACOSX$)/.test(entry.name)) continue;
    if (entry.isDirectory()) yield* filesUnder(path);
    else if (!DOCUMENTATION.test(entry.name)) yield path;
  }
}

/**
 * The files of a folder's corpus, in the order of their names, with `2` before `10`. One of brat's
 * pairs is listed by its `.ann`. Where some files have the extension of a format, the others are
 * left out. So are links to folders, and texts with no `.ann` among texts that have one, unless
 * `texts` asks for them.
 */
export async function listCorpus(folder: string, texts: boolean, labelFile = folder) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const all = (await attempt("read", folder, () => [...filesUnder(folder)])).sort(compare);
  const paired = new Set(all.filter((path) => formatOfName(path) === "brat").map(partnerOf));
  const listed = all.filter((path) => !paired.has(path) && resolve(path) !== resolve(labelFile));
  const isDocumentation = (path: string) => LIKELY_DOCUMENTATION.test(basename(path));
  const known = listed.filter((path) => {
    const format = formatOfName(path);
    if (format !== "text" || texts) return format !== undefined;
    return paired.size === 0 && !/\.md$/i.test(path) && !isDocumentation(path);
  });
  const files = (known.length > 0 ? known : listed.filter((path) => !isDocumentation(path)))
    .filter((path) => !isFolder(path));
  if (files.length === 0) throw new UserError(`Cannot read ${folder}: the folder holds no corpus`);
  const chosen = new Set(files);
  return { files, leftOut: listed.filter((path) => !chosen.has(path)) };
}
