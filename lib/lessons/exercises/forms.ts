/** Accepts the different ways in which students write one answer, and describes answers as text. */
import type { Span } from "../../corpus/sentence.ts";
import type { Labels } from "../../crf/labels.ts";
import { isObject, preview } from "../output/comparison.ts";
import { plainGrid } from "../output/output.ts";
import type { Detail } from "./verdict.ts";

/** A deep copy of lists, plain objects and collections. Instances of classes go through `convert`. */
export function copyOf<T>(value: T, convert = (instance: object): unknown => instance): T {
  if (!isObject(value)) return value;
  if (Array.isArray(value)) return value.map((item) => copyOf(item, convert)) as T;
  if (ArrayBuffer.isView(value) || value instanceof Set || value instanceof Map) {
    return structuredClone(value);
  }
  if (Object.getPrototypeOf(value) !== Object.prototype) return convert(value) as T;
  const fields = Object.entries(value).map(([key, item]) => [key, copyOf(item, convert)]);
  return Object.fromEntries(fields);
}

/** A copy of an answer, with a list for each tensor or iterator. */
export function plainData<T>(value: T): T {
  return copyOf(value, (instance) => {
    if ("arraySync" in instance) return (instance as { arraySync(): unknown }).arraySync();
    return instance instanceof Iterator ? Array.from(instance, plainData) : instance;
  });
}

/** Every number that `written` may mean: "20%" is 20 or 0.2, and "1,500" is 1500 or 1.5. */
export function readingsOf(written: unknown): number[] {
  if (typeof written === "bigint") return [Number(written)];
  if (typeof written === "number") return Number.isNaN(written) ? [] : [written];
  if (typeof written !== "string") return [];
  const text = written.trim().replaceAll("−", "-");
  const percent = text.match(/^([^%]+)%$/);
  const fraction = text.match(/^([^/]+)\/([^/]+)$/);
  if (percent) return readingsOf(percent[1]).flatMap((value) => [value, value / 100]);
  if (fraction) return readingsOf(Number(fraction[1]) / Number(fraction[2]));
  const ungrouped = text.replace(/(?<=\d)[,_\s](?=\d{3}(?!\d))/g, "");
  return text ? [ungrouped, text.replace(",", ".")].map(Number).flatMap(readingsOf) : [];
}

/** Mistakes that any number may have, each with the factor by which it changes the right one. */
export const COMMON_MISTAKES = [
  [0.01, "The digits are right, but 100 times too small. Check the scale that is asked for."],
  [100, "The digits are right, but 100 times too large. Check the scale that is asked for."],
  [-1, "The digits are right, but have the wrong sign."],
] as const;

/** Whether `actual` is `expected` rounded to two or more decimal places. From 10 up, one will do. */
function isRounded(actual: number, expected: number): boolean {
  for (let places = Math.abs(expected) < 10 ? 2 : 1; places <= 6; places++) {
    if (Number(actual.toFixed(places)) !== actual) continue;
    return Math.abs(actual - expected) <= 0.500001 * 10 ** -places;
  }
  return false;
}

/**
 * `actual` in the form of `expected`, wherever that changes only how it is written: true for 1, a
 * set for a list, rows for a flat typed array, and, with `rounding`, 66.7 for 66.666….
 */
export function conform(actual: unknown, expected: unknown, rounding: boolean): unknown {
  if (typeof expected === "boolean") return actual === 0 || actual === 1 ? !!actual : actual;
  if (typeof expected === "number") {
    const [value] = typeof actual === "boolean" ? [Number(actual)] : readingsOf(actual);
    if (value === undefined) return actual;
    return rounding && isRounded(value, expected) ? expected : value;
  }
  if (!isObject(actual) || !isObject(expected)) return actual;
  const items = Symbol.iterator in actual ? [...actual as Iterable<unknown>] : undefined;
  if (expected instanceof Set) {
    return items?.length === new Set(items).size ? new Set(items) : actual;
  }
  if (expected instanceof Map) return items ? actual : new Map(Object.entries(actual));
  const inner = (item: unknown, key: string | number) =>
    conform(item, Reflect.get(expected, key), rounding);
  if (Array.isArray(expected)) return items?.map(inner) ?? actual;
  if (ArrayBuffer.isView(expected)) {
    return items?.flatMap((row) => ArrayBuffer.isView(row) ? [...row as Uint8Array] : row)
      .map(inner) ?? actual;
  }
  if (expected.constructor !== Object || (items && !(actual instanceof Map))) return actual;
  const fields = actual instanceof Map ? [...actual] : Object.entries(actual);
  return Object.fromEntries(fields.map(([key, item]) => [key, inner(item, key)]));
}

/** Spans written as objects, whatever else those hold, or as `[start, end, type]`. */
export function readSpans(written: readonly Span[]): Span[] {
  return [...written].map((span) => {
    const [start, end, type] = Array.isArray(span) ? span : [span.start, span.end, span.type];
    return { start, end, type };
  });
}

export const describeSpans = (spans: readonly Span[]): string =>
  spans.map(({ start, end, type }) => `${type} ${start}–${end}`).join(", ") || "no spans";

/** A grid with a column a token and a row a label. Cells that differ from `expected` say how. */
export function describeMask(
  labels: Labels,
  tokens: readonly string[],
  allowed: ArrayLike<number>,
  expected: ArrayLike<number> = allowed,
): string {
  const L = labels.names.length;
  if (allowed.length !== tokens.length * L || Array.from(allowed).some((x) => x !== 0 && x !== 1)) {
    return preview(allowed);
  }
  const mark = (i: number) => allowed[i] === expected[i] ? "·●"[allowed[i]] : "-+"[allowed[i]];
  const grid = labels.names.map((name, y) => [name, ...tokens.map((_, t) => mark(t * L + y))]);
  const key = Object.entries({ "+": "+ should be forbidden", "-": "- should be allowed" })
    .filter(([sign]) => grid.some((row) => row.includes(sign))).map(([, meaning]) => meaning);
  return [plainGrid([["", ...tokens], ...grid]), ...key].join("\n");
}

/** Named values for a verdict. Text shows as it is, and any other value as its `preview`. */
export const detailsOf = (values: Record<string, unknown>): Detail[] =>
  Object.entries(values).map(([name, value]) => [
    name,
    typeof value === "string" ? value : preview(value),
  ]);

/** What `work` gives, or undefined if it throws, as it may on an answer of the wrong shape. */
export function tryOrUndefined<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
