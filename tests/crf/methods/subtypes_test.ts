import assert from "node:assert/strict";
import { seededRandom } from "../../../lib/base/random.ts";
import { tagsToSpans } from "../../../lib/corpus/schemes.ts";
import type { Span } from "../../../lib/corpus/sentence.ts";
import {
  checkLevel,
  confusableTypes,
  fineTypes,
  parseSubtypes,
} from "../../../lib/corpus/subtypes.ts";
import { enumeratePaths } from "../../../lib/crf/enumeration.ts";
import { iobesLabels, type Labels, type Path, tagsOf } from "../../../lib/crf/labels.ts";
import { logScore } from "../../../lib/crf/lattice.ts";
import { buildExamples } from "../../../lib/crf/methods/examples.ts";
import { METHODS } from "../../../lib/crf/methods/mod.ts";
import { completeSentences, tagTokens } from "../../../lib/tagger/entities.ts";
import { tagWithLattices } from "../../../lib/tagger/tagging.ts";
import { atLevel } from "../../../lib/tagger/views.ts";
import { tinyProblem } from "../../training/support.ts";

const SUBTYPES = parseSubtypes(["molecule=protein,acid", "acid=DNA,RNA", "product=protein,RNA"]);
/** The same by hand, from the narrowest. */
const UNDER: Record<string, string[]> = {
  protein: ["protein"],
  DNA: ["DNA"],
  RNA: ["RNA"],
  cell: ["cell"],
  acid: ["DNA", "RNA"],
  product: ["protein", "RNA"],
  molecule: ["protein", "DNA", "RNA"],
};
const spansOf = (labels: Labels, path: Path) => tagsToSpans(tagsOf(labels, path));

/** What an annotator of `types` would mark. */
const annotate = (spans: Span[], types: string[]) =>
  spans.flatMap((span) => {
    const type = Object.keys(UNDER).find((name) =>
      types.includes(name) && UNDER[name].includes(span.type)
    );
    return type ? { ...span, type } : [];
  });

function allowedPaths(
  labels: Labels,
  length: number,
  types: string[],
  spans: Span[],
  method = METHODS.partial,
  proposals: Span[] = [],
) {
  const sentences = [{ tokens: Array(length).fill("x"), spans }];
  const [{ allowed }] = buildExamples(
    method,
    labels,
    [{ types, sentences }],
    [[proposals]],
    SUBTYPES,
  );
  return enumeratePaths(labels, length, allowed).map((path) => tagsOf(labels, path).join(" "));
}

const labels = iobesLabels(["protein", "DNA", "RNA", "cell"]);

Deno.test("a coarse annotation allows exactly the paths that would be annotated so", () => {
  const all = enumeratePaths(labels, 3);
  for (const types of [["molecule"], ["acid"], ["acid", "cell"], ["acid", "protein"], ["DNA"]]) {
    const alike = Map.groupBy(
      all,
      (path) => JSON.stringify(annotate(spansOf(labels, path), types)),
    );
    for (const [annotation, paths] of alike) {
      const expected = paths.map((path) => tagsOf(labels, path).join(" "));
      assert.deepEqual(allowedPaths(labels, 3, types, JSON.parse(annotation)), expected);
    }
  }
});

Deno.test("Concat and Propagate take coarse types too", () => {
  const acid = { start: 0, end: 1, type: "acid" }, guess = { start: 1, end: 2, type: "molecule" };
  assert.deepEqual(allowedPaths(labels, 2, ["acid"], [acid], METHODS.concat), [
    "S-DNA O",
    "S-RNA O",
  ]);
  // The corpus would have marked an acid, so the teacher's molecule can only be a protein.
  assert.deepEqual(allowedPaths(labels, 2, ["acid"], [], METHODS.propagate, [guess]), [
    "O O",
    "O S-protein",
  ]);
});

Deno.test("annotations determine the full one just when no types are confusable", () => {
  const { pick } = seededRandom(1), seen = new Set<boolean>();
  const sets = [...Object.keys(UNDER).map((type) => [type]), ["molecule", "DNA"], ["acid", "cell"]];
  for (let trial = 0; trial < 60; trial++) {
    const typeSets = Array.from({ length: 1 + trial % 3 }, () => pick(sets));
    const labels = iobesLabels(fineTypes(SUBTYPES, typeSets.flat()));
    const determined = enumeratePaths(labels, 2).every((path) =>
      typeSets.map((types) =>
        new Set(allowedPaths(labels, 2, types, annotate(spansOf(labels, path), types)))
      )
        .reduce((a, b) => a.intersection(b)).size === 1
    );
    assert.equal(
      confusableTypes(SUBTYPES, typeSets).size === 0,
      determined,
      JSON.stringify(typeSets),
    );
    seen.add(determined);
  }
  assert.equal(seen.size, 2);
  // No corpus marks a fine type here, and yet all three are told apart.
  assert.equal(confusableTypes(SUBTYPES, [["acid"], ["product"]]).size, 0);
});

Deno.test("cycles, bad statements and ambiguous levels are refused", () => {
  assert.throws(() => parseSubtypes(["a=b,c", "c=d", "d=a"]), /cycle, "a" > "c" > "d" > "a"/);
  assert.throws(() => parseSubtypes(["a=a"]), /cycle/);
  for (const spec of ["a", "a=", "=b", "a=,"]) {
    assert.throws(() => parseSubtypes([spec]), /COARSE=FINE/);
  }
  assert.deepEqual(
    fineTypes(parseSubtypes(["__proto__=a", "__proto__=b"]), ["__proto__", "constructor"]),
    ["a", "b", "constructor"],
  );
  assert.throws(() => checkLevel(SUBTYPES, "coarse"), /"protein" is both "molecule" and "product"/);
  assert.throws(() => checkLevel(SUBTYPES, ["Acid"]), /some of "molecule", "acid"/);
});

Deno.test("a coarse entity's confidence is that of all its subtypes, and a marked one can be refined", () => {
  const { tagger, examples } = tinyProblem(20, { subtypes: { molecule: ["protein", "DNA"] } });
  const sentences = examples.map(({ tokens }) => tokens.slice(0, 3));
  const tagged = tagTokens(atLevel(tagger, "coarse"), sentences);
  assert(tagged.some(({ spans }) => spans.length > 0));
  [...tagWithLattices(tagger, sentences)].forEach(({ lattice }, s) => {
    const paths = enumeratePaths(tagger.labels, 3);
    const mass = (some: Path[]) => some.reduce((sum, y) => sum + Math.exp(logScore(lattice, y)), 0);
    for (const { start, end, type, confidence } of tagged[s].spans) {
      const holding = paths.filter((y) =>
        spansOf(tagger.labels, y).some((e) => e.start === start && e.end === end)
      );
      assert.equal(type, "molecule");
      assert(Math.abs(confidence - mass(holding) / mass(paths)) < 1e-4);
    }
  });

  const marked = [{ tokens: sentences[0], spans: [{ start: 0, end: 2, type: "molecule" }] }];
  assert.deepEqual(completeSentences(tagger, marked)[0].spans.map(({ type }) => type), [
    "molecule",
  ]);
  const [{ spans: [refined, ...rest] }] = completeSentences(atLevel(tagger, "fine"), marked);
  assert(
    tagger.types.includes(refined.type) && refined.end === 2 && refined.confidence < 1 &&
      rest.length === 0,
  );
});
