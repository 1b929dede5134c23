/** @deprecated The released lessons import this path. Methods are in `lib/methods`. */
import type { Corpus } from "../corpus/sentence.ts";
import type { Labels } from "../lattice/labels.ts";
import { buildExamples as build } from "../methods/examples.ts";
import type * as seam from "../methods/method.ts";
import { type MethodName, METHODS as TABLE } from "../methods/mod.ts";

export { goldPath, spanPath } from "../methods/method.ts";
export type Method = MethodName;

/** @deprecated Use `METHODS[name].mask` of `partial-ner/core`. */
export const METHODS = Object.fromEntries(
  Object.values(TABLE).map(({ name, mask }) => [name, mask]),
) as Record<Method, seam.Method["mask"]>;

/** @deprecated The one in `partial-ner/core` takes the method itself. */
export function buildExamples(
  method: Method,
  labels: Labels,
  corpora: readonly Corpus[],
  proposals?: seam.Proposals,
): seam.Example[] {
  return build(TABLE[method], labels, corpora, proposals);
}
