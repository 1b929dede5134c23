/** Universal Propositions 1.0: CoNLL-U, then a column of senses and one of roles a predicate. */
import { UserError } from "../../base/errors.ts";
import { cellsOf } from "../../formats/columns/cells.ts";
import { lineError, linesOf, quoted } from "../../base/text.ts";

export interface Word {
  readonly form: string;
  readonly lemma: string;
  readonly partOfSpeech: string;
  /** The place of its head in the sentence, or −1 for the root. */
  readonly head: number;
  readonly relation: string;
}

export interface Proposition {
  readonly words: readonly Word[];
  /** The predicate's place in `words`. */
  readonly predicate: number;
  /** As in `give.01`. */
  readonly sense: string;
  /** The head word of each argument, in reading order. */
  readonly args: readonly { readonly at: number; readonly role: string }[];
}

interface TokenLine {
  readonly line: number;
  readonly cells: readonly string[];
}

const SENSE_COLUMN = 10;
const ROLE = /^([CR]-)?ARG([0-5A]|M)(-[A-Z]+)?$/;
/** No argument: nothing, or a word of the predicate itself. */
const NO_ROLE = new Set(["_", "V", "C-V"]);

function parseSentence(rows: readonly TokenLine[], source: string): Proposition[] {
  const words = rows.map(({ line, cells }, i): Word => {
    const [id, form, lemma, , partOfSpeech, , head, relation] = cells;
    if (id !== String(i + 1)) {
      throw lineError(source, line, `expected word number ${i + 1}, but found ${quoted(id)}`);
    }
    if (!/^\d+$/.test(head) || +head > rows.length) {
      throw lineError(source, line, `the head ${quoted(head)} is no word of this sentence`);
    }
    return { form, lemma, partOfSpeech, head: +head - 1, relation };
  });
  words.forEach((_, start) => {
    for (let at = start, steps = 0; at >= 0; at = words[at].head) {
      if (steps++ === words.length) {
        throw lineError(source, rows[start].line, "the heads from this word go round in a circle");
      }
    }
  });
  const predicates = [...rows.keys()].filter((i) => (rows[i].cells[SENSE_COLUMN] ?? "_") !== "_");
  for (const { line, cells } of rows) {
    const roles = cells.slice(SENSE_COLUMN + 1);
    const unknown = roles.find((role) => !NO_ROLE.has(role) && !ROLE.test(role));
    if (unknown) {
      throw lineError(source, line, `unknown role ${quoted(unknown)}; expected one like "ARG0"`);
    }
    // A sentence without predicates may still have one column of blanks.
    if (roles.length !== predicates.length && (predicates.length > 0 || roles.join() !== "_")) {
      const cause = `found ${roles.length} columns of roles for ${predicates.length} predicates`;
      throw lineError(source, line, cause);
    }
  }
  return predicates.map((predicate, p) => ({
    words,
    predicate,
    sense: rows[predicate].cells[SENSE_COLUMN],
    args: rows.map(({ cells }, at) => ({ at, role: cells[SENSE_COLUMN + 1 + p] }))
      .filter(({ role }) => !NO_ROLE.has(role)),
  }));
}

/** Every predicate, in file order, with or without arguments. */
export function parsePropositions(text: string, source: string): Proposition[] {
  const sentences: TokenLine[][] = [[]];
  [...linesOf(text)].forEach((content, i) => {
    const cells = cellsOf(content);
    const line = i + 1;
    if (cells.length === 0) return sentences.push([]);
    // Comments, and the rows of contractions (1-2) and of elided words (8.1).
    if (/^(#|\d+[-.]\d+$)/.test(cells[0])) return;
    if (cells.length < SENSE_COLUMN) {
      const cause = `expected at least ${SENSE_COLUMN} columns with tabs between them`;
      throw lineError(source, line, `${cause}, but found ${cells.length}`);
    }
    sentences.at(-1)!.push({ line, cells });
  });
  const propositions = sentences.flatMap((rows) => parseSentence(rows, source));
  if (propositions.length > 0) return propositions;
  throw new UserError(`Cannot read ${source}: it marks no predicate in column ${SENSE_COLUMN + 1}`);
}
