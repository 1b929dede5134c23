/** brat's standoff: a `.txt` file, and a `.ann` file with a line for each annotation. */
import { partsBetween, textPassage } from "../character_spans.ts";
import type { MarkedDocument } from "../documents.ts";
import { MentionFinder, type StatedSpan } from "../mentions.ts";
import { countCodePoints } from "../offsets.ts";
import type { ReaderOptions } from "../options.ts";
import { extentKey, type Passage } from "../passage.ts";
import { lineError, linesOf, quoted } from "../text.ts";

/** `T1<TAB>Type 0 4;9 12<TAB>text`. Editors turn the tabs into spaces. */
const TEXT_BOUND = /^(T\S*)\s+(\S+) +(\d+ \d+(?:; ?\d+ \d+)*)(?:\s(.*))?$/s;
/** Relations, events, attributes, modifiers, normalisations, notes and equivalences. */
const OTHER = /^([REAMN#]\S*|\*)\s/;

/** `source` names the `.ann` file. `text` is as it was saved, since brat counts each CR. */
export function readBrat(
  text: string,
  annotations: string,
  source: string,
  options: ReaderOptions,
): Passage {
  const spans: StatedSpan[] = [], lines: string[] = [];
  let line = 0;
  for (const written of linesOf(annotations)) {
    line++;
    const content = written.trimStart(),
      [, id, type, offsets, said] = TEXT_BOUND.exec(content) ?? [];
    if (id) {
      const fragments = offsets.split(";").map((pair) => pair.trim().split(" "))
        .map(([start, end]) => ({ start: +start, end: +end }));
      spans.push({ fragments, type, text: said?.trim() || undefined, id, line });
    } else if (OTHER.test(content)) lines.push(content);
    else if (content) {
      throw lineError(
        source,
        line,
        `expected a line such as "T1\\tgene 0 4\\tZab1", but found ${quoted(content)}`,
      );
    }
  }
  options.notes?.choose(source, "is read as brat, with the .txt file beside it");
  const finder = new MentionFinder(source, options), mentions = finder.find(text, spans);
  finder.end();
  const mentionIds = new Map(mentions.map((mention) => [extentKey(mention), mention.id!]));
  return {
    ...textPassage(text, mentions, { source, line: 1 }),
    carried: { format: "brat", mentionIds, lines },
  };
}

const idsIn = (line: string) => line.split("\t")[1]?.match(/(?<=[ :])[TREAMN]\d\S*/g) ?? [];

/** The lines that refer only to what is still there, as brat rejects any other. */
function withoutDangling(
  lines: readonly string[],
  entityIds: readonly string[],
): readonly string[] {
  const present = new Set([...entityIds, ...lines.map((line) => line.split(/\s/)[0])]);
  const sound = lines.filter((line) => idsIn(line).every((id) => present.has(id)));
  return sound.length === lines.length ? lines : withoutDangling(sound, entityIds);
}

/** The `.ann` file. Entities that came from one keep their ids, and so their relations and notes. */
export function formatAnnotations({ entities, carried }: MarkedDocument): string {
  const { mentionIds, lines = [] } = carried?.format === "brat" ? carried : {};
  let last = [...mentionIds?.values() ?? [], ...lines.flatMap(idsIn)]
    .reduce((most, id) => Math.max(most, parseInt(id.slice(1)) || 0), 0);
  const ids = entities.map(({ key }) => mentionIds?.get(key) ?? `T${++last}`);
  const textBound = entities.map(({ start, end, type, text }, e) => {
    // A line of the file cannot hold a line break, so brat breaks the entity there.
    const pieces = partsBetween(text, /\s*[\n\r]\s*/g);
    const at = (index: number) =>
      index === text.length ? end : start + countCodePoints(text.slice(0, index));
    const offsets = pieces.map((piece) => `${at(piece.start)} ${at(piece.end)}`).join(";");
    const said = pieces.map((piece) => text.slice(piece.start, piece.end)).join(" ");
    return `${ids[e]}\t${type.replace(/\s/g, "_")} ${offsets}\t${said}`;
  });
  return [...textBound, ...withoutDangling(lines, ids)].map((line) => `${line}\n`).join("");
}
