/** Which files of a folder belong to its corpus. */
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../base/errors.ts";
import { attempt } from "../base/files.ts";
import { formatOfName, withoutGzip } from "./formats.ts";

/** Files about a corpus, and brat's settings. */
const ABOUT =
  /^(readme|licen[cs]e|copying|changelog|dataset_infos?\.json|thumbs\.db|desktop\.ini)\b|\.(conf|dtd|key)$/i;

export const isFolder = (path: string): boolean => {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
};

/** The other file of one of brat's pairs, if it is there. */
export function partnerOf(path: string, extension: "txt" | "ann"): string | undefined {
  const stem = withoutGzip(path).replace(/\.\w+$/, "");
  return [extension, extension.toUpperCase(), `${extension}.gz`].map((ending) =>
    `${stem}.${ending}`
  )
    .find((partner) => statSync(partner, { throwIfNoEntry: false }));
}

function* filesUnder(folder: string): Generator<string> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (/^(\.|__MACOSX$)/.test(entry.name)) continue;
    if (entry.isDirectory()) yield* filesUnder(path);
    else if (!ABOUT.test(entry.name) && !isFolder(path)) yield path;
  }
}

/**
 * In the order of their names, with `2` before `10`. One of brat's pairs is listed by its `.ann`.
 * Where some files have the extension of a format, the others are left out. So are texts with no
 * `.ann` among texts that have one, unless `texts` asks for them.
 */
export async function listCorpus(
  folder: string,
  texts: boolean,
): Promise<{ files: string[]; leftOut: string[] }> {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const all = (await attempt("read", folder, () => [...filesUnder(folder)])).sort(compare);
  const paired = new Set(
    all.filter((path) => formatOfName(path) === "brat").map((path) => partnerOf(path, "txt")),
  );
  const listed = all.filter((path) => !paired.has(path));
  const known = listed.filter((path) => {
    const format = formatOfName(path);
    if (format === "text" && !texts) return paired.size === 0 && !/\.md$/i.test(path);
    return format !== undefined;
  });
  const files = known.length > 0 ? known : listed, chosen = new Set(files);
  if (files.length === 0) throw new UserError(`Cannot read ${folder}: the folder holds no corpus`);
  return { files, leftOut: listed.filter((path) => !chosen.has(path)) };
}
