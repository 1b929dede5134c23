/** The names of numbered tags, from a file that lists them. */
import { UserError } from "../base/errors.ts";
import { readBytes } from "../base/files.ts";
import { decodeText } from "../base/text.ts";

/** A list, or a map between numbers and names, wherever Hugging Face's files keep one. */
function namesIn(value: unknown): string[] | undefined {
  if (typeof value !== "object" || value === null) return;
  const entries = Object.entries(value);
  const names: string[] = [];
  for (const entry of entries) {
    const [number, name] = typeof entry[1] === "number" ? entry.toReversed() : entry;
    if (/^\d{1,4}$/.test(number) && typeof name === "string") names[+number] = name;
  }
  if (entries.length > 0 && Object.keys(names).length === entries.length) return names;
  // A data set describes each of its features, and those for parts of speech and chunks come first.
  const likely = entries.filter(([key]) => /^(id2label|label2id|names)$|ner/.test(key));
  return [...likely, ...entries].values().map(([, inner]) => namesIn(inner)).find((found) =>
    found?.includes("O")
  );
}

/** JSON, or names with line breaks or commas between them. */
export async function readLabelNames(path: string): Promise<string[]> {
  const text = decodeText(await readBytes(path), path).trim();
  let names: string[] | undefined = text.split(/\s*[\r\n,]\s*/);
  if (/^[[{]/.test(text)) {
    try {
      names = namesIn(JSON.parse(text));
    } catch {
      names = undefined;
    }
  }
  if (text && names) return names;
  throw new UserError(
    `Cannot read ${path}: expected the names of tags, a line each or as a JSON list`,
  );
}
