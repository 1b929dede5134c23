/**
 * Plotly's animation frames, each of which holds only the changes to a figure. `slider` writes them
 * with `differences`, and the site reads them back with `overlay`, which also merges layouts.
 */

/** The height that a slider adds to a figure, for Plotly's own control. */
export const SLIDER_PIXELS = 90;

/** The lists whose items Plotly matches by position. A frame replaces any other list whole. */
const POSITIONAL_LISTS = ["data", "annotations", "shapes"];

function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && value.constructor === Object;
}

/**
 * For each version, only the parts in which the versions differ; undefined if they are all alike.
 * Plotly lays a frame over whatever is showing, so a part that a version lacks is reset by null.
 */
export function differences(versions: unknown[], key = ""): unknown[] | undefined {
  const first = JSON.stringify(versions[0]);
  if (versions.every((version) => JSON.stringify(version) === first)) return undefined;
  if (POSITIONAL_LISTS.includes(key)) {
    const lists = versions as unknown[][];
    const items = lists[0].map((_, i) => differences(lists.map((list) => list[i])));
    return lists.map((_, v) => items.map((item) => item?.[v] ?? {}));
  }
  if (!versions.every((version) => version === undefined || isPlainObject(version))) {
    return versions.map((version) => version ?? null);
  }
  const parts = [...new Set(versions.flatMap((version) => Object.keys(version ?? {})))]
    .map((key) => [key, differences(versions.map((version) => version?.[key]), key)] as const);
  return versions.map((_, v) =>
    Object.fromEntries(parts.flatMap(([key, part]) => part ? [[key, part[v]]] : []))
  );
}

/** Applies changes as Plotly lays a frame over a figure: objects merge, and null resets. */
export function overlay<T>(base: T, changes: unknown, key = ""): T {
  if (Array.isArray(changes) && POSITIONAL_LISTS.includes(key)) {
    const items = (base ?? []) as unknown[];
    const length = Math.max(items.length, changes.length);
    return Array.from({ length }, (_, i) => overlay(items[i], changes[i] ?? {})) as T;
  }
  if (!isPlainObject(changes)) return (changes === undefined ? base : changes) as T;
  const result: Record<string, unknown> = { ...base as object };
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) delete result[key];
    else if (value !== undefined) result[key] = overlay(result[key], value, key);
  }
  return result as T;
}
