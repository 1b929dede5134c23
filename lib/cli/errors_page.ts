/** The page that `evaluate --errors` writes: one file, with no script, that asks for nothing else. */
import type { Span } from "../corpus/sentence.ts";
import type { FileText } from "../scoring/align.ts";
import {
  confusion,
  findMistakes,
  groupMistakes,
  type Kind,
  KINDS,
  type Mistake,
} from "../scoring/mistakes.ts";
import type { Score } from "../scoring/f1.ts";
import { describeMode, describeUncertainty, type Report, tablesOf } from "../scoring/report.ts";
import { NEGATIVE, POSITIVE, seriesColours, translucent } from "../lessons/output/colours.ts";
import { Markup, markup } from "../lessons/output/markup.ts";
import { replaceSpans } from "../lessons/output/sentences.ts";

/** Of each kind: how many different errors are in view, and how many a click away. */
const SHOWN = 10;
const LISTED = 300;
/** How many of an error's occurrences are quoted, and how many characters on each side. */
const EXAMPLES = 3;
const CONTEXT = 70;

const SECTIONS: Record<Kind, [title: string, meaning: string]> = {
  "miss": ["Misses", "A gold entity that no prediction touches."],
  "false alarm": ["False alarms", "A prediction that touches no gold entity."],
  "wrong type": ["Wrong types", "The right words, with another type."],
  "wrong boundary": ["Wrong boundaries", "The right type, on too many or too few words."],
  "wrong boundary and type": ["Wrong boundaries and types", "An overlap, with another type."],
};

const STYLE = `
:root { color-scheme: light dark; --rule: #8885; --quiet: color-mix(in srgb, CanvasText 65%, Canvas) }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 62em; margin: 1.5em auto; padding: 0 1em; overflow-wrap: anywhere }
h1 { font-size: 1.5em; line-height: 1.25 }
h2 { font-size: 1.2em; margin: 1.8em 0 0.3em }
p { margin: 0.4em 0 }
.scrolls { overflow-x: auto; margin: 0.8em 0 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap }
th, td { padding: 0.25em 0.6em; text-align: right; border-bottom: 1px solid var(--rule) }
thead th { white-space: normal; overflow-wrap: normal; vertical-align: bottom }
tr > :first-child { text-align: left; position: sticky; left: 0; padding-left: 0; background: Canvas }
tbody th { font-weight: normal; white-space: normal; min-width: 7em }
summary { cursor: pointer; padding: 0.3em 0 }
.error { border-top: 1px solid var(--rule); padding: 0.3em 0 }
.pair { display: grid; grid-template-columns: 1fr 1fr; gap: 0.3em 1.5em; margin: 0.3em 0 }
.pair p { margin: 0; line-height: 1.8; unicode-bidi: plaintext }
.pair b, .quiet, .error summary { font-size: 0.8em; font-weight: normal; color: var(--quiet) }
.pair b { display: block; line-height: 1.4 }
mark, u { color: inherit; padding: 1px 2px; border-bottom: 2px solid; text-decoration: none }
u { border-bottom: 2px dotted var(--quiet) }
mark small { font-size: 0.7em; font-weight: bold; unicode-bidi: isolate }
@media (max-width: 40em) { .pair { grid-template-columns: 1fr } table { font-size: 0.85em } }
`;

function table(
  [header, ...rows]: (string | Markup)[][],
  style = (_row: number, _column: number) => "",
): Markup {
  const cell = (text: string | Markup, r: number, c: number) =>
    c === 0
      ? markup`<th scope="row">${text}</th>`
      : markup`<td style="${style(r, c - 1)}">${text}</td>`;
  const head = header.map((text) => markup`<th scope="col">${text}</th>`);
  const body = rows.map((row, r) => markup`<tr>${row.map((text, c) => cell(text, r, c))}</tr>\n`);
  return markup`<div class="scrolls" tabindex="0"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

const ofKind = (mistakes: readonly Mistake[], wanted: Kind) =>
  mistakes.filter(({ kind }) => kind === wanted);

function kindsTable([own, other]: readonly Mistake[][]): Markup {
  const header = ["Kind", "Errors", "Gold entities", "Predicted entities"];
  const rows = KINDS.map((kind, k) => {
    const mistakes = ofKind(own, kind);
    const sides = [
      mistakes.flatMap(({ gold }) => gold),
      mistakes.flatMap(({ predicted }) => predicted),
    ];
    const lists = [mistakes, ...sides, ...other ? [ofKind(other, kind)] : []];
    const link = markup`<a href="#kind-${k}">${SECTIONS[kind][0]}</a>`;
    return [link, ...lists.map(({ length }) => `${length}`)];
  });
  return table([other ? [...header, "Other's errors"] : header, ...rows]);
}

function confusionTable(scores: Record<string, Score>, mistakes: readonly Mistake[]): Markup {
  const types = Object.keys(scores);
  const counts = confusion(scores, mistakes);
  const isRight = (r: number, c: number) => r === c && r < types.length;
  const worst = Math.max(1, ...counts.flatMap((row, r) => row.filter((_, c) => !isRight(r, c))));
  const cell = (r: number, c: number) =>
    Math.min(r, c) < types.length ? `${counts[r][c] || "·"}` : "";
  const colour = (r: number, c: number) =>
    isRight(r, c)
      ? translucent(NEGATIVE, 0.2)
      : translucent(POSITIVE, +(0.5 * counts[r][c] / worst).toFixed(2));
  const header = ["Gold ↓ Predicted →", ...types, "Wrong boundary", "Missed"];
  const rows = [...types, "Wrong boundary", "False alarm"]
    .map((name, r) => [name, ...counts.map((_, c) => cell(r, c))]);
  return table([header, ...rows], (r, c) => `background:${colour(r, c)}`);
}

/** What the errors are drawn from. */
interface Canvas extends FileText {
  colours: ReadonlyMap<string, string>;
}

/** The mistake's own stretch of text with one side's entities, or underlined if that has none. */
function marked(
  { text, colours }: Canvas,
  { start, end }: Mistake,
  spans: readonly Span[],
): Markup {
  if (spans.length === 0) return markup`<u>${text.slice(start, end)}</u>`;
  const shifted = spans.map((span) => ({
    ...span,
    start: span.start - start,
    end: span.end - start,
  }));
  const pieces = replaceSpans(text.slice(start, end), shifted, (words, { type }) => {
    const colour = colours.get(type)!;
    const style = `background:${translucent(colour, 0.25)};border-color:${colour}`;
    return markup`<mark style="${style}">${words} <small>${type}</small></mark>`;
  });
  return markup`${pieces}`;
}

/** Gold beside predicted, in as much of the sentence as fits, cut between words. */
function occurrence(canvas: Canvas, mistake: Mistake): Markup {
  const { text, sentences } = canvas;
  const { start, end } = mistake;
  const sentence = sentences[mistake.sentence];
  const before = start - sentence.start > CONTEXT
    ? `…${text.slice(start - CONTEXT, start).replace(/^\S* /, "")}`
    : text.slice(sentence.start, start);
  const after = sentence.end - end > CONTEXT
    ? `${text.slice(end, end + CONTEXT).replace(/ \S*$/, "")}…`
    : text.slice(end, sentence.end);
  function side(title: string, spans: readonly Span[]): Markup {
    const words = [before.toWellFormed(), marked(canvas, mistake, spans), after.toWellFormed()];
    return markup`<div><b>${title}</b><p>${words}</p></div>`;
  }
  const place = `Gold${sentence.source ? ` in ${sentence.source}` : ""}, line ${sentence.line}`;
  const sides = [side(place, mistake.gold), side("Predicted", mistake.predicted)];
  return markup`<div class="pair">${sides}</div>`;
}

function repeatedMistake(canvas: Canvas, mistakes: readonly Mistake[]): Markup {
  const [first, ...more] = mistakes.slice(0, EXAMPLES).map((mistake) =>
    occurrence(canvas, mistake)
  );
  const words = canvas.text.slice(mistakes[0].start, mistakes[0].end);
  const others = more.length === 0
    ? ""
    : markup`<details><summary>${more.length} more</summary>${more}</details>`;
  return markup`<div class="error"><strong><bdi>${words}</bdi></strong> × ${mistakes.length}${first}${others}</div>\n`;
}

function kindSection(canvas: Canvas, kind: Kind, all: readonly Mistake[]): Markup {
  const [title, meaning] = SECTIONS[kind];
  const mistakes = ofKind(all, kind);
  const groups = groupMistakes(mistakes, canvas.text);
  const listed = groups.slice(0, LISTED).map((group) => repeatedMistake(canvas, group));
  const rarer = groups.length > LISTED
    ? ` (${groups.length - LISTED} rarer ones are left out)`
    : "";
  const rest = listed.length <= SHOWN
    ? ""
    : markup`<details><summary>The next ${listed.length - SHOWN}${rarer}</summary>${
      listed.slice(SHOWN)
    }</details>`;
  const order = groups.length > 1
    ? ` There are ${groups.length} different ones, the most frequent first.`
    : "";
  return markup`<h2 id="kind-${KINDS.indexOf(kind)}">${title}: ${mistakes.length}</h2>
<p>${meaning}${order}</p>${listed.slice(0, SHOWN)}${rest}\n`;
}

export function errorsPage(report: Report): string {
  const { findings, goldName, systems } = report;
  const [{ name, types, entities, warnings }] = systems;
  const names = Object.keys(types);
  const colours = new Map(seriesColours(names).map((colour, t) => [names[t], colour]));
  const bySystem = systems.map(({ entities }) => findMistakes(entities));
  const [mistakes] = bySystem;
  const { types: scores, novelty, calibration } = tablesOf(findings);
  const lines = [
    ...describeUncertainty(report),
    ...warnings.map((warning) => `Warning: ${warning}.`),
  ];
  return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Errors in ${name}</title><style>${new Markup(STYLE)}</style></head><body>
<h1>Errors in ${name}</h1>
<p class="quiet">Gold: ${goldName}. ${describeMode(findings)}.</p>
${lines.map((line) => markup`<p>${line}</p>`)}
${table(scores)}
${calibration ? markup`<h2>Calibration</h2>\n${table(calibration)}` : ""}
<h2>Kinds of error</h2>
<p>Entities that overlap make one error together, so every entity that is not correct counts once.</p>
${kindsTable(bySystem)}
<h2>Confusion table</h2>
<p>A type's row adds up to its gold entities, and its column to its predicted ones. Two types meet
only where the words are the same.</p>
${confusionTable(types, mistakes)}
<h2>Seen and unseen entities</h2>
<p>An entity is seen if its words are an entity of any type in the training files, case and spaces aside.</p>
${
    novelty
      ? table(novelty)
      : markup`<p>To score the two apart, name those files: <code>--train FILE</code>.</p>`
  }
${KINDS.map((kind) => kindSection({ ...entities.text, colours }, kind, mistakes))}</body></html>\n`
    .source;
}
