import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { projectPath } from "../../lib/base/files.ts";
import { parseConll } from "../../lib/formats/conll.ts";
import { jsonReader } from "../../lib/formats/json.ts";
import { MAX_SENTENCE_TOKENS } from "../../lib/corpus/limits.ts";
import { readSentences } from "../../lib/formats/read.ts";
import { formatConll, formatJsonLine } from "../../lib/formats/write.ts";
import { testWithPermissions } from "../support.ts";
import { readInPieces } from "./support.ts";

const passages = (text: string, size = 50) => readInPieces(jsonReader, text, size);
function read(text: string) {
  // A line that arrives whole takes a faster road than one that is cut.
  const [cut, whole] = [passages(text), passages(text, 2 ** 16)];
  assert.deepEqual(cut, whole);
  return cut.flatMap(({ sentences }) => sentences).map(({ tokens, spans }) => ({ tokens, spans }));
}
const lines = (...records: unknown[]) =>
  records.map((record) => typeof record === "string" ? record : JSON.stringify(record)).join("\n");

// Python's text[2:13] is "Zab1 kinase". JavaScript's slice would need 3 and 14.
const text = "😀 Zab1 kinase binds.", tokens = ["😀", "Zab1", "kinase", "binds", "."];
const tags = ["O", "B-X", "I-X", "O", "O"], span = { start: 2, end: 13, type: "X" };
const EXPECTED = [{ tokens, spans: [{ start: 1, end: 3, type: "X" }] }];

const SHAPES = {
  "tokens and tags": { tokens, tags },
  "ner_tags in BILOU": { id: 7, tokens, ner_tags: ["O", "B-X", "L-X", "O", "O"], label: 1 },
  "text and spans": { text, spans: [span] },
  "both shapes": { text, tokens, tags, spans: [{ ...span, text: "Zab1 kinase" }] },
  "triples": { text, label: [[2, 13, "X"]] },
  "start_offset": { text, entities: [{ start_offset: 2, end_offset: 13, label: "X" }] },
  "token objects": {
    text,
    tokens: tokens.map((text) => ({ text })),
    spans: [{ start: 2, end: 13, label: "X" }],
  },
  "a span twice, once with spaces": { text, spans: [span, { ...span, start: 1, end: 14 }] },
};
for (const [shape, record] of Object.entries(SHAPES)) {
  Deno.test(`JSON Lines with ${shape} is read`, () => {
    assert.deepEqual(read(lines("", record, " ", { text: "", spans: [] })), EXPECTED);
  });
}

Deno.test("text is cut into sentences and tokens, but only between entities' edges", () => {
  const record = { text: "Zab1-like. Go! Go! Team won.", spans: [[11, 23, "Y"], [0, 4, "X"]] };
  assert.deepEqual(read(lines(record)), [
    { tokens: ["Zab1", "-like", "."], spans: [{ start: 0, end: 1, type: "X" }] },
    {
      tokens: ["Go", "!", "Go", "!", "Team", "won", "."],
      spans: [{ start: 0, end: 5, type: "Y" }],
    },
  ]);
});

const REFUSALS: [what: string, record: unknown, message: RegExp][] = [
  ["a broken line", '{"text": "a', /not valid JSON/],
  ["an array of numbers", [[1]], /expected an object/],
  ["unknown keys", { body: text }, /"tokens" or "text"/],
  ["no tags", { tokens }, /expected "tags"/],
  ["too few tags", { tokens, tags: ["O"] }, /5 tokens but 1 tags/],
  ["numbered tags", { tokens: ["a"], ner_tags: [3] }, /3 is a number.*--labels/],
  ["a misspelt tag", { tokens: ["a"], tags: ["B_X"] }, /did you mean "B-X"/],
  ["a stray I", { tokens: ["a", "b"], tags: ["O", "I-X"] }, /continues no entity/],
  ["a span with no type", { text, spans: [{ start: 0, end: 1 }] }, /"spans" must be/],
  ["a span past the end", { text, spans: [[2, 21, "X"]] }, /past the text's 20 characters/],
  ["a backward span", { text, spans: [[6, 2, "X"]] }, /covers no text/],
  ["UTF-16 offsets", { text, spans: [{ ...span, start: 3, text: "Zab1 kinase" }] }, /code points/],
  ["nested spans", { text, spans: [span, [2, 6, "Y"]] }, /"Zab1 kinase" \(X\) overlaps "Zab1"/],
  ["spans against tags", { text, tokens, tags, spans: [] }, /different entities/],
  ["a span within a token", { text, tokens, spans: [[2, 5, "X"]] }, /"Zab" does not fit/],
  ["tokens of another text", { text: "b", tokens: ["a"], spans: [] }, /do not spell/],
  ["a long sentence", {
    tokens: Array(MAX_SENTENCE_TOKENS + 1).fill("a"),
    tags: Array(MAX_SENTENCE_TOKENS + 1).fill("O"),
  }, /over 5000 tokens/],
];
for (const [what, record, message] of REFUSALS) {
  Deno.test(`JSON Lines with ${what} is refused, with the line and cause`, () => {
    const attempt = () => read(lines({ tokens, tags }, record));
    assert.throws(attempt, { name: "UserError", message: /^Cannot read a, line 2: .*$/ });
    assert.throws(attempt, { message });
  });
}

Deno.test("faults that only a whole file shows are refused", () => {
  assert.throws(() => read(lines({ text, found: [span] })), /no line has "spans"/);
  const inclusive = new Array(5).fill({ text, spans: [{ ...span, end: 12 }] });
  assert.throws(() => read(lines(...inclusive)), /5 of its 5 spans stop one letter short/);
});

Deno.test("a record's own keys and sentences survive writing", () => {
  const line = '{"id":12345678901234567890,"__proto__":1,"text":"A b. C d.","spans":[[5,6,"X"]]}';
  const written = formatJsonLine(passages(line)[0], [[], [{ start: 0, end: 1, type: "X" }]]);
  assert.ok(written.startsWith('{"id":12345678901234567890,"__proto__":1,"text":"A b. C d."'));
  assert.deepEqual(read(written), read(line));
});

Deno.test("what is written reads back, or CoNLL refuses the token", async () => {
  const piece = fc.constantFrom(...'a|1|#|=|"|,| |\t|O|B-X|😀|\u00A0|\uFEFF|token'.split("|"));
  const token = fc.array(piece, { minLength: 1, maxLength: 5 }).map((pieces) => pieces.join(""));
  await fc.assert(
    fc.property(fc.array(token, { minLength: 2, maxLength: 3 }), (tokens) => {
      const spans = [{ start: 1, end: tokens.length, type: "X" }];
      const passage = { sentences: [{ tokens, spans: [], lines: tokens.map(() => 1) }] };
      assert.deepEqual(read(formatJsonLine(passage, [spans])), [{ tokens, spans }]);
      let conll;
      try {
        conll = formatConll(passage, [spans], "iobes", "a.jsonl");
      } catch (error) {
        return assert.match((error as Error).message, /line 1: CoNLL cannot hold/);
      }
      assert.deepEqual(parseConll(conll, "a.tsv").sentences, [{ tokens, spans }]);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

testWithPermissions("version 1 of the lines that tag writes is still read", async () => {
  assert.deepEqual(await readSentences(projectPath("tests/fixtures/tagged-v1.jsonl")), [
    ...EXPECTED,
    { tokens: ["So", "do", "T", "cells", "."], spans: [{ start: 2, end: 4, type: "cell_type" }] },
  ]);
});

testWithPermissions("files are decoded across the edges of their pieces", async (folder) => {
  const path = join(folder, "a.txt"), count = 66_000;
  // Over eleven pieces, an edge falls at each place in these 11 bytes.
  const bytes = new TextEncoder().encode("\uFEFF" + "😀a\tO\r\n\r\n".repeat(count));
  await Deno.writeFile(path, bytes);
  assert.deepEqual(
    await readSentences(path),
    new Array(count).fill({ tokens: ["😀a"], spans: [] }),
  );
  await Deno.writeFile(path, Uint8Array.of(0xe9, 9, 79), { append: true });
  await assert.rejects(readSentences(path), { message: /line 132001: .*not UTF-8/ });
  await Deno.writeTextFile(path, "a\0\t\0O\0");
  await assert.rejects(readSentences(path), { message: /line 1: .*not UTF-8/ });
  await Deno.writeTextFile(path, `\uFEFF${lines({ tokens, tags })}\r\n`);
  assert.deepEqual(await readSentences(path), EXPECTED);
});
