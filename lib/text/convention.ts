/**
 * How a corpus cuts text into tokens, learnt from its tokens alone, so that running text can be cut
 * the same way. Corpora differ mostly beside symbols: `IL-2` or `IL - 2`, `0.5` or `0 . 5`.
 *
 * Text is read as *atoms*: runs of letters, runs of digits, and single symbols. The place where two
 * atoms touch has a *context*, in which `|` is that place, `a` any letters, `0` any digits, `字` a
 * character of an unspaced script, `w` any of those, and `.$` the sentence's last stop. `IL-2` has two: `a|-0` and `a-|0`.
 */
import { z } from "zod";
import { learnCapitals } from "./capitals.ts";
import type { Extent } from "./passage.ts";
import { type Recut, SYMBOL, UNSPACED_CHARACTER } from "./segment.ts";
import { TREEBANK_BRACKETS } from "./treebank.ts";

/** A context in neither list is left as `tokenise` has it. */
export const Convention = z.object({
  /** Contexts that the corpus cuts at. */
  cut: z.array(z.string()),
  /** Contexts that it keeps inside a token. */
  joined: z.array(z.string()),
  /** Endings that are tokens by themselves, such as `n't` and `-induced`, in lower case. */
  suffixes: z.array(z.string()),
  /** Tokens that the corpus spells otherwise, as the Penn Treebank has `-LRB-` for `(`. */
  spellings: z.array(z.tuple([z.string(), z.string()])),
  /** Words that it writes with a capital. With these, text in capitals is read in its usual case. */
  capitals: z.array(z.string()).optional(),
});
export type Convention = z.infer<typeof Convention>;

const MARKS = String.raw`\p{M}\u00AD\u200C\u200D`;
const ATOM = new RegExp(
  String
    .raw`((?=[\p{L}\p{N}])${UNSPACED_CHARACTER}\p{M}*)|((?:(?!${UNSPACED_CHARACTER})\p{L}|[${MARKS}])+)|(\p{N}+)|${SYMBOL}`,
  "gu",
);
/** Typeset forms, which a corpus may have written plainly. */
const PLAIN = new Map(
  [..."‐‑−–"].map((dash) => [dash, "-"]).concat([["’", "'"], ["′", "'"]]) as [string, string][],
);
/** Stands for any symbol, where the corpus has too few of the one in question. */
const ANY = "◌";

interface Atom extends Extent {
  readonly kind: string;
  readonly isSymbol: boolean;
}

/** A sentence's last stop, which closing marks and a citation may follow. A decimal point is none. */
const LAST_STOP = /(?:(?<!\d)\.|\.(?!\d))(?=[^\p{L}.]{0,40}$)/u;

function atomsOf(sentence: string, offset = 0): Atom[] {
  const lastStop = sentence.search(LAST_STOP);
  return Array.from(
    sentence.matchAll(ATOM),
    ({ 0: atom, 1: unspaced, 2: letters, 3: digits, index }) => {
      const word = unspaced && "字" || letters && "a" || digits && "0";
      const start = offset + index;
      const kind = word || (index === lastStop ? ".$" : PLAIN.get(atom) ?? atom);
      return { start, end: start + atom.length, kind, isSymbol: !word };
    },
  );
}

/**
 * The contexts of the place before `atoms[i]`, the most exact first. Between a word and a symbol,
 * it matters whether another word touches the symbol's far side, which `between` says.
 */
function contextsOf(atoms: readonly Atom[], i: number, between: boolean): string[] {
  const left = atoms[i - 1];
  const right = atoms[i];
  const pair = `${left.kind}|${right.kind}`;
  if (left.isSymbol === right.isSymbol) return left.isSymbol ? [pair, `${ANY}|${ANY}`] : [pair];
  const symbol = left.isSymbol ? left.kind : right.kind;
  let exact = pair;
  let general = left.isSymbol ? `${ANY}|w` : `w|${ANY}`;
  if (between) {
    exact = left.isSymbol ? atoms[i - 2].kind + exact : exact + atoms[i + 1].kind;
    general = left.isSymbol ? `w${general}` : `${general}w`;
  }
  return [exact, general.replace(ANY, () => symbol), general];
}

/** The place before `atoms[i]` has a symbol on one side. This is the place on its other side. */
function farSide(atoms: readonly Atom[], i: number): number | undefined {
  if (atoms[i - 1].isSymbol === atoms[i].isSymbol) return;
  if (atoms[i - 1].kind === ".$" || atoms[i].kind === ".$") return;
  const [place, neighbour] = atoms[i].isSymbol ? [i + 1, atoms[i + 1]] : [i - 1, atoms[i - 2]];
  return neighbour && !neighbour.isSymbol ? place : undefined;
}

const touches = (atoms: readonly Atom[], i: number) => atoms[i - 1].end === atoms[i].start;

const SUFFIX = /(?:n['’]t|['’]\p{L}{1,2}|[-/]\p{L}+)$/iu;
/** The same in running text, where it must follow a word and end one. */
const ENDING = /(?<=[\p{L}\p{N})])(?:n['’]t|['’]\p{L}{1,2}|[-/]\p{L}+)(?![\p{L}\p{N}\p{M}-])/giu;
const plain = (token: string) => token.toLowerCase().replaceAll("’", "'");

/**
 * Some corpora part an ending only from an entity, as JNLPBA does `-induced`. Left on, it hides that
 * entity for certain, so it is parted well short of a majority. The share was chosen on devel.
 */
const SUFFIX_SHARE = 0.2;

/** The endings that often stand alone after a word. */
function learnSuffixes(sentences: readonly (readonly string[])[]): string[] {
  const matches = sentences.flatMap((tokens) =>
    tokens.slice(1).flatMap((token) => [SUFFIX.exec(token)].filter((match) => match !== null))
  );
  return [...Map.groupBy(matches, ([ending]) => plain(ending))].filter(([suffix, all]) => {
    const alone = all.filter(({ index }) => index === 0).length;
    return alone > SUFFIX_SHARE * all.length && (alone > 1 || suffix.includes("'"));
  }).map(([suffix]) => suffix).sort();
}

/**
 * Tokens do not show whether a space was typed between them, so cuts are overcounted: `1 , 5` may
 * have been a list. A corpus that keeps even this share of a context inside tokens never cut it.
 */
const JOINED_SHARE = 0.2;
/** Likewise for letters beside digits, which most often were two words anyway. */
const JOINED_SHARE_OF_WORDS = 0.001;
/** The fewest cases that decide an exact context. */
const FEWEST = 3;
/** The fewest that decide a cut between letters and digits. */
const FEWEST_OF_WORDS = 300;

interface Tally {
  joined: number;
  all: number;
}

function tallyContexts(
  sentences: readonly (readonly string[])[],
  suffixes: ReadonlySet<string>,
): Map<string, Tally> {
  const tallies = new Map<string, Tally>();
  for (const tokens of sentences) {
    // A suffix is cut by its spelling, and says nothing of other words with its symbol.
    const atoms = atomsOf(
      tokens.map((token) => suffixes.has(plain(token)) ? "a" : token).join(" "),
    );
    for (let i = 1; i < atoms.length; i++) {
      const far = farSide(atoms, i);
      const joined = touches(atoms, i) ? 1 : 0;
      // Where the far side is cut, the text may or may not have had a space there.
      const readings = far === undefined ? [false] : touches(atoms, far) ? [true] : [true, false];
      for (const context of readings.flatMap((between) => contextsOf(atoms, i, between))) {
        const tally = tallies.get(context) ?? { joined: 0, all: 0 };
        tallies.set(context, { joined: tally.joined + joined, all: tally.all + 1 });
      }
    }
  }
  return tallies;
}

function verdictOn(context: string, { joined, all }: Tally): "cut" | "joined" | undefined {
  const share = joined / all;
  // One character a token, or else the dictionary's words.
  if (context === "字|字") return share < 0.05 ? "cut" : undefined;
  if (/^[a0字]\|[a0字]$/.test(context)) {
    return all >= FEWEST_OF_WORDS && share < JOINED_SHARE_OF_WORDS ? "cut" : undefined;
  }
  // What holds of all symbols together can speak for an unseen one only if it is all but a rule.
  if (context.includes(ANY)) {
    if (all < FEWEST) return;
    if (share < 0.02) return "cut";
    return share > 0.9 ? "joined" : undefined;
  }
  if (all < FEWEST && !context.includes("w")) return;
  // A hyphen between words is seldom typed with spaces, so there the majority is right.
  return share < (/^\w\|?-\|?\w$/.test(context) ? 0.5 : JOINED_SHARE) ? "cut" : "joined";
}

/** Enough sentences to settle any context that matters. */
const SAMPLE = 20_000;

export function learnConvention(
  sentences: readonly { readonly tokens: readonly string[] }[],
): Convention {
  const step = Math.ceil(sentences.length / SAMPLE);
  const written = sentences.filter((_, s) => s % step === 0).map(({ tokens }) => tokens);
  const known = new Set(written.flat());
  const spellings = Object.entries(TREEBANK_BRACKETS).map((
    [name, bracket],
  ): [string, string] => [bracket, name]).filter(([bracket, name]) =>
    known.has(name) && !known.has(bracket)
  );
  const brackets = new Map(spellings.map(([bracket, name]) => [name, bracket]));
  const sample = written.map((tokens) => tokens.map((token) => brackets.get(token) ?? token));
  const convention: Convention = {
    cut: [],
    joined: [],
    suffixes: learnSuffixes(sample),
    spellings,
    capitals: learnCapitals(sample),
  };
  const tallies = tallyContexts(sample, new Set(convention.suffixes));
  for (const context of [...tallies.keys()].sort()) {
    const verdict = verdictOn(context, tallies.get(context)!);
    if (verdict) convention[verdict].push(context);
  }
  return convention;
}

export function recutter({ cut, joined, suffixes }: Convention): Recut {
  const isCut = new Map([
    ...cut.map((c) => [c, true] as const),
    ...joined.map((c) => [c, false] as const),
  ]);
  const isSuffix = new Set(suffixes);
  return (text, tokens) => {
    const from = tokens[0].start;
    const sentence = text.slice(from, tokens.at(-1)!.end);
    const atoms = atomsOf(sentence, from);
    const usual = new Set(tokens.map(({ start }) => start));
    const starts = new Set<number>();
    atoms.forEach(({ start }, i) => {
      if (i === 0 || !touches(atoms, i)) return void starts.add(start);
      const far = farSide(atoms, i);
      const context = contextsOf(atoms, i, far !== undefined && touches(atoms, far)).find((c) =>
        isCut.has(c)
      );
      if (context ? isCut.get(context) : usual.has(start)) starts.add(start);
    });
    for (const { 0: ending, index } of sentence.matchAll(ENDING)) {
      if (!isSuffix.has(plain(ending))) continue;
      for (let inside = 1; inside < ending.length; inside++) starts.delete(from + index + inside);
      starts.add(from + index).add(from + index + ending.length);
    }
    const pieces: { start: number; end: number }[] = [];
    for (const { start, end } of atoms) {
      if (starts.has(start)) pieces.push({ start, end });
      else pieces.at(-1)!.end = end;
      // Only n't starts inside an atom.
      if (end - start > 1 && starts.has(end - 1)) {
        pieces.at(-1)!.end--;
        pieces.push({ start: end - 1, end });
      }
    }
    return pieces;
  };
}
