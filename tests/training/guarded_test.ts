import assert from "node:assert/strict";
import { tagsToSpans } from "../../lib/corpus/schemes.ts";
import type { Corpus } from "../../lib/corpus/sentence.ts";
import type { Subtypes } from "../../lib/corpus/subtypes.ts";
import { iobesLabels } from "../../lib/crf/labels.ts";
import { buildExamples } from "../../lib/crf/methods/examples.ts";
import { METHODS } from "../../lib/crf/methods/mod.ts";
import { guarded, type MethodChoice, settleRecalls } from "../../lib/training/method.ts";

const corpusOf = (types: string[], text: string, tags: string): Corpus => ({
  types,
  sentences: [{ tokens: text.split(" "), spans: tagsToSpans(tags.split(" ")) }],
});
const GENES = corpusOf(["Gene"], "Zab - 1 ( a - b $", "B-Gene I-Gene E-Gene O O O O O");
const DRUGS = corpusOf(["Drug"], "5 - FU ( $", "B-Drug I-Drug E-Drug O S-Drug");

/** The labels that each token of the sentence of genes may take. */
function allowedInGenes(types: string[], subtypes?: Subtypes): string[] {
  const labels = iobesLabels(types), L = labels.names.length, corpora = [GENES, DRUGS];
  const [{ tokens, allowed }] = buildExamples(
    guarded(corpora, subtypes),
    labels,
    corpora,
    undefined,
    subtypes,
  );
  return tokens.map((_, t) => labels.names.filter((_, y) => allowed[t * L + y]).join(" "));
}

Deno.test("punctuation hides only the labels that some corpus gives it, and a word any", () => {
  const word = "O B-Drug I-Drug E-Drug S-Drug";
  assert.deepEqual(
    allowedInGenes(["Gene", "Drug"]),
    ["B-Gene", "I-Gene", "E-Gene", "O", word, "O I-Drug", word, "O S-Drug"],
  );
});

Deno.test("a coarse entity lets its punctuation hide each subtype", () => {
  const allowed = allowedInGenes(["Gene", "Pill", "Salve"], { Drug: ["Pill", "Salve"] });
  assert.deepEqual([allowed[3], allowed[5]], ["O", "O I-Pill I-Salve"]);
});

Deno.test("a type that no corpus annotates stays free", () => {
  assert.equal(allowedInGenes(["Gene", "Drug", "Old"])[3], "O B-Old I-Old E-Old S-Old");
});

Deno.test("where every corpus annotates every type, it is Partial", () => {
  assert.equal(guarded([GENES, GENES]), METHODS.partial);
});

Deno.test("a recall, stated or estimated, frees words and leaves punctuation guarded", () => {
  const labels = iobesLabels(["Gene"]);
  const L = labels.names.length;
  const hurried = { ...GENES, recall: { Gene: 0.5 } };
  function allowedUnder(corpus: Corpus, choice: MethodChoice): string[] {
    const { method, corpora } = settleRecalls([corpus], [], choice);
    const [{ allowed, factors }] = buildExamples(method, labels, corpora);
    assert.ok(factors);
    return [3, 4, 5].map((t) => labels.names.filter((_, y) => allowed[t * L + y]).join(" "));
  }
  const any = labels.names.join(" ");
  assert.deepEqual(allowedUnder(hurried, {}), ["O", any, "O I-Gene"]);
  assert.deepEqual(
    allowedUnder(GENES, { method: "incomplete", entityRatio: 0.75 }),
    ["O", any, "O I-Gene"],
  );
  assert.deepEqual(allowedUnder(hurried, { method: "partial" }), [any, any, any]);
});

Deno.test("guarded is the default, and partial by name stays the paper's", () => {
  assert.equal(settleRecalls([GENES, DRUGS], [], {}).method.name, "guarded");
  const { method, corpora } = settleRecalls([GENES, DRUGS], [], { method: "partial" });
  assert.equal(method, METHODS.partial);
  assert.deepEqual(corpora, [GENES, DRUGS]);
});
