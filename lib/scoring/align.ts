/** Whether a gold file and a predicted one hold the same text, and where they part if not. */
import { UserError } from "../base/errors.ts";
import type { AnnotatedFile } from "../corpus/read.ts";
import type { Span } from "../corpus/sentence.ts";
import { quoted } from "../corpus/text.ts";

/** A thing that both files must have at the same place, and how a message shows it. */
interface Step {
  key: string;
  line: number;
  shown: () => string;
}

const visible = (token: string) => token.replace(/\s/g, "");

function* tokenSteps({ rows }: AnnotatedFile): Generator<Step> {
  for (const { tokens, lines } of rows) {
    for (const [t, key] of tokens.entries()) {
      yield { key, line: lines[t], shown: () => `has ${quoted(key)}` };
    }
    const shown = () => `ends the sentence after ${quoted(tokens.at(-1)!)}`;
    yield { key: "", line: lines.at(-1)!, shown };
  }
}

function* characterSteps({ rows }: AnnotatedFile): Generator<Step> {
  for (const { tokens, lines } of rows) {
    for (const [t, token] of tokens.entries()) {
      for (const key of visible(token)) {
        yield { key, line: lines[t], shown: () => `has ${quoted(token)}` };
      }
    }
  }
}

/**
 * Tokens and sentences must match. Where a file gives only text, its tokens are our own choice, so
 * the characters alone must, white space aside.
 */
export function requireAligned(gold: AnnotatedFile, predicted: AnnotatedFile): void {
  const files = [gold, predicted], loose = comparesCharacters(gold, predicted);
  const walks = files.map(loose ? characterSteps : tokenSteps);
  while (true) {
    const steps: (Step | undefined)[] = walks.map((walk) => walk.next().value);
    if (!steps[0] && !steps[1]) return;
    if (steps[0]?.key === steps[1]?.key) continue;
    const [first, second] = files.map(({ name, rows }, f) =>
      steps[f]
        ? `${name}, line ${steps[f].line} ${steps[f].shown()}`
        : `${name} ends after line ${rows.at(-1)!.lines.at(-1)}`
    );
    throw new UserError(`Cannot line up the files: ${first}, but ${second}`);
  }
}

export function comparesCharacters(...files: AnnotatedFile[]): boolean {
  return files.some(({ passages }) => passages.some(({ segmented }) => segmented));
}

/** Each sentence's spans as one list over the file's visible characters, whatever its tokens. */
export function characterSpans({ rows }: AnnotatedFile, spans: readonly Span[][]): Span[] {
  let passed = 0;
  return rows.flatMap(({ tokens }, s) => {
    const edges = [passed, ...tokens.map((token) => passed += visible(token).length)];
    return spans[s].map(({ start, end, type }) => ({ start: edges[start], end: edges[end], type }));
  });
}
