/** Lining a predicted file up with a gold one, or saying where they part. */
import { UserError } from "../base/errors.ts";
import { quoted } from "../base/text.ts";
import type { Span } from "../corpus/sentence.ts";
import type { AnnotatedFile } from "../formats/read.ts";
import {
  type Extent,
  extentsBySentence,
  inCharacters,
  type TokenisedText,
} from "../text/passage.ts";

const visible = (token: string) => token.replace(/\s/g, "");

/** What both files must have: each token and then "" for a sentence's end, or each character. */
function* stepsOf({ rows }: AnnotatedFile, byCharacter: boolean) {
  for (const sentence of rows) {
    for (const [t, token] of sentence.tokens.entries()) {
      for (const key of byCharacter ? visible(token) : [token]) yield { key, sentence, t };
    }
    if (!byCharacter) yield { key: "", sentence, t: sentence.tokens.length - 1 };
  }
}

function requireAligned(files: readonly AnnotatedFile[], byCharacter: boolean): void {
  const walks = files.map((file) => stepsOf(file, byCharacter));
  while (true) {
    const steps = walks.map((walk) => walk.next().value || undefined);
    if (!steps[0] && !steps[1]) return;
    if (steps[0]?.key === steps[1]?.key) continue;
    const [first, second] = files.map(({ name, rows }, f) => {
      if (!steps[f]) return `${name} ends after line ${rows.at(-1)!.lines.at(-1)}`;
      const { key, sentence: { tokens, lines, source = name }, t } = steps[f];
      const what = key ? "has" : "ends the sentence after";
      return `${source}, line ${lines[t]} ${what} ${quoted(tokens[t])}`;
    });
    throw new UserError(`Cannot line up the files: ${first}, but ${second}`);
  }
}

/** A file as one text, a sentence a line. Tokens that touched in the file's own text still do. */
export interface FileText extends TokenisedText {
  /** Each sentence's stretch of the text, and its line, with its file if a folder was read. */
  readonly sentences: (Extent & { readonly line: number; readonly source?: string })[];
}

function textOf({ passages }: AnnotatedFile): FileText {
  const extents: Extent[] = [];
  const sentences: FileText["sentences"] = [];
  let text = "";
  for (const { sentences: rows, original } of passages) {
    let next = 0;
    for (const { tokens, lines, source } of rows) {
      const start = text.length;
      for (const [t, token] of tokens.entries()) {
        const touches = original &&
          original.extents[next - 1]?.end === original.extents[next].start;
        if (t > 0 && !touches) text += " ";
        extents.push({ start: text.length, end: text.length + token.length });
        text += token;
        next++;
      }
      sentences.push({ start, end: text.length, line: lines[0], source });
      text += "\n";
    }
  }
  return { text, extents, sentences };
}

/** Where the tokens of `file` lie in a text that has the same characters, white space aside. */
function findTokens(text: string, { rows }: AnnotatedFile): Extent[] {
  const characters = /\S/g;
  return rows.flatMap(({ tokens }) => tokens).map((token) => {
    let start = characters.lastIndex;
    for (let c = 0, { length } = visible(token); c < length; c++) {
      characters.test(text);
      if (c === 0) start = characters.lastIndex - 1;
    }
    return { start, end: characters.lastIndex };
  });
}

/**
 * Tokens and sentences must match. Where a file gives only text, its tokens are our own choice, so
 * the characters alone must, white space aside. `place` then turns either file's spans of tokens
 * into spans of the gold file's `text`, listed under the gold sentence in which they start.
 */
export function align(gold: AnnotatedFile, predicted: AnnotatedFile) {
  const files = [gold, predicted];
  const byCharacter = files.some(({ passages }) => passages.some(({ segmented }) => segmented));
  requireAligned(files, byCharacter);
  const text = textOf(gold);

  function place(file: AnnotatedFile, spans: readonly (readonly Span[])[]): Span[][] {
    const extents = byCharacter ? findTokens(text.text, file) : text.extents;
    const placed = text.sentences.map((): Span[] => []);
    let sentence = 0;
    extentsBySentence(file.rows, { ...text, extents }).forEach((own, s) => {
      for (const span of spans[s].map((span) => inCharacters(span, own))) {
        while (text.sentences[sentence].end < span.start) sentence++;
        placed[sentence].push(span);
      }
    });
    return placed;
  }
  return { text, place };
}
