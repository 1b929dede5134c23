import assert from "node:assert/strict";
import { tagsToSpans } from "../../lib/corpus/schemes.ts";
import type { Span } from "../../lib/corpus/sentence.ts";
import { type Path, tagsOf } from "../../lib/crf/labels.ts";
import { pairMarginals } from "../../lib/crf/inference.ts";
import { logScore } from "../../lib/crf/lattice.ts";
import { buildMask, isAllowed } from "../../lib/crf/masks.ts";
import { stretchProbability } from "../../lib/tagger/confidence.ts";
import { assertClose, tinyCases } from "../crf/cases.ts";

Deno.test("a span's probability is the share of all allowed paths that hold it", () => {
  let doubtful = 0;
  for (const { lattice, paths, random } of tinyCases(6)) {
    const { labels, length } = lattice, path = random.pick(paths);
    if (!labels.names.includes("B-X") || logScore(lattice, path) === -Infinity) continue;
    const spansOf = (path: Path) => tagsToSpans(tagsOf(labels, path));
    // Without constraints, `I-X I-X` is the same entity as `B-X E-X`, but counts as another.
    const constrained = labels.pairs.length < labels.names.length ** 2;
    const holds = (other: Path, { start, end, type }: Span) =>
      constrained
        ? spansOf(other).some((span) => `${Object.values(span)}` === `${[start, end, type]}`)
        : `${other.slice(start, end)}` === `${path.slice(start, end)}`;
    const mask = buildMask(labels, length, (t, y) => y === path[t] || random.uniform() < 0.7);
    for (const allowed of [undefined, mask]) {
      const rivals = paths.filter((p) => p.every((y, t) => isAllowed(labels, allowed, t, y)));
      const top = Math.max(...rivals.map((p) => logScore(lattice, p)));
      const mass = (some: Path[]) =>
        some.reduce((sum, p) => sum + Math.exp(logScore(lattice, p) - top), 0);
      const marginals = pairMarginals(lattice, allowed);
      for (const span of spansOf(path)) {
        const stretch = path.slice(span.start, span.end);
        const actual = stretchProbability(labels, marginals, span.start, stretch);
        assertClose(actual, mass(rivals.filter((p) => holds(p, span))) / mass(rivals));
        if (actual > 0.01 && actual < 0.99) doubtful++;
      }
    }
  }
  assert.ok(doubtful > 100);
});
