/** Parses a cell's TypeScript, for the compiler and the grader. */
import { type Options, parse, type Program } from "acorn";
import { analyze } from "eslint-scope";
import { transform } from "sucrase";

/** JavaScript on the same lines. Imports stay, since another cell may use them. */
export function stripTypes(source: string): string {
  const options = { disableESTransforms: true, keepUnusedImports: true };
  return transform(source, { transforms: ["typescript"], ...options }).code;
}

export function parseModule(code: string, onComment?: Options["onComment"]): Program {
  return parse(code, { ecmaVersion: "latest", sourceType: "module", ranges: true, onComment });
}

/** Which declaration each name of a module refers to. */
export function scopesOf(program: Program): ReturnType<typeof analyze> {
  const options = { ecmaVersion: 2022, sourceType: "module" } as const;
  return analyze(program as Parameters<typeof analyze>[0], options);
}

/** A cell that does not parse. */
export class CellSyntaxError extends SyntaxError {
  constructor(cause: string, readonly line: number) {
    super(`line ${line}: ${cause}`);
  }
}

/** What Sucrase and Acorn throw. `pos` is an offset into the text that they were given. */
type ParserError = Error & { loc?: { line: number }; pos?: number };

function errorFrom(action: () => unknown): ParserError | undefined {
  try {
    action();
  } catch (error) {
    return error as ParserError;
  }
}

/** How many arrow functions, one inside another, `sucraseError` looks into. */
const DEEPEST_ARROW = 10;

/**
 * Sucrase blames a mistake in the body of `(…) => …` on the arrow, which may be many lines above.
 * It blames the body of `_ => …` itself, so that is parsed in its place, at the same offsets.
 */
function sucraseError(source: string, depth = 0): ParserError | undefined {
  const error = errorFrom(() => stripTypes(source));
  const arrow = error?.pos === undefined ? -1 : source.indexOf("=>", error.pos);
  if (arrow < 1 || depth === DEEPEST_ARROW) return error;
  const head = source.slice(0, arrow);
  const headEnds = errorFrom(() => stripTypes(`${head}=> 0`))?.pos ?? Infinity;
  if (headEnds <= arrow) return error; // The mistake comes before the body.
  const blank = head.slice(0, -1).replace(/[^\n]/g, " ");
  return sucraseError(`${blank}_${source.slice(arrow)}`, depth + 1) ?? error;
}

/** The first syntax error of a cell, if it has one. */
function mistakeIn(source: string): { cause: string; line: number } | undefined {
  const inTypeScript = sucraseError(source);
  const code = inTypeScript ? source : stripTypes(source);
  const error = inTypeScript ?? errorFrom(() => parseModule(code));
  if (!error) return;
  const token = code.slice(error.pos).match(/[\w$]+|=>|\S/)?.[0];
  const cause = error.message.replace(/ \(\d+:\d+\)$/, "")
    .replace(/^Unexpected token/, (words) => token ? `${words} \`${token}\`` : "Unexpected end");
  return { cause, line: error.loc?.line ?? 1 };
}

/** Characters that come from a phone's keyboard or a lesson's prose, and what code has for each. */
const PLAIN_FORMS: Readonly<Record<string, string>> = {
  "“": '"',
  "”": '"',
  "‘": "'",
  "’": "'",
  "−": "-",
  "–": "-",
  "×": "*",
};

/** Why a cell does not parse. A typographic character is named if its plain form mends the line. */
function syntaxErrorOf(source: string): CellSyntaxError {
  // A cell that is nested almost too deeply for the stack may overflow it only the first time.
  const { cause, line } = mistakeIn(source) ?? { cause: "The code is nested too deeply", line: 1 };
  const lines = source.split("\n");
  const characters = [...lines[line - 1] ?? ""];
  const typographic = characters.find((character) => character in PLAIN_FORMS);
  if (!typographic) return new CellSyntaxError(cause, line);
  const plain = characters.map((character) => PLAIN_FORMS[character] ?? character).join("");
  const isMended = (mistakeIn(lines.with(line - 1, plain).join("\n"))?.line ?? Infinity) > line;
  const replacement = PLAIN_FORMS[typographic];
  const advice = `\`${typographic}\` is not code: type \`${replacement}\` in its place`;
  return new CellSyntaxError(isMended ? advice : cause, line);
}

function parseTypeScript(source: string): { code: string; program: Program } {
  try {
    const code = stripTypes(source);
    return { code, program: parseModule(code) };
  } catch {
    throw syntaxErrorOf(source);
  }
}

/**
 * A cell as JavaScript, with its syntax tree. As in a browser's console, `{ a: 1 }` is an object
 * and not a block. Throws `CellSyntaxError`.
 */
export function parseCell(source: string): { code: string; program: Program } {
  if (/^\s*\{/.test(source) && !/;\s*$/.test(source)) {
    try {
      return parseTypeScript(`(${source}\n)`);
    } catch { /* It is a block after all. */ }
  }
  return parseTypeScript(source);
}
