/** Which columns of a table hold its tokens, tags and ids, as its first rows show. */
import { COLUMN_ROLES, type ReaderOptions } from "./options.ts";
import { BARE_TYPE, isTag, NEARLY_TAG, suggestsTag } from "./tags.ts";
import { quoted, type Refuse, refuser } from "./text.ts";

/** A blank line has no cells. */
export interface Row {
  readonly cells: readonly string[];
  readonly line: number;
}

/** Columns count from 0. */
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
  /** False where ids part the sentences, and a blank row is an accident. */
  readonly blanksPart: boolean;
}

/** How many rows, blank ones aside, are enough to settle a layout. */
export const SAMPLE_ROWS = 5000;
const MOST_TITLE_ROWS = 20;

/** The names that headers give each column, in lower case and without punctuation. */
const NAMES = {
  token: /^(token|word|text|form|wordform|tok|term|tokentext|surface)s?$/,
  tag:
    /^((ner|ne|bio|iob2?|entity|ent|gold)?(tag|label)|ner?|bio|iob2?|(named)?entit(y|ie)|(entity)?type|class|annotation)s?$/,
  sentence: /^(sentence|sent)(id|idx|index|no|nr|num|number)?$/,
  document: /^((document|doc|article|abstract|file)(id|idx|index|no|nr|num|number|name)?|pmid)$/,
  other: /^(u?pos(tags?)?|lemma|chunk(tags?)?|(token|word)?(id|index|idx)|unnamed0)$/,
};
const plain = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const isKnownName = (cell: string) => Object.values(NAMES).some((names) => names.test(plain(cell)));

/** The phrases of CoNLL-2000 and 2003, in English and German. */
const CHUNK = /^[BIES]-(NP|VP|PP|ADVP|ADJP|SBAR|PRT|CONJP|INTJ|LST|UCP|NC|VC|PC)$/;
const WHOLE_NUMBER = /^\d+(\.0)?$/;

const share = <T>(items: readonly T[], test: (item: T) => boolean) =>
  items.length && items.filter(test).length / items.length;
const indices = (count: number) => [...Array(count).keys()];

/** `# key = value`, which is a comment wherever a sentence may start. */
export const METADATA: RegExp = /^# ?([\w.]+( id)? = |newdoc\b|newpar\b)/;

/** Leaves out what may be comments: rows that start with `#` where a sentence may start. */
function withoutComments(rows: readonly Row[]): Row[] {
  let inSentence = false;
  const others = rows.filter(({ cells }) => {
    const comment = !inSentence && /^#|^```/.test(cells[0] ?? "") &&
      (METADATA.test(cells.join(" ")) ||
        /^(#+( |$)|#\w+=|#(begin|end)$|```)/.test(cells[0]) && cells.join(" ") !== "#" &&
          !cells.some((cell) => NEARLY_TAG.test(cell)) && !isHeader(cells.slice(1), []));
    if (!comment) inSentence = cells.length > 0;
    return !comment;
  });
  return others.some(({ cells }) => cells.length > 0) ? others : [...rows];
}

function isHeader(cells: readonly string[], given: readonly string[]): boolean {
  const names = cells.map(plain);
  if (cells.some((cell) => NEARLY_TAG.test(cell))) return false;
  if (given.length > 0 && given.every((name) => names.includes(plain(name)))) return true;
  return names.some((name) => NAMES.token.test(name)) &&
    names.some((name) => isKnownName(name) && !NAMES.token.test(name));
}

function usualWidth(rows: readonly Row[]): Row {
  return [...Map.groupBy(rows, ({ cells }) => cells.length).values()]
    .reduce((most, alike) => alike.length > most.length ? alike : most)[0];
}

const column = (rows: readonly Row[], c: number) => rows.map(({ cells }) => cells[c] ?? "");

/** What a column would be as tags. */
function asTags(cells: readonly string[]) {
  const filled = cells.filter(Boolean), entities = filled.filter((cell) => !/^[O*]$/.test(cell));
  const tagShare = share(filled, suggestsTag);
  const marked = entities.length === 0 || share(entities, suggestsTag) >= 0.5;
  return {
    tagShare,
    marked,
    // Bare types look like any words, but for the many `O` between them.
    likely: tagShare >= 0.5 ||
      share(filled, (cell) => cell === "O") >= 0.1 && entities.every((c) => BARE_TYPE.test(c)),
    chunks: share(entities, (cell) => CHUNK.test(cell)) > 0.5,
    empty: entities.length === 0,
    numbers: filled.length > 0 && filled.every((cell) => WHOLE_NUMBER.test(cell)),
  };
}

/** What a column would be as ids: a count of tokens, a value for each run of rows, or other numbers. */
function asIds(
  cells: readonly string[],
  afterBlank: readonly boolean[],
): "counter" | "runs" | "numbers" | undefined {
  const filled = cells.filter(Boolean), [first] = filled;
  if (filled.length === 0) return "numbers";
  const whole = filled.every((cell) => WHOLE_NUMBER.test(cell));
  const runs = filled.filter((cell, r) => cell !== filled[r - 1]).length;
  const steps = cells.every((cell, r) => r === 0 || cell === first || +cell === +cells[r - 1] + 1);
  // A sentence of one token repeats the first number, but no other number is ever repeated.
  const restarts = cells.some((cell, r) => r > 0 && +cell < +cells[r - 1]);
  const repeats = cells.some((cell, r) => cell === cells[r - 1] && !afterBlank[r]);
  if (whole && +first <= 1 && steps && (restarts || !repeats)) return "counter";
  // Words repeat by chance, but numbers and whole sentences do not.
  const numbered = filled.every((cell) => /\d/.test(cell)) ||
    share(filled, (cell) => cell.includes(" ")) > 0.5;
  if (numbered ? runs < cells.length : cells.length >= 6 && 3 * runs <= cells.length) return "runs";
  const enough = cells.length >= 3 || +cells[1] === +first + 1;
  if (enough && filled.every((cell) => /^\d+([-.:]\d+)?$/.test(cell))) return "numbers";
}

/** How often a column takes a new value, and how many blank lines fall where it does not. */
function breaksOf(rows: readonly Row[], c: number) {
  let value: string | undefined, blank = false, changes = 0, blanksWithin = 0;
  for (const { cells } of rows) {
    if (cells.length > 0) {
      const changed = Boolean(cells[c]) && cells[c] !== value;
      if (changed && value !== undefined) changes++;
      if (!changed && blank) blanksWithin++;
      if (changed) value = cells[c];
    }
    blank = cells.length === 0;
  }
  return { changes, blanksWithin };
}

/** Parts the rows above the data from the data. Only a header names the columns. */
function findHeader(rows: readonly Row[], given: readonly string[], lone: boolean) {
  const filled = rows.filter(({ cells }) => cells.length > 0),
    top = filled.slice(0, MOST_TITLE_ROWS);
  const firstTagged = top.findIndex(({ cells }) => cells.some(suggestsTag));
  const above = firstTagged < 0 ? top : top.slice(0, firstTagged);
  const named = above.find(({ cells }) =>
    isHeader(cells, given) || lone && cells.length === 1 && NAMES.token.test(plain(cells[0]))
  );
  if (named) return { header: named.cells, after: named.line };
  const below = filled.slice(above.length);
  if (above.length === 0 || below.length === 0) return { after: 0 };

  const width = usualWidth(below).cells.length, last = above.at(-1)!;
  const tags = indices(width).map((c) => ({ c, ...asTags(column(below, c)) }))
    .reduce((best, next) => next.tagShare >= best.tagShare ? next : best);
  if (!tags.likely) return { after: 0 };
  // A title is set apart by a blank line, and would not fill the tags' column.
  const gap = rows.findLast(({ cells, line }) => cells.length === 0 && line < below[0].line);
  const title = above.filter(({ line }) => line < (gap?.line ?? 0));
  const titled = title.length > 0 && title.some(({ cells }) => cells.join(" ").includes(" ")) &&
    (tags.marked && !tags.empty || title.every(({ cells }) => cells.length < width));
  const rest = titled ? above.slice(title.length) : above, name = rest[0]?.cells[tags.c];
  // A header in other words has, in the tags' column, what is no tag and no type of the file.
  const foreign = rest.length > 0 && rest[0].cells.length === width && !WHOLE_NUMBER.test(name) &&
    !column(filled, tags.c).some((cell, r) =>
      filled[r] !== rest[0] && plain(cell.replace(/^.-/, "")) === plain(name)
    ) &&
    (tags.marked && !tags.empty && rest[0] === last || rest[0].cells.some(isKnownName));
  if (foreign) return { header: rest[0].cells, after: rest[0].line };
  return { after: titled ? title.at(-1)!.line : 0 };
}

/** Whether rows are `token tag` and nothing else, so that no more of the file need be seen. */
export function isPlain(rows: readonly Row[]): boolean {
  const filled = withoutComments(rows).filter(({ cells }) => cells.length > 0);
  return filled.length > 0 && filled.every(({ cells }) => cells.length === 2 && isTag(cells[1])) &&
    !filled.every(({ cells }) => suggestsTag(cells[0]));
}

/**
 * Undefined if there are no rows of data. With `lone`, a single column may have a header too.
 * Where the rows allow two readings, this refuses and names the flag that decides.
 */
export function findLayout(
  sample: readonly Row[],
  source: string,
  options: ReaderOptions,
  { lone = false } = {},
): Layout | undefined {
  const given = options.shared && isPlain(sample) ? {} : options.columns ?? {};
  const uncommented = withoutComments(sample);
  const givenNames = Object.values(given).filter((name) => typeof name === "string");
  const found = findHeader(uncommented, givenNames, lone);
  const below = uncommented.filter(({ line }) => line > found.after);
  const repeats = ({ cells }: Row) => cells.join("\t") === found.header?.join("\t");
  const rows = below.filter((row) => row.cells.length > 0 && !repeats(row));
  if (rows.length === 0) return;
  const [first] = rows, refuse: Refuse = refuser(source, first.line);
  const { cells: { length: width }, line: widthLine } = usualWidth(rows);
  const cells = indices(Math.max(width, found.header?.length ?? 0)).map((c) => column(rows, c));
  const opening = new Set(below.filter((_, r) => !below[r - 1]?.cells.length));
  const afterBlank = rows.map((row) => opening.has(row));
  const tags = cells.map(asTags), ids = cells.map((values) => asIds(values, afterBlank));
  // R writes no name over its column of row numbers.
  const header = found.header?.length === width - 1 && ids[0] === "counter" &&
      NAMES.tag.test(plain(found.header.at(-1)!)) && tags[width - 1].likely
    ? ["", ...found.header]
    : found.header;

  const chosen: { [role in typeof COLUMN_ROLES[number]]?: number } = {};
  for (const role of COLUMN_ROLES) {
    const name = given[role];
    if (name === undefined) continue;
    const c = typeof name === "number"
      ? name - 1
      : header?.findIndex((cell) => plain(cell) === plain(name)) ?? -1;
    if (c in cells) chosen[role] = c;
    else if (role !== "tag" || options.tags !== false) {
      const has = header
        ? `the columns ${header.map(quoted).join(", ")}`
        : `${width} columns and no header`;
      refuse(`--columns names ${role}=${name}, but the file has ${has}`);
    }
  }
  const free = () => indices(cells.length).filter((c) => !Object.values(chosen).includes(c));
  const named = (role: keyof typeof NAMES, among = free()) =>
    among.filter((c) => NAMES[role].test(plain(header?.[c] ?? "")));

  chosen.token ??= findToken();
  chosen.tag ??= findTag();
  const { token, tag } = chosen;

  /** The first column that holds neither ids nor tags. */
  function findToken(): number {
    const byName = named("token");
    // Beside "word", a column called "text" holds the whole sentence.
    if (byName.length > 0) return byName.find((c) => plain(header![c]) !== "text") ?? byName[0];
    const others = free(),
      most = (c: number) => others.every((d) => d === c || tags[d].tagShare < tags[c].tagShare);
    const unlikeTags = others.filter((c) =>
      !(tags[c].likely && most(c)) && !(tags[c].tagShare === 1 && rows.length >= 3)
    );
    const idNames = [...named("sentence"), ...named("document"), ...named("other")];
    const words = unlikeTags.filter((c) => !ids[c] && !idNames.includes(c));
    // Numbers before the only other tag-like column are tokens after all.
    const [c] = words.filter((c) =>
      !tags[c].likely || c === unlikeTags[0] || others.some((d) => d > c && tags[d].likely)
    );
    return c ?? unlikeTags.findLast((c) => !tags[c].likely && cells[c].some(Boolean)) ??
      others[0] ??
      refuse("--columns leaves no column for the tokens");
  }

  function findTag(): number | undefined {
    const likely = free().filter((c) => tags[c].likely),
      narrowed = (
        among: number[],
        test: (c: number) => boolean,
      ) => among.some(test) ? among.filter(test) : among;
    const numbered = free().filter((c) => tags[c].numbers && ids[c] !== "counter");
    if (options.labels && named("tag", numbered).length > 0) return named("tag", numbered).at(-1);
    let pool = narrowed(likely, (c) => tags[c].marked || tags[c].tagShare >= 0.5);
    pool = narrowed(pool, (c) => !tags[c].chunks);
    pool = narrowed(pool, (c) => named("tag").includes(c));
    pool = narrowed(pool, (c) => !tags[c].empty);
    if (pool.length > 1 && options.tags !== false) {
      const row = rows.find(({ cells }) => cells[pool[0]] !== cells[pool[1]]) ?? first;
      const readings = pool.slice(0, 3).map((c) =>
        `${quoted(`${row.cells[chosen.token!]} ${row.cells[c]}`)} with --columns tag=${c + 1}`
      );
      refuser(source, row.line)(`${pool.length} columns hold tags; read ${readings.join(", or ")}`);
    }
    // Failing those, the column that is meant for tags, so that its first fault is the message.
    const meant = (c: number) => tags[c].numbers || tags[c].tagShare > 0;
    const byName = named("tag").filter((c) => meant(c) || rows.length <= 10);
    const last = free().findLast((c) => c > chosen.token! && meant(c));
    return pool[0] ?? byName.at(-1) ?? (options.tags === false ? undefined : last);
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
  const { sentence } = chosen,
    ofSentences = sentence === undefined ? undefined : breaksOf(body, sentence);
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
