/** brat's standoff: a `.txt` file, and a `.ann` file with a line for each annotation. */
import { linesOf, quoted } from "../base/text.ts";
import { MAX_LINE_LENGTH } from "../corpus/limits.ts";
import { countCodePoints } from "../text/offsets.ts";
import { idsOf, partsBetween, textPassage } from "./character_spans.ts";
import type { MarkedDocument } from "./documents.ts";
import { type FileContext, type Reader, whole } from "./file.ts";
import { kindOfBratLine, Losses } from "./losses.ts";
import { MentionFinder } from "./mentions.ts";
import type { StatedSpan } from "./stated_spans.ts";

/** `T1<TAB>Type 0 4;9 12<TAB>text`. Editors turn the tabs into spaces. */
const TEXT_BOUND = /^(T\S*)\s+(\S+) +(\d+ \d+(?:; ?\d+ \d+)*)(?:\s(.*))?$/s;
/** Relations, events, attributes, modifiers, normalisations, notes and equivalences. */
const OTHER = /^([REAMN#]\S*|\*)\s/;

/**
 * brat does not record whether anybody has opened a document. So one that holds only a model's
 * suggestions has an entity of this type, which its annotator deletes.
 */
const UNCHECKED = "UNCHECKED-delete-when-done";

/** `file` is the `.ann` file. The reader takes the text as it was saved, since brat counts CRs. */
export function bratReader(file: FileContext, annotations: string): Reader {
  const spans: StatedSpan[] = [];
  const lines: string[] = [];
  let line = 0;
  for (const written of linesOf(annotations)) {
    line++;
    const content = written.trimStart();
    const [, id, type, offsets, said] = TEXT_BOUND.exec(content) ?? [];
    if (id) {
      const fragments = offsets.split(";").map((pair) => pair.trim().split(" "))
        .map(([start, end]) => ({ start: +start, end: +end }));
      spans.push({ fragments, type, text: said?.trim() || undefined, id, line });
    } else if (OTHER.test(content)) lines.push(content);
    else if (content) {
      const expected = 'a line such as "T1\\tgene 0 4\\tZab1"';
      file.refuse(`expected ${expected}, but found ${quoted(content)}`, line);
    }
  }
  file.choose("is read as brat, with the .txt file beside it");
  return whole(file, MAX_LINE_LENGTH, (text) => {
    const mark = spans.find(({ type }) => type === UNCHECKED);
    if (mark) {
      return file.count("documents left out, as still marked UNCHECKED", { line: mark.line });
    }
    const finder = new MentionFinder(file);
    const mentions = finder.find(text, spans);
    finder.end();
    const { id } = file.options;
    const carried = { format: "brat", mentionIds: idsOf(mentions), lines } as const;
    file.add({ ...textPassage(file, text, mentions), carried, id, fields: { id } });
  });
}

/** The ids that a line points to. A concept or an attribute's value may look like one, and is not. */
function targetsOf(line: string): string[] {
  const [, ...fields] = line.split("\t", 2).join(" ").trim().split(/\s+/);
  // `R1 Binds Arg1:T1 Arg2:T2` and `E1 Binding:T3 Theme:T1`
  if (/^[RE]/.test(line)) return fields.flatMap((field) => /:([^:]+)$/.exec(field)?.[1] ?? []);
  // `* Equiv T1 T2`, and otherwise `A1 Stage T1 N0` or `N1 Reference T1 ICD10:E11`
  return line[0] === "*" ? fields.slice(1) : fields.slice(1, 2);
}

const idOf = (line: string) => line.split(/\s/, 1)[0];

/** The lines that point only to what is still there, as brat rejects any other. */
function withoutDangling(lines: readonly string[], entityIds: readonly string[], losses: Losses) {
  const present = new Set([...entityIds, ...lines.map(idOf)]);
  const sound = new Set(lines.keys());
  const pointers = Map.groupBy(
    lines.flatMap((line, place) => targetsOf(line).map((target) => ({ target, place }))),
    ({ target }) => target,
  );
  // The list grows, since a line that goes takes with it those that point to it.
  const gone = [...pointers.keys()].filter((id) => !present.has(id));
  for (const id of gone) {
    for (const { place } of pointers.get(id) ?? []) {
      if (!sound.delete(place)) continue;
      losses.count(`${kindOfBratLine(lines[place])} left out with what they point to`);
      gone.push(idOf(lines[place]));
    }
  }
  return [...sound].map((place) => lines[place]);
}

/** brat loads no event whose type is not its trigger's, so a new name for one goes to both. */
function withTriggerType(line: string, typeById: ReadonlyMap<string, string>): string {
  return line.replace(
    /^(E\S*\s+)(\S+):(T\S*)/,
    (_, head, type, trigger) => `${head}${typeById.get(trigger) ?? type}:${trigger}`,
  );
}

/** The `.ann` file. Entities that came from one keep their ids, and so their relations and notes. */
export function formatAnnotations({ entities, carried }: MarkedDocument, losses: Losses): string {
  const { mentionIds, lines = [] } = carried?.format === "brat" ? carried : {};
  let last = [...mentionIds?.values() ?? [], ...lines.flatMap(targetsOf)]
    .reduce((most, id) => Math.max(most, parseInt(id.slice(1)) || 0), 0);
  const ids = entities.map(({ key }) => mentionIds?.get(key) ?? `T${++last}`);
  const types = entities.map(({ type }) => type.replace(/\s/g, "_"));
  const respelt = entities.filter(({ type }, e) => type !== types[e]).length;
  losses.count("entities whose type is written with _ for a space", respelt);
  const textBound = entities.map(({ start, end, text }, e) => {
    // A line of the file cannot hold a line break, so brat breaks the entity there.
    const pieces = partsBetween(text, /\s*[\n\r]\s*/g);
    const at = (index: number) =>
      index === text.length ? end : start + countCodePoints(text.slice(0, index));
    const offsets = pieces.map((piece) => `${at(piece.start)} ${at(piece.end)}`).join(";");
    const said = pieces.map((piece) => text.slice(piece.start, piece.end)).join(" ");
    return `${ids[e]}\t${types[e]} ${offsets}\t${said}`;
  });
  const typeById = new Map(ids.map((id, e) => [id, types[e]]));
  const others = withoutDangling(lines, ids, losses).map((line) => withTriggerType(line, typeById));
  return [...textBound, ...others].map((line) => `${line}\n`).join("");
}

/** The `.ann` file of a document whose entities are suggestions, with the mark at the text's end. */
export function formatUnchecked(document: MarkedDocument): string {
  const text = document.text.trimEnd();
  const last = text.split(/\s/).at(-1)!;
  const end = countCodePoints(text);
  const mark = { start: end - countCodePoints(last), end, type: UNCHECKED, text: last, key: "" };
  const entities = [...document.entities, mark];
  return formatAnnotations({ ...document, entities }, new Losses("brat files"));
}

/** The files that set brat up for a folder. `labels` has, by type, the name that brat stores. */
export function bratSettings(labels: ReadonlyMap<string, string>): [string, string][] {
  const lines = (...rows: string[]) => `${rows.join("\n")}\n`;
  const annotation = lines(
    "[entities]",
    ...labels.values(),
    UNCHECKED,
    "[relations]",
    `<OVERLAP>\tArg1:${UNCHECKED}, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>`,
    "[events]",
    "[attributes]",
  );
  const visual = lines(
    "[labels]",
    ...Array.from(labels, ([type, label]) => `${label} | ${type.replaceAll("|", "/")}`),
    `${UNCHECKED} | UNCHECKED: delete when done | UNCHECKED`,
    "[drawing]",
    `${UNCHECKED}\tbgColor:#ff9999`,
  );
  return [["annotation.conf", annotation], ["visual.conf", visual]];
}
