import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { UserError } from "../../lib/base/errors.ts";
import { MAX_SENTENCE_TOKENS, MAX_TOKEN_LENGTH, MAX_TYPES } from "../../lib/corpus/limits.ts";
import { spansToTags } from "../../lib/corpus/schemes.ts";
import { toyDataset } from "../../lib/corpus/toy.ts";
import { conllReader } from "../../lib/formats/columns/conll_reader.ts";
import { SAMPLE_ROWS } from "../../lib/formats/columns/layout.ts";
import { FileContext } from "../../lib/formats/file.ts";
import { parseConll, parseRows, readConll } from "../../lib/formats/conll.ts";
import { testWithPermissions } from "../support.ts";
import { batchesOf, readInPieces } from "./support.ts";

const read = (text: string) => parseConll(text, "a.tsv").sentences;
const CLEAN = 'Zab1\tB-protein\nkinase\tI-protein\n"\tO\n\n#\tO\nβ-Küx\tB-DNA\n,\tO\n';
const EXPECTED = [
  { tokens: ["Zab1", "kinase", '"'], spans: [{ start: 0, end: 2, type: "protein" }] },
  { tokens: ["#", "β-Küx", ","], spans: [{ start: 1, end: 2, type: "DNA" }] },
];
const eachRow = (write: (token: string, tag: string) => string) =>
  CLEAN.replace(/^(.+)\t(.+)$/gm, (_, token, tag) => write(token, tag));
const quote = (cell: string) => `"${cell.replaceAll('"', '""')}"`;
let rowNumber = 0;

const SAVED_FORMS = {
  "tabs": CLEAN,
  "spaces": CLEAN.replaceAll("\t", " "),
  "aligned columns": eachRow((token, tag) => `  ${token.padEnd(9)}${tag} \t`),
  "padded tabs": eachRow((token, tag) => `${token} \t\t ${tag}\t`),
  "CRLF": CLEAN.replaceAll("\n", "\r\n"),
  "CR": CLEAN.replaceAll("\n", "\r"),
  "byte-order marks": "\uFEFF" + CLEAN.replace("\n\n", "\n\n\uFEFF"),
  "blank lines with spaces": "\n" + CLEAN.replace("\n\n", "\n \t\n\n  \n"),
  "no final newline": CLEAN.trimEnd(),
  "document markers": "-DOCSTART- -X- O O\n" + CLEAN.replace("\n\n", "\n-DOCSTART-\tO\n"),
  "columns before the tag": eachRow((token, tag) => `${token} NN B-NP ${tag}`),
  "columns after the tag": eachRow((token, tag) => `${token}\t${tag}\t0.9`),
  "a note on some rows": eachRow((token, tag) => `${token}\t${tag}\t${tag === "O" ? "" : "sure"}`),
  "numbered rows": eachRow((token, tag) => `${rowNumber++ % 3 + 1}\t${token}\t${tag}`),
  "CoNLL-U's ten columns": `1-2${"\t_".repeat(9)}\n` +
    eachRow((token, tag) => `${rowNumber++ % 3 + 1}\t${token}${"\t_".repeat(7)}\t${tag}`),
  "column names": "Token\tLabel\n" + CLEAN,
  "comments": "# id 7 domain=en\n" + CLEAN.replace("\n\n", "\n\n# text = vitamin O\n"),
  "a spreadsheet's quotes": CLEAN.replace(/^[",]/gm, quote),
  "every cell quoted": eachRow((token, tag) => `${quote(token)}\t${quote(tag)}`),
};
for (const [form, text] of Object.entries(SAVED_FORMS)) {
  Deno.test(`a file with ${form} is read`, () => assert.deepEqual(read(text), EXPECTED));
}

Deno.test("every scheme gives the same sentences", () => {
  const { test } = toyDataset({ train: 0, devel: 0, test: 50 });
  for (const scheme of ["iob1", "iob2", "iobes", "bilou"] as const) {
    const text = test.map(({ tokens, spans }) =>
      spansToTags(spans, tokens.length, scheme).map((tag, t) => `${tokens[t]} ${tag}\n`).join("")
    ).join("\n");
    assert.deepEqual(parseConll(text, "toy"), { sentences: test, scheme });
  }
});

Deno.test("a B in IOB1 parts two entities", () => {
  const [{ spans }] = read("a I-X\nb B-X\nc I-X\nd O");
  assert.deepEqual(spansToTags(spans, 4, "iobes"), ["S-X", "B-X", "E-X", "O"]);
});

Deno.test("tokens and types that look like syntax are ordinary", () => {
  const tokens = [
    "#",
    "#tag",
    "\u00A0",
    "\uFEFF",
    "__proto__",
    "O",
    "B-X",
    "1",
    '""',
    '"hi"',
    "text",
  ];
  for (const token of tokens) {
    for (const gap of [" ", "\t"]) {
      for (const type of ["NP", "__proto__", "constructor", "=A1"]) {
        assert.deepEqual(read(`${token}${gap}B-${type}\n40${gap}I-${type}`), [
          { tokens: [token, "40"], spans: [{ start: 0, end: 2, type }] },
        ]);
      }
    }
  }
  assert.deepEqual(read("# # B-NP\n40 CD I-NP")[0].tokens, ["#", "40"]);
  assert.deepEqual(read("T cell\tB-cell type"), [
    { tokens: ["T cell"], spans: [{ start: 0, end: 1, type: "cell type" }] },
  ]);
});

const manyTypes = (count: number) =>
  Array.from({ length: count }, (_, i) => `a B-T${i}\n`).join("");

const REFUSALS: [what: string, text: string, message: RegExp][] = [
  ["a cut entity", "IL-4 B-DNA\n\npromoter E-DNA\n. O", /line 1: .*1 entity is cut.*misplaced/],
  ["an entity cut twice", "a O\nb B-X\n\nc I-X\n\nd I-X", /line 2: .*1 entity is cut/],
  ["two cut entities", "a B-X\nb I-X\n\nc I-X\n\n".repeat(2), /line 2: .*2 entities are cut/],
  ["a stray I", "a B-X\nb O\nc I-X", /line 3: "I-X" continues no entity.*IOB2/],
  ["an open entity", "a S-X\nb B-X\nc O", /line 2: "B-X" leaves its entity open.*IOBES/],
  ["an underscore", "a B_X\nb I_X", /line 1: unknown tag "B_X"; did you mean "B-X"\?/],
  ["a misspelt last column", "a B-NP B_X", /line 1: unknown tag "B_X"/],
  ["lower case", "a O\nb b-X", /line 2: .*did you mean "B-X"/],
  ["a bare type among tags", "a B-X\nb PER", /line 2: unknown tag "PER"; expected/],
  ["a zero", "a 0", /did you mean "O"/],
  ["an invisible character", "a B-X\u00A0", /"B-X\\u\{a0\}"; did you mean "B-X"/],
  ["a missing tag", "a O\n\nb", /line 3: expected a token and a tag/],
  ["no separator", "a/O", /line 1: .*tab, space or comma/],
  ["a missing column", "a B-NP O\nb I-NP", /line 2: found 2 columns, but line 1 has 3/],
  ["a space in a token", "a O\nT cell B-X", /line 2: found 3 columns/],
  ["a lost line break", "a O\nb O c O", /line 2: found 4 columns/],
  ["markup", '<?xml version="1.0"?>\n<a>', /line 1: this is neither CoNLL .*<\?xml/],
  ["no sentences", "-DOCSTART- O\n\n", /holds no sentences/],
  ["a long sentence", "a O\n\n" + "a O\n".repeat(MAX_SENTENCE_TOKENS + 1), /line 3: .*blank line/],
  ["a long token", "a".repeat(MAX_TOKEN_LENGTH + 1) + " O", /line 1: .{60,120} characters$/],
  ["too many types", manyTypes(MAX_TYPES + 1), new RegExp(`line ${MAX_TYPES + 1}: .*types`)],
];
for (const [what, text, message] of REFUSALS) {
  Deno.test(`a file with ${what} is refused, with the cause`, () => {
    assert.throws(() => read(text), { name: "UserError", message });
  });
}

Deno.test("input at each limit is read", () => {
  assert.equal(read("a O\n".repeat(MAX_SENTENCE_TOKENS))[0].tokens.length, MAX_SENTENCE_TOKENS);
  assert.equal(read("a".repeat(MAX_TOKEN_LENGTH) + " O")[0].tokens[0].length, MAX_TOKEN_LENGTH);
  assert.equal(read(manyTypes(MAX_TYPES))[0].spans.length, MAX_TYPES);
});

Deno.test("any text gives sentences or one line that names the file", async () => {
  const piece = fc.constantFrom(...'a,1,#,",O,B-X,I-X,E-X,B_, , ,\t,\n,\n,\r,\uFEFF'.split(","));
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 14 }), (pieces) => {
      try {
        assert.ok(read(pieces.join("")).every(({ tokens }) => tokens.every(Boolean)));
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        assert.match(error.message, /^Cannot read a\.tsv.*$/);
      }
    }),
    { seed: 1, numRuns: 3000 },
  );
});

Deno.test("a late row is read or refused alike, whether it arrives whole or in pieces", async () => {
  const openings = [
    "a\tO\nb\tB-X\n\n",
    "a O\nb B-X\n\n",
    "a\nb\n\n",
    ...["a NN O\n\n", "a\tB-X\tsure\n\n", "O\ta\n\n", "1\ta\tO\n2\tb\tO\n"].map((row) =>
      row.repeat(SAMPLE_ROWS + 1)
    ),
    "token\ttag\n" + "a\tO\n\n".repeat(SAMPLE_ROWS),
  ];
  const cell = fc.constantFrom(
    ...'1,2,a,a,O,O,O,B-X,I-X,?,#,"a",,-DOCSTART-,```,\uFEFFa,token,tag,EndOfSentence,# UNCHECKED'
      .split(","),
  );
  const row = fc.tuple(fc.array(cell, { maxLength: 3 }), fc.constantFrom("\t", "\t", " "))
    .map(([cells, gap]) => `${cells.join(gap)}\n`);
  const late = fc.array(row, { minLength: 1, maxLength: 4 }).map((rows) => `\n${rows.join("")}`);
  for (const opening of openings) {
    for (const tags of [true, false]) {
      // The sample is read once. A refusal leaves a reader in the same state on either road.
      const [whole, cut] = [Infinity, 1].map((size) => {
        const file = new FileContext("a", { tags });
        const reader = conllReader(file);
        reader.push(opening);
        return (text: string) => {
          file.passages.length = 0;
          try {
            for (let at = 0; at < text.length; at += size) reader.push(text.slice(at, at + size));
            reader.push("\n");
          } catch (error) {
            return `${error}`.replace(/line \d+/g, "line");
          }
          return file.passages.flatMap(({ sentences, document }) =>
            sentences.map(({ tokens, tags }) => [tokens, tags, document])
          );
        };
      });
      await fc.assert(
        fc.property(late, (text) => assert.deepEqual(whole(text), cut(text))),
        { seed: 1, numRuns: 300, endOnFailure: true },
      );
    }
  }
});

Deno.test("lines are counted alike however they arrive", () => {
  const read = (size: number) => readInPieces(conllReader, `${CLEAN}\n`.repeat(3), size);
  assert.deepEqual(read(2 ** 16), read(1));
  assert.deepEqual(read(2 ** 16).at(-1)!.sentences[0].lines, [21, 22, 23]);
});

Deno.test("rows keep ill-formed tags and their lines", () => {
  const [{ tags, lines }] = parseRows("-DOCSTART- O\n\na E-X\nb B-Y", "a.tsv");
  assert.deepEqual({ tags, lines }, { tags: ["E-X", "B-Y"], lines: [3, 4] });
});

Deno.test("a stream yields each sentence at its blank line, and may lack tags", () => {
  const batches = batchesOf(conllReader, ["a\n", "b\n", "\n", "c NN"], { tags: false });
  assert.deepEqual(
    batches.map((batch) => batch.flatMap(({ sentences }) => sentences[0].tokens)),
    [[], [], ["a", "b"], [], ["c NN"]],
  );
});

testWithPermissions("a file is read as UTF-8 or refused", async (folder) => {
  const path = join(folder, "a.tsv");
  await assert.rejects(readConll(path), { name: "UserError", message: /a\.tsv: no such file/ });
  await Deno.writeTextFile(path, CLEAN);
  assert.deepEqual(await readConll(path), { sentences: EXPECTED, scheme: "iob2" });
  await Deno.writeFile(path, Uint8Array.from("a O\r\nnaïve O", (c) => c.charCodeAt(0)));
  await assert.rejects(readConll(path), { name: "UserError", message: /line 2: .*not UTF-8/ });
  await Deno.writeFile(path, Uint8Array.of(0xff, 0xfe, 97, 0));
  await assert.rejects(readConll(path), { message: /line 1: .*it is UTF-16.*--out/ });
});
