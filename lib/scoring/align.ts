/** Lining a predicted file up with a gold one, or saying where they part. */
import { UserError } from "../base/errors.ts";
import type { Extent, TokenisedText } from "../text/passage.ts";
import type { AnnotatedFile } from "../formats/read.ts";
import type { Span } from "../corpus/sentence.ts";
import { quoted } from "../base/text.ts";

/** A token, character or sentence end that both files must have, and how a message shows it. */
interface Step {
  key: string;
  line: number;
  source?: string;
  shown: () => string;
}

const visible = (token: string) => token.replace(/\s/g, "");

function* tokenSteps({ rows }: AnnotatedFile): Generator<Step> {
  for (const { tokens, lines, source } of rows) {
    for (const [t, key] of tokens.entries()) {
      yield { key, line: lines[t], source, shown: () => `has ${quoted(key)}` };
    }
    const shown = () => `ends the sentence after ${quoted(tokens.at(-1)!)}`;
    yield { key: "", line: lines.at(-1)!, source, shown };
  }
}

function* characterSteps({ rows }: AnnotatedFile): Generator<Step> {
  for (const { tokens, lines, source } of rows) {
    for (const [t, token] of tokens.entries()) {
      for (const key of visible(token)) {
        yield { key, line: lines[t], source, shown: () => `has ${quoted(token)}` };
      }
    }
  }
}

/**
 * Tokens and sentences must match. Where a file gives only text, its tokens are our own choice, so
 * the characters alone must, white space aside.
 */
export function requireAligned(gold: AnnotatedFile, predicted: AnnotatedFile): void {
  const files = [gold, predicted];
  const loose = comparesCharacters(gold, predicted);
  const walks = files.map(loose ? characterSteps : tokenSteps);
  while (true) {
    const steps: (Step | undefined)[] = walks.map((walk) => walk.next().value);
    if (!steps[0] && !steps[1]) return;
    if (steps[0]?.key === steps[1]?.key) continue;
    const [first, second] = files.map(({ name, rows }, f) =>
      steps[f]
        ? `${steps[f].source ?? name}, line ${steps[f].line} ${steps[f].shown()}`
        : `${name} ends after line ${rows.at(-1)!.lines.at(-1)}`
    );
    throw new UserError(`Cannot line up the files: ${first}, but ${second}`);
  }
}

function comparesCharacters(...files: AnnotatedFile[]): boolean {
  return files.some(({ passages }) => passages.some(({ segmented }) => segmented));
}

/** A file as one text, a sentence a line. Tokens that touched in the file's own text still do. */
export interface FileText extends TokenisedText {
  /** Each sentence's stretch of the text, and its line, with its file if a folder was read. */
  readonly sentences: readonly (Extent & { readonly line: number; readonly source?: string })[];
}

export function textOf({ passages }: AnnotatedFile): FileText {
  const extents: Extent[] = [];
  const sentences: FileText["sentences"][number][] = [];
  const pieces: string[] = [];
  let end = 0;
  for (const { sentences: rows, original } of passages) {
    let t = 0;
    for (const { tokens, lines, source } of rows) {
      const start = end;
      for (const [i, token] of tokens.entries()) {
        t++;
        const touches = original && original.extents[t - 1].end === original.extents[t]?.start;
        const gap = i === tokens.length - 1 ? "\n" : touches ? "" : " ";
        extents.push({ start: end, end: end + token.length });
        pieces.push(token, gap);
        end += token.length + gap.length;
      }
      sentences.push({ start, end: end - 1, line: lines[0], source });
    }
  }
  return { text: pieces.join(""), extents, sentences };
}

/** Where the tokens of `file` lie in a text that has the same characters, white space aside. */
function findTokens(text: string, { rows }: AnnotatedFile): Extent[] {
  const characters = /\S/g;
  return rows.flatMap(({ tokens }) =>
    tokens.map((token) => {
      const { length } = visible(token);
      let start = characters.lastIndex;
      for (let c = 0; c < length; c++) {
        characters.test(text);
        if (c === 0) start = characters.lastIndex - 1;
      }
      return { start, end: characters.lastIndex };
    })
  );
}

/**
 * For files that are aligned: turns either's spans of tokens into spans of the gold file's text.
 * They are listed under the gold sentence in which they start.
 */
export function placeSpans(
  text: FileText,
  [gold, predicted]: readonly [AnnotatedFile, AnnotatedFile],
  spans: readonly [Span[][], Span[][]],
): Span[][][] {
  const loose = comparesCharacters(gold, predicted);
  return [gold, predicted].map((file, f) => {
    const extents = loose ? findTokens(text.text, file) : text.extents;
    const placed = text.sentences.map((): Span[] => []);
    let passed = 0;
    let sentence = 0;
    file.rows.forEach(({ tokens }, s) => {
      for (const span of spans[f][s]) {
        const { start } = extents[passed + span.start];
        const { end } = extents[passed + span.end - 1];
        while (text.sentences[sentence].end < start) sentence++;
        placed[sentence].push({ ...span, start, end });
      }
      passed += tokens.length;
    });
    return placed;
  });
}
