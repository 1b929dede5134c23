/** Comparing paths. */
import { isAbsolute, relative, sep } from "node:path";

/** The way from `root` to `path`, with `/` on any system. */
export function relativePath(root: string, path: string): string {
  return relative(root, path).replaceAll(sep, "/");
}

/** Whether `path` is `folder`, or is under it. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}
