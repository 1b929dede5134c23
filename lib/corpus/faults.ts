/** Tag sequences that break their scheme, which leave an entity's extent in doubt. */
import type { SentenceRows } from "./rows.ts";
import { closes, continues, opens, type Scheme, tagsToSpans } from "./schemes.ts";
import { quoted } from "./text.ts";

export interface TagFault {
  /** A `cut` entity goes on after a sentence break; the others lack their first or last tag. */
  readonly kind: "cut" | "unopened" | "unclosed";
  /** The line of `tag`: for a cut, the last before the entity's first break. */
  readonly line: number;
  readonly tag: string;
}

/** In file order. IOB1 has none, as it lets an entity start with any tag. */
export function findFaults(sentences: readonly SentenceRows[], scheme: Scheme): TagFault[] {
  if (scheme === "iob1") return [];
  const isCutAfter = (s: number) =>
    s >= 0 && s + 1 < sentences.length &&
    continues(sentences[s].tags.at(-1)!, sentences[s + 1].tags[0]);
  const faults: TagFault[] = [];
  sentences.forEach(({ tags, lines }, s) => {
    const add = (kind: TagFault["kind"], t: number) =>
      faults.push({ kind, line: lines[t], tag: tags[t] });
    for (const { start, end } of tagsToSpans(tags)) {
      const resumed = start === 0 && isCutAfter(s - 1);
      if (!resumed && !opens(tags[start])) add("unopened", start);
      if (end === tags.length && isCutAfter(s)) {
        if (!resumed) add("cut", end - 1);
      } else if (scheme !== "iob2" && !closes(tags[end - 1])) add("unclosed", end - 1);
    }
  });
  return faults;
}

/** What is wrong at the first fault, how often that happens, and what to do. */
export function explainFaults(faults: readonly TagFault[], scheme: Scheme): string {
  const { kind, tag } = faults[0];
  const alike = faults.filter((fault) => fault.kind === kind).length;
  const count = alike === 1 ? "1 entity is" : `${alike} entities are`;
  if (kind === "cut") {
    return `the sentence break after ${quoted(tag)} cuts an entity (${count} cut); ` +
      "the blank lines are probably misplaced, a token or more late or early, so move them";
  }
  const [what, end] = kind === "unopened"
    ? ["continues no entity", "first"]
    : ["leaves its entity open", "last"];
  return `${quoted(tag)} ${what}, which ${scheme.toUpperCase()} forbids (${count} like this); ` +
    `correct the entity's ${end} tag`;
}
