import assert from "node:assert/strict";
import type { Corpus, Sentence } from "../../lib/corpus/sentence.ts";
import { holdOut } from "../../lib/training/hold_out.ts";
import { readCorpus } from "../../lib/training/sources.ts";
import { save, shown } from "../formats/support.ts";
import { testWithPermissions } from "../support.ts";

/** Every document starts with the same heading. */
const corpusOf = (sizes: number[], type = "X"): Corpus => ({
  types: [type],
  sentences: sizes.flatMap((size, d) =>
    Array.from({ length: size }, (_, s) => (
      {
        tokens: [s ? `w${d}.${s}` : "Abstract"],
        spans: s % 2 ? [{ start: 0, end: 1, type }] : [],
        document: `${d}`,
      }
    ))
  ),
});
const documentsIn = ({ sentences }: Corpus) => new Set(sentences.map(({ document }) => document));
const withoutDocuments = ({ types, sentences }: Corpus): Corpus => (
  { types, sentences: sentences.map(({ tokens, spans }): Sentence => ({ tokens, spans })) }
);

Deno.test("whole documents are held out, and the same ones of corpora that share them", () => {
  const sizes = Array.from({ length: 60 }, (_, d) => 4 + d % 7);
  for (let seed = 1; seed <= 20; seed++) {
    const all = [corpusOf(sizes), corpusOf(sizes, "Y"), withoutDocuments(corpusOf(sizes, "Z"))];
    const { corpora, devel } = holdOut(all, seed);
    const held = documentsIn(devel[0]);
    // The heading is trained on in other documents, so it is held out in none.
    const left = corpora[0].sentences.filter(({ document }) => held.has(document));
    assert.deepEqual(left.map(({ tokens }) => tokens[0]), Array(held.size).fill("Abstract"));
    const size = devel[0].sentences.length + left.length;
    assert.ok(Math.abs(size - all[0].sentences.length / 10) <= 5);
    assert.deepEqual(documentsIn(devel[1]), held);
    const words = ({ sentences }: Corpus) =>
      sentences.map(({ tokens }) => tokens[0]).filter((word) => word !== "Abstract");
    assert.deepEqual(words(devel[2]), words(devel[0]));
  }
});

Deno.test("one of a few documents is held out, but not half of a corpus", () => {
  assert.equal(holdOut([corpusOf([10, 10, 10])], 1).devel[0].sentences.length, 9);
  const halves = corpusOf([50, 50]),
    texts = ({ devel }: { devel: Corpus[] }) => shown(devel[0].sentences);
  assert.equal(texts(holdOut([halves], 1)), texts(holdOut([withoutDocuments(halves)], 1)));
});

testWithPermissions("a corpus keeps its documents, and takes its stated type", async (folder) => {
  const path = save(folder, { "a.tsv": "-DOCSTART- O\n\nflu B\n\nx O\n-DOCSTART- O\n\ngout B\n" });
  const { sentences } = await readCorpus(`${path}=Disease`, { Disease: "D" });
  assert.equal(shown(sentences), "[flu]D | x | [gout]D");
  assert.deepEqual(sentences.map(({ document }) => document), ["1", "1", "2"]);
  await assert.rejects(readCorpus(path, {}, "", { onWarning() {} }), /a\.tsv=TYPE/);

  // An entity of a type that is hidden costs the one inside it nothing.
  const nested = save(folder, {
    "a.txt": "1|t|lung cancer\n1\t0\t4\tlung\tOrgan\n1\t0\t11\tlung cancer\tD\n",
  });
  assert.equal(shown((await readCorpus(`${nested}=Organ`)).sentences), "[lung]Organ cancer");
});

Deno.test("without documents, long runs of neighbouring sentences are held out", () => {
  for (const [size, runs] of [[400, 1], [3000, 3]]) {
    const sentences = Array.from({ length: size }, (_, s) => (
      { tokens: [`${s}`], spans: s % 5 ? [{ start: 0, end: 1, type: "X" }] : [] }
    ));
    const firsts = new Set<number>();
    for (let seed = 1; seed <= 10; seed++) {
      const [held] = holdOut([{ types: ["X"], sentences }], seed).devel;
      const places = held.sentences.map(({ tokens }) => +tokens[0]);
      assert.equal(places.length, size / 10);
      // Each kind of sentence fills its own share, so a run's last few may have gaps.
      assert.equal(places.filter((s, i) => i === 0 || s > places[i - 1] + 5).length, runs);
      firsts.add(places[0]);
    }
    assert.ok(firsts.size > 5);
  }
});

Deno.test("a tenth of all the text is held out, wherever the first corpus's part falls", () => {
  const marked = corpusOf(Array(90).fill(5));
  const sentences = marked.sentences.map((sentence, s) => ({ ...sentence, tokens: [`${s}`] }));
  for (const whole of [{ ...marked, sentences }, withoutDocuments({ ...marked, sentences })]) {
    // The two share 100 of the 450 sentences.
    const corpora = [[0, 275], [175, 450]].map(([start, end]) => ({
      ...whole,
      sentences: whole.sentences.slice(start, end),
    }));
    for (let seed = 1; seed <= 30; seed++) {
      const { devel } = holdOut(corpora, seed);
      const { size } = new Set(
        devel.flatMap(({ sentences }) => sentences.map(({ tokens }) => tokens[0])),
      );
      assert.ok(40 <= size && size <= 60, `${size} of 450 with seed ${seed}`);
    }
  }
});
