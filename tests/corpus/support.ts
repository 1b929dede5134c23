import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Passage, PassageReader } from "../../lib/corpus/passage.ts";
import type { Sentence } from "../../lib/corpus/sentence.ts";

/** What `reader` makes of `text`, given in pieces of `size` code points. */
export function readInPieces(reader: PassageReader, text: string, size = 2 ** 16): Passage[] {
  const characters = [...text], passages: Passage[] = [];
  for (let at = 0; at < characters.length; at += size) {
    passages.push(...reader.push(characters.slice(at, at + size).join("")));
  }
  return [...passages, ...reader.end()];
}

export type Files = Record<string, string | Uint8Array>;

/** Saves files in a new folder under `folder`, and returns the path of the first, or of `target`. */
export function save(folder: string, files: Files, target = Object.keys(files)[0]): string {
  const own = mkdtempSync(join(folder, "case-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(own, name)), { recursive: true });
    writeFileSync(join(own, name), content);
  }
  return join(own, target);
}

/** As in `[Ana Ruiz]PER waits | …`, with bars between sentences. */
export function shown(sentences: readonly Sentence[]): string {
  return sentences.map(({ tokens, spans }) => {
    const words = [...tokens];
    for (const { start, end, type } of spans) {
      words[start] = `[${words[start]}`;
      words[end - 1] += `]${type}`;
    }
    return words.join(" ");
  }).join(" | ");
}
