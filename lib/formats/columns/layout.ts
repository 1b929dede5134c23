/** Which columns of a table hold its tokens, tags and ids, as its first rows show. */
import { range } from "../../base/numbers.ts";
import { quoted } from "../../base/text.ts";
import type { FileContext } from "../file.ts";
import { COLUMN_ROLES } from "../options.ts";
import {
  asIds,
  asTags,
  breaksOf,
  type CellRow,
  column,
  share,
  usualWidth,
  withoutUnannotated,
} from "./column_kinds.ts";
import { bareName, findHeader, NAMES, withoutComments } from "./header.ts";
import { isTag, suggestsTag } from "./tags.ts";

/** Where a table keeps what. Columns count from 0. */
export interface Layout {
  /** The first line of data. Any before it are a title or a header. */
  readonly start: number;
  readonly header?: readonly string[];
  /** The usual number of cells, and a line that has it. */
  readonly width: number;
  readonly widthLine: number;
  readonly token: number;
  readonly tag?: number;
  /** Whether that column's tags mark the edges of entities, which bare types and numbers do not. */
  readonly marked: boolean;
  /** A new value in either starts a new sentence. */
  readonly sentence?: number;
  readonly document?: number;
  /** Numbers the tokens, so a sentence starts wherever it starts again. */
  readonly counter?: number;
  /**
   * Whether a blank row ends a sentence. It does not where ids separate the sentences, and a blank
   * row is an accident.
   */
  readonly blanksPart: boolean;
}

/** How many rows, blank ones aside, are enough to settle a layout. */
export const SAMPLE_ROWS = 5000;

/** Whether rows are `token tag` and nothing else, so that no more of the file need be seen. */
export function isPlain(rows: readonly CellRow[]): boolean {
  const filled = withoutUnannotated(withoutComments(rows)).filter(({ cells }) => cells.length > 0);
  return filled.length > 0 && filled.every(({ cells }) => cells.length === 2 && isTag(cells[1])) &&
    !filled.every(({ cells }) => suggestsTag(cells[0]));
}

/**
 * Finds a table's layout from a sample of its rows. Undefined if it has no rows of data. With
 * `lone`, a single column may have a header too. Where the rows allow two readings, it refuses and
 * names the flag that decides.
 *
 * The roles are filled in turn, each from the columns that are still free: those that the user
 * named, then the tokens, the tags, and the ids of documents and sentences.
 */
export function findLayout(
  sample: readonly CellRow[],
  file: FileContext,
  { lone = false } = {},
): Layout | undefined {
  const { options } = file;
  const given = options.shared && isPlain(sample) ? {} : options.columns ?? {};
  const uncommented = withoutUnannotated(withoutComments(sample));
  const givenNames = Object.values(given).filter((name) => typeof name === "string");
  const found = findHeader(uncommented, givenNames, lone);
  const below = uncommented.filter(({ line }) => line > found.after);
  const repeats = ({ cells }: CellRow) => cells.join("\t") === found.header?.join("\t");
  const rows = below.filter((row) => row.cells.length > 0 && !repeats(row));
  if (rows.length === 0) return;
  const [first] = rows;
  const refuse = (cause: string) => file.refuse(cause, first.line);
  const { cells: { length: width }, line: widthLine } = usualWidth(rows);
  const cells = range(Math.max(width, found.header?.length ?? 0)).map((c) => column(rows, c));
  const opening = new Set(below.filter((_, r) => !below[r - 1]?.cells.length));
  const afterBlank = rows.map((row) => opening.has(row));
  const tags = cells.map(asTags);
  const ids = cells.map((values) => asIds(values, afterBlank));
  // R writes no name over its column of row numbers.
  const header = found.header?.length === width - 1 && ids[0] === "counter" &&
      NAMES.tag.test(bareName(found.header.at(-1)!)) && tags[width - 1].likely
    ? ["", ...found.header]
    : found.header;

  const chosen: { [role in typeof COLUMN_ROLES[number]]?: number } = {};
  for (const role of COLUMN_ROLES) {
    const name = given[role];
    if (name === undefined) continue;
    const c = typeof name === "number"
      ? name - 1
      : header?.findIndex((cell) => bareName(cell) === bareName(name)) ?? -1;
    if (c in cells) chosen[role] = c;
    else if (role !== "tag" || file.tagged) {
      const has = header
        ? `the columns ${header.map(quoted).join(", ")}`
        : `${width} columns and no header`;
      refuse(`--columns names ${role}=${name}, but the file has ${has}`);
    }
  }
  const free = () => range(cells.length).filter((c) => !Object.values(chosen).includes(c));
  const named = (role: keyof typeof NAMES, among = free()) =>
    among.filter((c) => NAMES[role].test(bareName(header?.[c] ?? "")));

  chosen.token ??= findToken();
  for (const c of layerColumns()) options.onLayer?.({ column: c + 1, name: header?.[c] });
  chosen.tag ??= findTag();
  const { token, tag } = chosen;

  /** The first column that holds neither ids nor tags. */
  function findToken(): number {
    const byName = named("token");
    // Beside "word", a column called "text" holds the whole sentence.
    if (byName.length > 0) return byName.find((c) => bareName(header![c]) !== "text") ?? byName[0];
    const others = free();
    const most = (c: number) => others.every((d) => d === c || tags[d].tagShare < tags[c].tagShare);
    const unlikeTags = others.filter((c) =>
      !(tags[c].likely && most(c)) && !(tags[c].tagShare === 1 && rows.length >= 3)
    );
    const idNames = [...named("sentence"), ...named("document"), ...named("other")];
    const words = unlikeTags.filter((c) => !ids[c] && !idNames.includes(c));
    const candidates = words.filter((c) =>
      !tags[c].likely || c === unlikeTags[0] || others.some((d) => d > c && tags[d].likely)
    );
    // `w1`, `w2` and so on are ids if words follow them, and tokens if parts of speech do.
    const serial = (c: number) => cells[c].every((cell) => /\d/.test(cell));
    const wordy = (cell: string) => /\p{Ll}|\p{Lo}/u.test(cell);
    const next = candidates[1];
    if (
      next && rows.length >= 3 && serial(candidates[0]) && !tags[next].likely &&
      share(cells[next], wordy) > 0.5
    ) return next;
    if (candidates.length > 0) return candidates[0];
    // What looked like ids is a few tokens that repeat, or are numbers.
    const rest = unlikeTags.filter((c) =>
      !tags[c].likely && cells[c].some(Boolean) && !idNames.includes(c)
    );
    if (rest.length > 0) return rest.find((c) => !serial(c)) ?? rest.at(-1)!;
    return others.find((c) => !idNames.includes(c) && !named("tag").includes(c)) ??
      refuse("no column holds the tokens; name one with --columns token=N");
  }

  /** Every column of tags. Phrase chunks count only where no other column marks anything. */
  function layerColumns(): number[] {
    const numbered = (c: number) => options.labels && tags[c].numbers && c > chosen.token!;
    const all = range(cells.length)
      .filter((c) => c !== chosen.token && (tags[c].likely || numbered(c)));
    const others = all.filter((c) => !tags[c].chunks);
    return others.some((c) => !tags[c].empty) ? others : all;
  }

  function findTag(): number | undefined {
    const likely = free().filter((c) => tags[c].likely);
    /** The columns that pass a test, or all of them if none does. */
    const narrowed = (among: number[], test: (c: number) => boolean) =>
      among.some(test) ? among.filter(test) : among;
    const numbered = free().filter((c) => tags[c].numbers && ids[c] !== "counter");
    if (options.labels && named("tag", numbered).length > 0) return named("tag", numbered).at(-1);
    let pool = narrowed(likely, (c) => tags[c].marked || tags[c].tagShare >= 0.5);
    pool = narrowed(pool, (c) => !tags[c].chunks);
    pool = narrowed(pool, (c) => named("tag").includes(c));
    pool = narrowed(pool, (c) => !tags[c].empty);
    if (pool.length > 1 && file.tagged) {
      const row = rows.find(({ cells }) => cells[pool[0]] !== cells[pool[1]]) ?? first;
      const readings = pool.slice(0, 3).map((c) =>
        `${quoted(`${row.cells[chosen.token!]} ${row.cells[c]}`)} with --columns tag=${c + 1}`
      );
      file.refuse(`${pool.length} columns hold tags; read ${readings.join(", or ")}`, row.line);
    }
    // Failing those, the column that is meant for tags, so that its first fault is the message.
    const meant = (c: number) => tags[c].numbers || tags[c].tagShare > 0;
    const byName = named("tag").filter((c) => meant(c) || rows.length <= 10);
    const last = free().findLast((c) => c > chosen.token! && meant(c));
    return pool[0] ?? byName.at(-1) ?? (file.tagged ? last : undefined);
  }

  chosen.document ??= named("document")[0];
  chosen.sentence ??= named("sentence").find((c) =>
    ids[c] || cells[c].some((cell) => /\d/.test(cell))
  );
  const counter = free().find((c) => ids[c] === "counter" && (c < token || header));
  const body = below.filter(({ line }) => line >= first.line && line <= rows.at(-1)!.line);
  const spaced = body.some(({ cells }) => cells.length === 0);
  // Runs to the right of the tokens are as likely a feature, so they count only as a last resort.
  const rising = (c: number) =>
    tags[c].numbers && cells[c].every((cell, r) => r === 0 || !cell || +cell >= +cells[c][r - 1]);
  const runs = free().filter((c) => ids[c] === "runs" && (c < token || !spaced && rising(c)))
    .map((c) => ({ c, ...breaksOf(body, c) })).sort((a, b) => b.changes - a.changes);
  const accidental = ({ changes, blanksWithin }: ReturnType<typeof breaksOf>) =>
    blanksWithin === 0 || 2 * blanksWithin < changes;
  const restarts = counter !== undefined && cells[counter].lastIndexOf(cells[counter][0]) > 0;
  if (chosen.sentence === undefined && runs[0] && accidental(runs[0]) && !restarts) {
    chosen.sentence = runs.shift()!.c;
  }
  const { sentence } = chosen;
  const ofSentences = sentence === undefined ? undefined : breaksOf(body, sentence);
  const sentences = ofSentences?.changes ?? Infinity;
  chosen.document ??= runs.findLast(({ c, changes }) =>
    c < token && changes > 0 && changes < sentences
  )?.c;

  return {
    ...chosen,
    start: found.after + 1,
    header: found.header && header,
    width,
    widthLine,
    token,
    marked: tag !== undefined && tags[tag].marked && !tags[tag].numbers,
    counter,
    blanksPart: !ofSentences || ofSentences.changes === 0 ||
      ofSentences.blanksWithin > Math.max(1, ofSentences.changes / 2),
  };
}

/** What to tell the user, unless the layout is the plain one. */
export function describeLayout(layout: Layout): string | undefined {
  const { header, start, width, token, tag } = layout;
  if (start === 1 && token === 0 && (width === 1 || width === 2 && tag === 1)) return;
  const roles = COLUMN_ROLES.flatMap((role) => {
    const c = layout[role];
    return c === undefined ? [] : `${role}=${c + 1}`;
  });
  const skipped = start === 1
    ? ""
    : `, below the ${header ? `header ${quoted(header.join(" "))}` : "title"} on line ${start - 1}`;
  return `is read with --columns ${roles.join(",")}${skipped}`;
}
