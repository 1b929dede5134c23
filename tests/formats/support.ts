import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Sentence } from "../../lib/corpus/sentence.ts";
import type { ReaderOptions, ReadOptions } from "../../lib/formats/options.ts";
import { readSentences } from "../../lib/formats/read.ts";
import { FileContext, type Reader } from "../../lib/formats/file.ts";
import type { Passage } from "../../lib/text/passage.ts";
import { testWithPermissions } from "../support.ts";

type MakeReader = (file: FileContext) => Reader;

/** The passages that a reader gives for each of `pieces`, and then at the file's end. */
export function batchesOf(
  make: MakeReader,
  pieces: string[],
  options?: ReaderOptions,
): Passage[][] {
  const file = new FileContext("a", options);
  const reader = make(file);
  const batches = pieces.map((piece) => {
    reader.push(piece);
    return file.passages.splice(0);
  });
  reader.end();
  file.finish();
  return [...batches, file.passages];
}

/** What a reader makes of `text`, given in pieces of `size` code points. */
export function readInPieces(
  make: MakeReader,
  text: string,
  size = 2 ** 16,
  options?: ReaderOptions,
) {
  return batchesOf(make, text.match(new RegExp(`.{1,${size}}`, "gsu")) ?? [], options).flat();
}

export type Files = Record<string, string | Uint8Array>;

/** Saves files in a new folder under `folder`, and returns the path of the first, or of `target`. */
export function save(folder: string, files: Files, target = Object.keys(files)[0]): string {
  const own = mkdtempSync(join(folder, "case-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(own, name)), { recursive: true });
    writeFileSync(join(own, name), content);
  }
  return join(own, target);
}

/** As in `[Ana Ruiz]PER waits | …`, with bars between sentences. */
export function shown(sentences: readonly Sentence[]): string {
  return sentences.map(({ tokens, spans }) => {
    const words = [...tokens];
    for (const { start, end, type } of spans) {
      words[start] = `[${words[start]}`;
      words[end - 1] += `]${type}`;
    }
    return words.join(" ");
  }).join(" | ");
}

/** A string is the sentences, and a pattern the refusal. `said` matches the notes and warnings. */
export type Case = [
  what: string,
  files: Files,
  expected: string | RegExp,
  options?: ReadOptions & { said?: RegExp },
];

export const json = (...records: unknown[]) => ({
  "a.jsonl": records.map((r) => JSON.stringify(r)).join("\n"),
});

export const firstOf = (files: Files) => Object.keys(files)[0].split("/")[0];

export function testCases(kind: string, cases: readonly Case[]): void {
  testWithPermissions(`${kind} are read or refused`, async (folder, context) => {
    for (const [what, files, expected, { said, ...options } = {}] of cases) {
      await context.step(what, async () => {
        const messages: string[] = [], listen = (message: string) => void messages.push(message);
        const read = readSentences(save(folder, files, firstOf(files)), {
          ...options,
          onWarning: listen,
          onNote: listen,
        });
        if (typeof expected === "string") assert.equal(shown(await read), expected);
        else await assert.rejects(read, { name: "UserError", message: expected });
        if (said) assert.match(messages.join("\n"), said);
      });
    }
  });
}
