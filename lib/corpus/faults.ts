/** Tag sequences that break their scheme, which leave an entity's extent in doubt. */
import type { SentenceRows } from "./passage.ts";
import {
  closes,
  continues,
  opens,
  outsideIfUnannotated,
  type Scheme,
  tagsToSpans,
} from "./schemes.ts";
import { lineError, quoted } from "./text.ts";

export interface TagFault {
  /** A `cut` entity goes on after a sentence break; the others lack their first or last tag. */
  readonly kind: "cut" | "unopened" | "unclosed";
  /** The line of `tag`: for a cut, the last before the entity's first break. */
  readonly line: number;
  readonly tag: string;
}

/** Takes a file's sentences in order, and holds only the last. */
export class FaultFinder {
  readonly #faults: TagFault[] = [];
  #held?: SentenceRows;
  /** Whether the held sentence starts in the middle of an entity. */
  #resumes = false;

  constructor(readonly scheme: Scheme) {}

  add(next?: SentenceRows): void {
    const held = this.#held;
    this.#held = next;
    // IOB1 has no faults, as it lets an entity start with any tag.
    if (!held || this.scheme === "iob1") return;
    const { lines } = held, tags = held.tags.map(outsideIfUnannotated);
    const cut = next !== undefined && continues(tags.at(-1)!, next.tags[0]);
    const note = (kind: TagFault["kind"], t: number) =>
      this.#faults.push({ kind, line: lines[t], tag: tags[t] });
    for (const { start, end } of tagsToSpans(tags)) {
      const resumed = start === 0 && this.#resumes;
      if (!resumed && !opens(tags[start])) note("unopened", start);
      if (end === tags.length && cut) {
        if (!resumed) note("cut", end - 1);
      } else if (this.scheme !== "iob2" && !closes(tags[end - 1])) note("unclosed", end - 1);
    }
    this.#resumes = cut;
  }

  /** Every fault, in file order. */
  end(): TagFault[] {
    this.add();
    return this.#faults;
  }
}

export function findFaults(sentences: readonly SentenceRows[], scheme: Scheme): TagFault[] {
  const finder = new FaultFinder(scheme);
  for (const sentence of sentences) finder.add(sentence);
  return finder.end();
}

/** What is wrong at the first fault, how often that happens, and what to do. */
function explainFaults(faults: readonly TagFault[], scheme: Scheme): string {
  const { kind, tag } = faults[0];
  const alike = faults.filter((fault) => fault.kind === kind).length;
  const count = alike === 1 ? "1 entity is" : `${alike} entities are`;
  if (kind === "cut") {
    return `the sentence break after ${quoted(tag)} cuts an entity (${count} cut); ` +
      "the blank lines are probably misplaced, a token or more late or early, so move them, " +
      "or read each part as an entity with --repair";
  }
  const [what, end] = kind === "unopened"
    ? ["continues no entity", "first"]
    : ["leaves its entity open", "last"];
  return `${quoted(tag)} ${what}, which ${scheme.toUpperCase()} forbids (${count} like this); ` +
    `correct the entity's ${end} tag, or read it as conlleval does with --repair`;
}

/** Gold annotation must have no faults. */
export function refuseFaults(source: string, faults: readonly TagFault[], scheme: Scheme): void {
  if (faults.length > 0) throw lineError(source, faults[0].line, explainFaults(faults, scheme));
}
