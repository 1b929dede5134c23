import assert from "node:assert/strict";
import * as fc from "fast-check";
import { MAX_TOKEN_LENGTH } from "../../lib/corpus/limits.ts";
import { FileContext } from "../../lib/formats/file.ts";
import { plainTextReader } from "../../lib/formats/plain_text.ts";
import { batchesOf, readInPieces } from "./support.ts";

const read = (text: string, size?: number, lines = false) =>
  readInPieces(plainTextReader, text, size, { lines });
/** Spaces part tokens, and bars part sentences. */
const shown = (text: string, lines = false) =>
  read(text, undefined, lines).map(({ sentences }) => sentences[0].tokens.join(" ")).join(" | ");

const CASES: [what: string, text: string, expected: string][] = [
  ["names", "IL-2, NF-kappa B/Rel and PU.1 (CD4+).", "IL-2 , NF-kappa B/Rel and PU.1 ( CD4+ ) ."],
  ["numbers", "Up 2.5% (p<0.05; 3 +/- 1).", "Up 2.5 % ( p < 0.05 ; 3 +/- 1 ) ."],
  ["apostrophes", `Zab1's 5'-UTR is "odd"...`, `Zab1 's 5'-UTR is " odd " ...`],
  ["a final letter", "It binds NF-kappa B. Why? So!", "It binds NF-kappa B . | Why ? | So !"],
  ["short forms", "See Fig. 2, e.g. Zab1 vs. Zab2.", "See Fig. 2 , e.g. Zab1 vs. Zab2 ."],
  ["initials", "Ada B. King grew E. coli.", "Ada B. King grew E. coli ."],
  ["wrapped lines", "The Zab1\nKinase of E.\ncoli binds.", "The Zab1 Kinase of E. coli binds ."],
  ["a sentence a line", "It binds.\np53 does not.\n", "It binds . | p53 does not ."],
  ["a title", "A title\n \nThe text", "A title | The text"],
  ["Cyrillic and Greek", "Белок TNF-α растёт. Да.", "Белок TNF-α растёт . | Да ."],
  ["Devanagari", "यह किताब है। वह घर है।", "यह किताब है । | वह घर है ।"],
  ["Chinese", "我们研究IL-2基因。很好。", "我们 研究 IL-2 基因 。 | 很好 。"],
  ["emoji and accents", "cafe\u0301 👩‍🔬👍🏽\u00A0ok", "cafe\u0301 👩‍🔬 👍🏽 ok"],
];
for (const [what, text, expected] of CASES) {
  Deno.test(`text with ${what} is segmented`, () => assert.equal(shown(text), expected));
}

Deno.test("with lines, a line is a sentence", () => {
  assert.equal(shown("One. Two\nthree\n\nfour", true), "One . Two | three | four");
});

Deno.test("sentences are the same however a stream is cut, and lose no character", async () => {
  const piece = fc.constantFrom(
    ..."Ab|cd|B|e.g|Fig|1|.|. |. |?|(|)|'s|😀|基| | | |\n|\n".split("|"),
  );
  const texts = fc.array(piece, { maxLength: 30, size: "max" }).map((pieces) => pieces.join(""));
  await fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 9 }), fc.boolean(), (text, size, lines) => {
      const whole = read(text, undefined, lines);
      assert.deepEqual(read(text, size, lines), whole);
      const tokens = whole.flatMap(({ sentences }) => sentences[0].tokens);
      assert.equal(tokens.join(""), text.replace(/\s/g, ""));
      for (const { original, fields } of whole) {
        const before = [...text].slice(0, fields!.offset as number).join("");
        assert.ok(text.startsWith(original!.text, before.length));
        assert.equal(fields!.line, before.split("\n").length);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("a line that ends a sentence is returned at once", () => {
  assert.equal(batchesOf(plainTextReader, ["It binds. So does this.\n"])[0].length, 2);
});

Deno.test("text past a limit is refused before it ends", () => {
  const push = (text: string) => () => plainTextReader(new FileContext("a")).push(`Fine.\n${text}`);
  assert.throws(push("a".repeat(MAX_TOKEN_LENGTH + 1)), /line 2: the token/);
});

Deno.test("text with no stops comes in pieces that end with their lines, however it arrives", () => {
  const text = "one two three four five six\n".repeat(2000), pieces = read(text);
  const lengths = pieces.map(({ sentences }) => sentences[0].tokens.length);
  assert.equal(lengths.reduce((sum, length) => sum + length), 12_000);
  assert.ok(lengths.every((length) => length % 6 === 0));
  assert.deepEqual(read(text, 9001), pieces);
});

Deno.test("blank lines are counted, and not held", () => {
  // Together they are longer than the most that the reader would hold.
  const blank = "\n \n ".repeat(2 ** 14);
  const passages = batchesOf(plainTextReader, ["One", ...new Array(80).fill(blank), "Two"]).flat();
  assert.deepEqual(passages.map(({ fields }) => fields!.line), [1, 80 * 2 ** 15 + 1]);
});
