import assert from "node:assert/strict";
import { tagsToSpans } from "../../lib/corpus/schemes.ts";
import { enumeratePaths } from "../../lib/crf/enumeration.ts";
import { tagsOf } from "../../lib/crf/labels.ts";
import { logScore } from "../../lib/crf/lattice.ts";
import { bestSpans, tagWithLattices } from "../../lib/tagger/tagging.ts";
import { tinyProblem } from "../training/support.ts";

Deno.test("a least confidence drops the entities that enumeration finds less likely", () => {
  const { tagger, examples } = tinyProblem(30), L = tagger.labels.names.length;
  const sentences = examples.map(({ tokens }) => tokens.slice(0, 3));
  // Every other sentence may not begin outside an entity.
  const masks = sentences.map((_, s) => s % 2 ? new Uint8Array(3 * L).fill(1, 1) : undefined);
  const found = Array.from(tagWithLattices(tagger, sentences, masks), ({ spans, lattice }, s) => {
    const paths = [...enumeratePaths(tagger.labels, 3, masks[s])];
    const mass = (some: typeof paths) =>
      some.reduce((sum, y) => sum + Math.exp(logScore(lattice, y)), 0);
    return spans.map((span) => {
      const holds = (y: typeof paths[number]) =>
        JSON.stringify(tagsToSpans(tagsOf(tagger.labels, y))).includes(JSON.stringify(span));
      return { span, probability: mass(paths.filter(holds)) / mass(paths) };
    });
  });
  const sorted = found.flat().map(({ probability }) => probability).sort((a, b) => a - b);
  const leastConfidence = (sorted[0] + sorted.at(-1)!) / 2;
  const expected = found.map((own) =>
    own.filter(({ probability }) => probability >= leastConfidence).map(({ span }) => span)
  );
  assert.ok(expected.flat().length > 0 && expected.flat().length < sorted.length);
  const wary = { ...tagger, architecture: { ...tagger.architecture, leastConfidence } };
  assert.deepEqual(bestSpans(wary, sentences, masks), expected);
});
