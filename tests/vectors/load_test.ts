import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { UserError } from "../../lib/base/errors.ts";
import { sha256 } from "../../lib/base/hash.ts";
import { encodeVectors } from "../../lib/vectors/format.ts";
import { fingerprintVectors, loadVectors } from "../../lib/vectors/load.ts";
import { testWithPermissions } from "../support.ts";

type Content = string | Uint8Array;
type Row = [word: Content, ...numbers: number[]];

const joined = (...parts: Content[]) => Buffer.concat(parts.map((part) => Buffer.from(part)));

function binary(rows: Row[], { ending = "\n", count = rows.length } = {}): Buffer {
  const encoded = rows.map(([word, ...numbers]) =>
    joined(word, " ", new Uint8Array(Float32Array.from(numbers).buffer), ending)
  );
  return Buffer.concat([joined(`${count} ${rows[0].length - 1}\n`), ...encoded]);
}

function vectorsOf(rows: Row[]) {
  return {
    words: rows.map(([word]) => word as string),
    dimensions: rows[0].length - 1,
    values: Float32Array.from(rows.flatMap(([, ...numbers]) => numbers)),
  };
}

async function load(folder: string, content: Content, name = "v.txt", wanted?: string[]) {
  await Deno.writeFile(join(folder, name), joined(content));
  return await loadVectors(join(folder, name), wanted && new Set(wanted));
}

// These numbers lie on the 4-bit grid, so every format holds them exactly.
const ROWS: Row[] = [["cell", 0.5, -7.5], ["α", 15, 13], ["2", -3.75, 0.25]];
const GLOVE = "cell 0.5 -7.5\nα 15 13\n2 -3.75 0.25\n";
const TEXT = `3 2\n${GLOVE}`;
const OWN = encodeVectors(vectorsOf(ROWS), {});

const SAME: [kind: string, content: Content, name?: string][] = [
  ["word2vec text", TEXT],
  ["GloVe", GLOVE],
  ["word2vec binary", binary(ROWS)],
  ["binary with no line feeds", binary(ROWS, { ending: "" })],
  ["text named .bin", TEXT, "v.bin"],
  ["our own format", OWN],
  ["CRLF", TEXT.replaceAll("\n", "\r\n")],
  ["a byte-order mark before a header", `\ufeff${TEXT}`],
  ["a byte-order mark before a word", `\ufeff${GLOVE}`],
  ["trailing spaces", TEXT.replaceAll("\n", " \r\n")],
  ["leading spaces", TEXT.replace(/^/gm, "  ")],
  ["tabs", TEXT.replaceAll(" ", "\t")],
  ["aligned columns", TEXT.replaceAll(" ", "   ")],
  ["blank lines", `\n${TEXT.replaceAll("\n", "\n \n")}`],
  ["no final line feed", TEXT.trimEnd()],
  ["other spellings of numbers", "cell .5 -75E-1\nα +15. 1.3e+01\n2 -3.750 0.25"],
  ["a row for the empty word", `4 2\n 1 1\n${GLOVE}`],
  ["later spellings of a word", `${GLOVE.replace("cell", "Cell")}cell 9 9\nΑ 9 9\n`],
  ["gzipped text", gzipSync(TEXT), "v.txt.gz"],
  ["gzipped binary", gzipSync(binary(ROWS)), "v.bin.GZ"],
  ["gzip in two members", joined(gzipSync("3 2\n"), gzipSync(GLOVE)), "v.gz"],
];

for (const [kind, content, name] of SAME) {
  testWithPermissions(`loadVectors() reads ${kind}`, async (folder) => {
    assert.deepEqual(await load(folder, content, name), vectorsOf(ROWS));
    const wanted = ["2", "absent", "cell"];
    assert.deepEqual(await load(folder, content, name, wanted), vectorsOf([ROWS[0], ROWS[2]]));
  });
}

testWithPermissions("words may be, or hold, spaces of any kind", async (folder) => {
  const expected = vectorsOf([["\u00a0", 0.5, 1], ["t cell", 2, 3]]);
  assert.deepEqual(await load(folder, "2 2\n\u00a0 0.5 1\nT cell 2 3\n"), expected);
  const words = [
    ". . .",
    "\u2028",
    "\u0085",
    "a\u3000b",
    "#",
    "nan",
    "__proto__",
    "\ufffd",
    "\x01",
  ];
  assert.deepEqual(
    (await load(folder, words.map((word) => `${word} 1 2\n`).join(""))).words,
    words,
  );
  assert.deepEqual((await load(folder, "a 1 2\nIL 2\t3 4\nIL 2 gene 5 6\n")).words, [
    "a",
    "il 2",
    "il 2 gene",
  ]);
});

testWithPermissions(
  "binary numbers may hold the bytes of spaces and line feeds",
  async (folder) => {
    const awkward = new Float32Array(Uint8Array.of(10, 32, 13, 10, 32, 32, 10, 32).buffer);
    const rows: Row[] = [["a", ...awkward], ["b", 1, 2], ["c", ...awkward]];
    assert.deepEqual(await load(folder, binary(rows, { ending: "" })), vectorsOf(rows));
  },
);

testWithPermissions("a word that is not UTF-8 is left out, and the rest load", async (folder) => {
  const cut = joined("a", "α".repeat(60)).subarray(0, 98), stray = Buffer.from("it\x92s", "latin1");
  for (const word of [cut, stray]) {
    const row = joined(word, " 1 2\n");
    for (
      const file of [
        binary([[word, 1, 2], ...ROWS]),
        joined(row, GLOVE),
        joined("4 2\n", row, GLOVE),
      ]
    ) {
      assert.deepEqual(await load(folder, file), vectorsOf(ROWS));
    }
  }
});

testWithPermissions("rows are whole across the pieces of a large file", async (folder) => {
  const rows = Array.from(
    { length: 3000 },
    (_, r): Row => [`w${r}`, ...Array.from({ length: 300 }, (_, c) => r + c / 4)],
  );
  const text = rows.map((row) => row.join(" ")).join("\n");
  for (const content of [text, binary(rows)]) {
    assert.deepEqual(await load(folder, content), vectorsOf(rows));
    assert.equal(await fingerprintVectors(join(folder, "v.txt")), sha256(content));
  }
});

const REFUSED: [kind: string, content: Content, message: RegExp, name?: string][] = [
  ["an empty file", "\n", /it is empty/],
  ["a header alone", "0 2\n", /no words/],
  ["too few numbers", "a 1 2\n\nb 1\n", /line 3: expected a word and 2 numbers, .* found 1/],
  ["too many numbers", "2 2\na 1 2\nb 1 2 3\n", /line 3: .* found 3; if "b 1" is one word/],
  ["too many numbers after a tab", "a\t1\t2\nb\t1\t2\t3\n", /line 2: .* found 3/],
  ["a column of text after the word", "a\tNN\t1\t2\nb\tVB\t3\t4\n", /line 1: .* found "NN"/],
  ["a phrase with too few numbers", "a 1 2\nT cell 2\n", /line 2: .* found "cell"/],
  ["two rows run together", "a 1 2\nb 0.5 1c 3 4\n", /line 2: .* found "1c"/],
  ["a gap in the first row", "a 0.5 NA 1\nb 1 2 3\n", /line 1: .* found "NA"/],
  ["vectors without words", "0.5\t1\n2.5\t3\n", /line 1: expected .* a word and numbers/],
  ["decimal commas", "1 2\na 0,5 1\n", /line 2: expected a number, but found "0,5"/],
  ["a typeset minus", "1 2\na 1 −1\n", /line 2: expected a number, but found "−1"/],
  ["hexadecimal", "1 2\na 0x10 1\n", /line 2: expected a number/],
  ["nan", "a 1 nan\n", /line 1: "nan" is not a finite/],
  ["a number too large for float32", "a 1 2\nb 1e39 2\n", /line 2: "1e39" is not a finite/],
  ["binary NaN", binary([["a", 1, 2], ["b", NaN, 2]]), /binary row 2: NaN is not a finite/],
  ["missing rows", `4 2\n${GLOVE}`, /promises 4 words, but it holds 3; it may be cut short/],
  ["extra rows", binary(ROWS, { count: 2 }), /promises 2 words, but it holds 3$/],
  ["cut binary", binary(ROWS).subarray(0, -3), /binary row 3: the file is cut short/],
  ["cut safetensors", OWN.subarray(0, -3), /cut short inside "words"/],
  ["cut gzip", gzipSync(GLOVE).subarray(0, -9), /not a whole gzip file/, "v.gz"],
  ["text named .gz", GLOVE, /not a whole gzip file/, "v.gz"],
  ["gzip named .txt", gzipSync(GLOVE), /must end in .gz/],
  ["a zip archive", "PK\x03\x04rest", /unpack it first/],
  ["UTF-16", Buffer.from(`\ufeff${TEXT}`, "utf16le"), /save it as UTF-8/],
  [
    "Latin-1",
    Buffer.from("a 1\nnaïve 2\n".repeat(30), "latin1"),
    /30 of its 60 words are not UTF-8/,
  ],
  ["bare carriage returns", GLOVE.replaceAll("\n", "\r"), /line 1: .* bare carriage return/],
  ["a corpus", "Tat\tB-protein\n", /line 1: expected a word2vec header/],
  ["too many dimensions", "1 99999\n", /line 1: 99999 dimensions are more than the limit/],
  ["an endless line", `a 1\n${"b".repeat(2 ** 21)}`, /line 2: .* limit of 1048576 bytes/],
  ["an endless binary word", joined(binary(ROWS), "b".repeat(2 ** 21)), /row 4: .* limit/],
];

for (const [kind, content, message, name = "v.txt"] of REFUSED) {
  testWithPermissions(`loadVectors() refuses ${kind}`, async (folder) => {
    await assert.rejects(load(folder, content, name), (error) => {
      assert.ok(error instanceof UserError && error.message.includes(join(folder, name)));
      assert.match(error.message, message);
      return true;
    });
  });
}

testWithPermissions("a row of the wrong length is refused even if unwanted", async (folder) => {
  await assert.rejects(load(folder, "a 1 2\nb 1\n", "v.txt", ["a"]), /line 2/);
});

testWithPermissions("a missing file or a folder gets one clear line", async (folder) => {
  for (const read of [loadVectors, fingerprintVectors]) {
    for (const name of ["absent", "absent.gz"]) {
      await assert.rejects(read(join(folder, name)), /^UserError: Cannot read .*: no such file$/);
    }
    await assert.rejects(read(folder), /^UserError: Cannot read /);
  }
});
