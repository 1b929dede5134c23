import type { Passage, PassageReader } from "../../lib/corpus/passage.ts";

/** What `reader` makes of `text`, given in pieces of `size` code points. */
export function readInPieces(reader: PassageReader, text: string, size = 2 ** 16): Passage[] {
  const characters = [...text], passages: Passage[] = [];
  for (let at = 0; at < characters.length; at += size) {
    passages.push(...reader.push(characters.slice(at, at + size).join("")));
  }
  return [...passages, ...reader.end()];
}
