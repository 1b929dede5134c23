/**
 * `deno run -A tests/tagger/score_running_text.ts MODEL FILE`: a model's F1 on a corpus's own tokens,
 * and on the same sentences written out as one text. docs/training.md quotes the results.
 */
import { readSentences } from "../../lib/corpus/read.ts";
import type { Sentence, Span } from "../../lib/corpus/sentence.ts";
import { scoreEntities } from "../../lib/scoring/f1.ts";
import { tagText, tagTokens } from "../../lib/tagger/entities.ts";
import { loadModel } from "../../lib/tagger/model_file.ts";
import { rejoin } from "../corpus/rejoin.ts";

const tagger = await loadModel(Deno.args[0]), gold = await readSentences(Deno.args[1]);
const brackets = new Map(tagger.convention?.spellings.map(([bracket, name]) => [name, bracket]));
const written = (token: string) => brackets.get(token) ?? token;

/** Both sides are compared by their characters, white space aside. */
function characterSpans(sentences: readonly Sentence[]): Span[] {
  let passed = 0;
  return sentences.flatMap(({ tokens, spans }) => {
    const edges = [passed, ...tokens.map((token) => passed += written(token).length)];
    return spans.map(({ start, end, type }) => ({ start: edges[start], end: edges[end], type }));
  });
}

// A heading with no stop is a paragraph.
const text = gold.map(({ tokens }) => rejoin(tokens.map(written)))
  .map((sentence) => sentence + (/[.?!]\W*$/.test(sentence) ? " " : "\n\n")).join("");
const visible = [0];
for (let i = 0; i < text.length; i++) visible.push(visible[i] + (/\s/.test(text[i]) ? 0 : 1));
const inText = (convention: typeof tagger.convention) =>
  tagText({ ...tagger, convention }, text).map(({ start, end, type }) => ({
    start: visible[start],
    end: visible[end],
    type,
  }));

const found = {
  "own tokens": characterSpans(tagTokens(tagger, gold.map(({ tokens }) => tokens))),
  "running text": inText(tagger.convention),
  "without its convention": inText(undefined),
};
for (const [name, spans] of Object.entries(found)) {
  console.log(
    name,
    scoreEntities([characterSpans(gold)], [spans], tagger.types).micro.f1.toFixed(2),
  );
}
