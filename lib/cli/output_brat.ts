/** brat's two files for each document: in a folder of their own, or as one named pair. */
import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { cannotWrite, checkDestination, type FileKind, saveFile } from "../base/destination.ts";
import { UserError } from "../base/errors.ts";
import { attempt, readBytes } from "../base/files.ts";
import { checkFolder, writeFolder } from "../base/folders.ts";
import type { MarkedDocument } from "../formats/documents.ts";
import { formatAnnotations } from "../formats/brat.ts";
import type { Losses } from "../formats/losses.ts";
import { isStandardOutput } from "./output.ts";

/** People annotate in brat's files themselves, so none that holds anything is ever replaced. */
const BLANK: FileKind = { name: "empty", matches: () => false };

const isOnePair = (out: string) => /\.ann$/i.test(out);

export async function checkBrat(out: string, inputs: readonly string[]): Promise<void> {
  if (isStandardOutput(out)) {
    throw new UserError(
      "Cannot write brat without --out FOLDER: it has two files for each document",
    );
  }
  if (!isOnePair(out)) return await checkFolder(out);
  // brat needs an empty .ann beside a text that nobody has annotated, and that one may be filled.
  await checkDestination(out, BLANK, existsSync(out) && statSync(out).size > 0 ? inputs : []);
}

/** A path that is safe on any system, and stays inside the output's folder. */
function safePath(id: string): string {
  const parts = id.split("/").filter(Boolean).map((part) =>
    part.slice(0, 80).replace(/[\\:*?"<>|\p{Cc}\p{Cs}]|^\./gu, "_")
      .replace(/^(con|prn|aux|nul|com\d|lpt\d|__MACOSX)(?=\.|$)/i, "$1_") // Reserved names.
  );
  // A folder must not take the name of a document's file, and Windows trims its end.
  const folders = parts.slice(0, -1).map((part) => part.replace(/(\.txt|\.ann|[. ])$/i, "$1_"));
  return [...folders, parts.at(-1) ?? "_"].join("/");
}

/** A different path for each id, even where names ignore case. A repeat gets `~2`, `~3` and so on. */
export function pathsOf(ids: readonly string[]): string[] {
  const folded = (path: string) => path.normalize().toLowerCase();
  const paths = ids.map(safePath);
  const taken = new Set(paths.map(folded));
  const lastNumbers = new Map<string, number>();
  return paths.map((path) => {
    let number = (lastNumbers.get(folded(path)) ?? 0) + 1;
    while (number > 1 && taken.has(folded(`${path}~${number}`))) number++;
    lastNumbers.set(folded(path), number);
    return number === 1 ? path : `${path}~${number}`;
  });
}

/** The text may be there already, as it is when that text is the input. */
async function writePair(document: MarkedDocument, out: string, losses: Losses): Promise<void> {
  const text = `${out.slice(0, -".ann".length)}.txt`;
  const bytes = new TextEncoder().encode(document.text);
  const present = existsSync(text) ? await readBytes(text) : undefined;
  const isThere = present?.length === bytes.length && present.every((byte, i) => byte === bytes[i]);
  if (!isThere) await saveFile(text, BLANK, bytes);
  await saveFile(out, BLANK, formatAnnotations(document, losses));
}

export async function writeBrat(documents: readonly MarkedDocument[], out: string, losses: Losses) {
  if (isOnePair(out)) {
    if (documents.length === 1) return await writePair(documents[0], out, losses);
    throw cannotWrite(out, `there are ${documents.length} documents; name a folder`);
  }
  const paths = pathsOf(documents.map(({ id }) => id));
  await writeFolder(out, {}, async (draft) => {
    for (const [d, document] of documents.entries()) {
      if (paths[d] !== document.id) losses.count("document ids changed to make names of files");
      const stem = join(draft, paths[d]);
      const annotations = formatAnnotations(document, losses);
      await attempt("write", out, () => {
        Deno.mkdirSync(dirname(stem), { recursive: true });
        Deno.writeTextFileSync(`${stem}.txt`, document.text, { createNew: true });
        Deno.writeTextFileSync(`${stem}.ann`, annotations, { createNew: true });
      });
      // A signal is handled only here, where no write is under way that could outlast its clean-up.
      await setImmediate();
    }
  });
}
