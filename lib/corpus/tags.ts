/** Whether a tag is spelt soundly, whatever file it comes from. */
import { MAX_TYPES } from "./limits.ts";
import { lineError, quoted } from "./text.ts";

export const isTag = (cell: string): boolean =>
  /^(O|[BIESLU]-[^\s\p{C}](\P{C}*[^\s\p{C}])?)$/u.test(cell);
export const NEARLY_TAG: RegExp = /^(O|[BIESLUM][-_:.‐-―].+)$/i;

/** The likely meaning of a misspelt tag. */
function respelt(tag: string): string | undefined {
  const guess = tag.replace(/\p{C}/gu, "").trim().replace(/^"(.*)"$/, "$1")
    .replace(/^[o0]$/, "O")
    .replace(/^(.+)[-_]([BIESLU])$/, (all, type, p) => NEARLY_TAG.test(all) ? all : `${p}-${type}`)
    .replace(/^([BIESLUM])[-_:.‐-―]\s*/i, (_, p) => `${p.toUpperCase().replace("M", "I")}-`);
  return isTag(guess) ? guess : undefined;
}

/** Whether a cell is a tag, or is meant as one. */
export function suggestsTag(cell: string): boolean {
  return /^[BIESLU]-?$/.test(cell) || NEARLY_TAG.test(cell) || respelt(cell) !== undefined;
}

function tagFault(tag: string): string {
  if (/^[BIESLU]-?$/.test(tag)) {
    return `the tag ${quoted(tag)} names no entity type; write it like "${tag[0]}-gene"`;
  }
  const guess = respelt(tag);
  return `unknown tag ${quoted(tag)}; ` +
    (guess ? `did you mean ${quoted(guess)}?` : 'expected "O" or a tag like "B-gene"');
}

/** Checks each distinct tag of a file once, and returns one shared copy of it. */
export function tagChecker(source: string): (tag: string, line: number) => string {
  const tags = new Map<string, string>(), types = new Set<string>();
  return (tag, line) => {
    const known = tags.get(tag);
    if (known) return known;
    if (!isTag(tag)) throw lineError(source, line, tagFault(tag));
    if (tag !== "O" && types.add(tag.slice(2)).size > MAX_TYPES) {
      const cause = `${quoted(tag)} brings the file to over ${MAX_TYPES} entity types`;
      throw lineError(source, line, cause);
    }
    tags.set(tag, tag);
    return tag;
  };
}
