import type { Extent } from "../text/passage.ts";

/** Spans that are linked by overlaps, with the stretch that they cover together, in reading order. */
export function overlapGroups<S extends Extent>(spans: readonly S[]) {
  const groups: { start: number; end: number; spans: S[] }[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const last = groups.at(-1);
    if (last && span.start < last.end) {
      last.spans.push(span);
      last.end = Math.max(last.end, span.end);
    } else groups.push({ start: span.start, end: span.end, spans: [span] });
  }
  return groups;
}
