/** MATRES: on each line a document, two verbs, their two `eiid` numbers, and a relation. */
import { UserError } from "../../base/errors.ts";
import { cellsOf } from "../../formats/columns/cells.ts";
import { lineError, linesOf, quoted } from "../../base/text.ts";
import { RELATIONS } from "../constraints.ts";

export interface EventPair {
  readonly document: string;
  /** As TimeML spells them: `ei415`. */
  readonly events: readonly [string, string];
  /** A place in `RELATIONS`. */
  readonly relation: number;
}

/** The rows that are not blank, each with `width` cells. */
function parseCells(text: string, source: string, width: number) {
  const rows = [...linesOf(text)].map((content, i) => ({ line: i + 1, cells: cellsOf(content) }))
    .filter(({ cells }) => cells.length > 0);
  if (rows.length === 0) throw new UserError(`Cannot read ${source}: it holds no relations`);
  const odd = rows.find(({ cells }) => cells.length !== width);
  if (!odd) return rows;
  const cause = `expected ${width} columns with tabs between them, but found ${odd.cells.length}`;
  throw lineError(source, odd.line, cause);
}

export function parseMatres(text: string, source: string): EventPair[] {
  const firstLines = new Map<string, number>();
  return parseCells(text, source, 6).map(({ line, cells: [document, , , a, b, name] }) => {
    const relation = RELATIONS.findIndex((each) => each === name);
    if (relation < 0) throw lineError(source, line, unknownRelation(name, RELATIONS));
    if (!/^\d+$/.test(a) || !/^\d+$/.test(b) || a === b) {
      const cause = `expected the numbers of two events, but found ${quoted(a)} and ${quoted(b)}`;
      throw lineError(source, line, cause);
    }
    const key = [document, ...[a, b].sort()].join("\t");
    if (firstLines.has(key)) {
      throw lineError(source, line, `line ${firstLines.get(key)} relates these events already`);
    }
    firstLines.set(key, line);
    return { document, events: [`ei${a}`, `ei${b}`], relation };
  });
}

const DENSE_RELATIONS = ["b", "a", "i", "ii", "s", "v"];

function unknownRelation(name: string, known: readonly string[]): string {
  return `unknown relation ${quoted(name)}; expected one of ${known.join(", ")}`;
}

/** The documents of TimeBank-Dense, whose lines hold a document, two ids and a relation. */
export function parseDenseDocuments(text: string, source: string): Set<string> {
  return new Set(
    parseCells(text, source, 4).map(({ line, cells: [document, a, b, name] }) => {
      const odd = [a, b].find((id) => !/^[et]\w*\d$/.test(id));
      if (odd) {
        throw lineError(source, line, `expected an id like "e1" or "t0", but found ${quoted(odd)}`);
      }
      if (DENSE_RELATIONS.includes(name)) return document;
      throw lineError(source, line, unknownRelation(name, DENSE_RELATIONS));
    }),
  );
}
