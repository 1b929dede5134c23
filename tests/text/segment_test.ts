import assert from "node:assert/strict";
import * as fc from "fast-check";
import { fetchSentences } from "../../lib/datasets/datasets.ts";
import { CorpusUnavailable } from "../../lib/datasets/fetch.ts";
import { MAX_SENTENCE_TOKENS } from "../../lib/corpus/limits.ts";
import { plainTextReader } from "../../lib/formats/plain_text.ts";
import { segment } from "../../lib/text/segment.ts";
import { testWithPermissions } from "../support.ts";
import { rejoin } from "../../lib/text/rejoin.ts";
import { readInPieces } from "../formats/support.ts";

const sentencesOf = (text: string) =>
  segment(text).map((tokens) => text.slice(tokens[0].start, tokens.at(-1)!.end));
const tokensOf = (text: string) =>
  segment(text).map((tokens) => tokens.map(({ start, end }) => text.slice(start, end)));

/** A bar marks each true break. */
const KINDS: Record<string, string[]> = {
  "a rank of a taxon": [
    "Roots got Bacillus sp. KT4 overnight.",
    "Leaves of potato cv. Kestrel got Xanthomonas campestris pv. Vx2.",
    "We grew Lactococcus lactis subsp. LM7 and Candida spp. | The latter died.",
  ],
  "an aside in brackets": [
    "We added serum (Acme Inc. No. 4711) at once.",
    "It is known (Roe, J. Gen. Virol. Suppl. 4) to bind. | Zab1 is not.",
    "It binds (see above. | The rest is unclear).",
  ],
  "a numbered thing": ["See cat. no. AB12 and Vol. 3 of Jan. 5.", "It came from Acme Ltd. in May."],
  "a letter that labels": [
    "Cells got Actinomycin D. | The mRNA decayed.",
    "Mice got Cyclosporin A. | Grafts survived.",
    "They lack Factor H. | Treatment failed.",
    "They free cytochrome c. | Bax follows.",
    "It needs Subunit B. | IL-2 does not.",
  ],
  "an initial": [
    "It came from J. R. Roe and Ada B. King.",
    "Dr. A. Roe grew E. coli (M. Poe, in press).",
  ],
  "a name in small letters": [
    "IL-2 fell. | p53 rose. | mRNA rose too. | c-myc did not. | β-actin held.",
    "It was made in conc. nitric acid.",
  ],
  "a number or a unit": ["They waited 5 h. | IL-2 rose in the blood. | 25 mice died."],
  "an abbreviation at the end": [
    "It was given i.v. | The rats slept, as in Roe et al. | We woke them.",
  ],
  "a citation": [
    "IL-2 activates STAT5.[4] | JAK3 follows.",
    "It binds. [4,7-9] | Zab1 follows.[1][2] | p53 too.(3) | So it goes.²,³ | It ends.12,13 | Yes.",
    "Roe et al.[4] saw it rise to 2.5 Units.",
  ],
  "a question or a quotation": ['Why? | nobody knows. | "Go!" she said. | See a.org/x?y=1 now.'],
};
for (const [kind, cases] of Object.entries(KINDS)) {
  Deno.test(`a stop beside ${kind} is judged rightly`, () => {
    for (const marked of cases) {
      assert.deepEqual(sentencesOf(marked.replaceAll(" | ", " ")), marked.split(" | "));
    }
  });
}

Deno.test("a citation is no part of the last word", () => {
  assert.deepEqual(tokensOf("It binds.12 So does Zab1.⁴"), [["It", "binds", ".", "12"], [
    "So",
    "does",
    "Zab1",
    ".",
    "⁴",
  ]]);
});

const streamed = (text: string, size: number) =>
  readInPieces(plainTextReader, text, size).map(({ sentences }) => sentences[0].tokens);

Deno.test("a stream is cut as the whole text is, at every kind of stop", () => {
  const words = Object.values(KINDS).flat().flatMap((marked) => marked.split(" ")).filter((word) =>
    /[.?(]|^The/.test(word)
  );
  const texts = fc.array(
    fc.tuple(fc.constantFrom(...words), fc.constantFrom(" ", " ", "\n", " \n\n")),
  )
    .map((pairs) => pairs.flat().join(""));
  fc.assert(
    fc.property(
      texts,
      fc.integer({ min: 1, max: 9 }),
      (text, size) => assert.deepEqual(streamed(text, size), tokensOf(text)),
    ),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("text with no punctuation is cut into pieces, between lines if it has any", () => {
  for (const gap of ["\n", " "]) {
    const text = `one two three four five six${gap}`.repeat(1900), pieces = tokensOf(text);
    assert.deepEqual(pieces.flat(), text.trim().split(/\s/));
    assert.ok(pieces.every(({ length }) => length <= MAX_SENTENCE_TOKENS));
    if (gap === "\n") assert.ok(pieces.every(([first]) => first === "one"));
    assert.deepEqual(streamed(text, 4096), pieces);
  }
});

testWithPermissions("the breaks of rejoined abstracts are found again", async () => {
  for (const corpus of ["JNLPBA", "BC5CDR", "BioNLP13CG"]) {
    const sentences = await fetchSentences(`${corpus}/test.tsv`, { download: false }).catch(
      (error) => {
        if (!(error instanceof CorpusUnavailable)) throw error;
      },
    );
    if (!sentences) return console.log(`${corpus} is not at hand, so nothing was measured`);
    // A heading with no stop leaves no sign of its end.
    const written = sentences.map(({ tokens }) => rejoin(tokens)).filter((text) =>
      /[.?!]\W*$/.test(text)
    );
    let end = -1;
    const wanted = new Set(written.map(({ length }) => end += length + 1));
    const found = new Set(segment(written.join(" ")).map((tokens) => tokens.at(-1)!.end));
    const missed = wanted.difference(found).size, added = found.difference(wanted).size;
    console.log(`${corpus}: of ${wanted.size} breaks, ${missed} missed and ${added} added`);
    assert.ok(missed + added < 0.02 * wanted.size);
  }
});
