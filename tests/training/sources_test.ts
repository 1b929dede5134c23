import assert from "node:assert/strict";
import { join } from "node:path";
import type { Sentence } from "../../lib/corpus/sentence.ts";
import { parseCorpusSpec, readCorpus } from "../../lib/training/sources.ts";
import { parseRenaming, type Renaming } from "../../lib/formats/renaming.ts";
import { checkData } from "../../lib/training/check.ts";
import { testWithPermissions } from "../support.ts";

const refusal = (message: RegExp) => ({ name: "UserError", message });

/** One sentence, with a one-token entity of each type. */
const marking = (...types: string[]): Sentence[] => [{
  tokens: [...types, "."],
  spans: types.map((type, start) => ({ start, end: start + 1, type })),
}];

Deno.test("a spec's file is its longest beginning that exists", () => {
  const files = ["a.tsv", "lr=0.1,b.tsv", "run", "run=2"];
  for (
    const [spec, expected] of [
      ["a.tsv", { path: "a.tsv" }],
      ["a.tsv=X, two words", { path: "a.tsv", types: ["X", "two words"] }],
      ["a.tsv==A1,B=2", { path: "a.tsv", types: ["=A1", "B=2"] }],
      ["lr=0.1,b.tsv", { path: "lr=0.1,b.tsv" }],
      ["lr=0.1,b.tsv=X", { path: "lr=0.1,b.tsv", types: ["X"] }],
      ["run=2", { path: "run=2" }],
      ["run=2,", { path: "run", types: ["2"] }],
      ["missing.tsv=X", { path: "missing.tsv", types: ["X"] }],
    ] as const
  ) assert.deepEqual(parseCorpusSpec(spec, (path) => files.includes(path)), expected);
});

testWithPermissions("CoNLL and JSON Lines files give the same corpus", async (folder) => {
  const conll = join(folder, "k=1,a.tsv"), lines = join(folder, "b.jsonl");
  Deno.writeTextFileSync(conll, "Tat\tB-GENE\nHIV\tB-virus\n");
  Deno.writeTextFileSync(lines, '{"tokens":["Tat","HIV"],"tags":["B-GENE","B-virus"]}\n');
  for (const path of [conll, lines]) {
    const { types, hidden, sentences } = await readCorpus(`${path}=protein`, { GENE: "protein" });
    assert.deepEqual([types, hidden], [["protein"], ["virus"]]);
    assert.deepEqual(sentences[0].spans, [{ start: 0, end: 1, type: "protein" }]);
  }
  await assert.rejects(readCorpus(`${conll}=`), refusal(/no type is stated/));
});

Deno.test("types are found or stated, and renaming comes before hiding", async () => {
  const sentences = marking("protein", "GENE", "constructor", "__proto__");
  const found = await readCorpus({ sentences });
  assert.deepEqual(found.types, ["GENE", "__proto__", "constructor", "protein"]);
  for (const stated of ["GENE", "protein"]) {
    const corpus = await readCorpus({ sentences, types: [stated] }, { GENE: "protein" });
    assert.deepEqual(corpus.types, ["protein"]);
    assert.deepEqual(corpus.sentences[0].spans.map(({ type }) => type), ["protein", "protein"]);
  }
  const odd = await readCorpus({ sentences }, parseRenaming(["__proto__=GENE"]));
  assert.deepEqual(odd.types, ["GENE", "constructor", "protein"]);
});

Deno.test("renamings that could mean two things are refused", async () => {
  assert.deepEqual(parseRenaming(["A=C", "B=C", "A=C"]), { A: "C", B: "C" });
  for (const spec of ["A", "A=", "=B"]) assert.throws(() => parseRenaming([spec]), /OLD=NEW/);
  assert.throws(() => parseRenaming(["A=B", "A=C"]), /to both "B" and "C"/);
  const rename = (renaming: Renaming) => readCorpus({ sentences: marking("A") }, renaming);
  await assert.rejects(rename({ A: "B", B: "C" }), refusal(/renamed too/));
  await assert.rejects(rename({ A: "B\tC" }), refusal(/visible text/));
});

Deno.test("sentences that a program made are checked", async () => {
  const span = (start: number, end: number) => ({ start, end, type: "X" }), tokens = ["a", "b"];
  for (
    const sentence of [
      { tokens: [], spans: [] },
      { tokens, spans: [span(1, 3)] },
      { tokens, spans: [span(1, 1)] },
      { tokens, spans: [span(0, 2), span(1, 2)] },
    ]
  ) {
    const source = { name: "mine", sentences: [...marking("X"), sentence] };
    await assert.rejects(readCorpus(source), refusal(/mine, sentence 2/));
  }
  await assert.rejects(readCorpus({ sentences: marking() }), refusal(/marks no entity/));
});

/** A corpus as the types that it marks, and perhaps those that are stated. */
type Sketch = [marked: string[], stated?: string[]];

async function warningsOf(train: Sketch[], devel: Sketch[] = [], renaming: Renaming = {}) {
  const read = (sketches: Sketch[]) =>
    Promise.all(
      sketches.map(([marked, types]) =>
        readCorpus({ sentences: marking(...marked), types }, renaming)
      ),
    );
  const warnings: string[] = [];
  const data = { corpora: await read(train), devel: await read(devel), text: [], inputs: [] };
  checkData({ ...data, vectorFile: null, warnings }, renaming);
  return warnings.join("\n");
}

Deno.test("likely slips get a warning, and sound setups none", async () => {
  assert.equal(await warningsOf([[["A", "B"]], [["B", "C"]]], [[["A"]], [["B", "C"]]]), "");
  assert.equal(await warningsOf([[["Gene"]], [["GENE"]]], [], { GENE: "Gene" }), "");
  assert.match(await warningsOf([[["Gene"]], [["GENE"]]]), /case.*--rename GENE=Gene/);
  assert.match(await warningsOf([[["A", "é"]]], [[["A", "e\u0301"]]]), /Unicode form/);
  assert.match(await warningsOf([[["A"]]], [], { a: "B" }), /No corpus marks "a"/);
  assert.match(await warningsOf([[["A"], ["A", "B"]], [["B"]]]), /"B", which never occurs/);
  assert.match(await warningsOf([[["A", "B"]]], [[["A"]]]), /No devel set annotates "B"/);
  assert.match(await warningsOf([[["A"]]], [[["A", "Z"]]]), /No corpus teaches "Z"/);
});

Deno.test("what cannot be learnt or judged is refused", async () => {
  await assert.rejects(warningsOf([[["Gene"], ["gene"]]]), refusal(/"gene".*it marks "Gene"/));
  await assert.rejects(warningsOf([[["A"]]], [[["Z"]]]), refusal(/no entity of "A"/));
  const many = (prefix: string): Sketch => [Array.from({ length: 51 }, (_, i) => prefix + i)];
  assert.match(await warningsOf([many("a")]), /With 51 types, expect slow/);
  await assert.rejects(warningsOf([many("a"), many("b")]), refusal(/102 types/));
});
