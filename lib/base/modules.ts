/** Where the modules are that a process starts from, or imports by a name that it has computed. */

/**
 * `name` is a path within `lib`, without its ending. The npm package has such a module as
 * JavaScript, if `tools/package/scripts.ts` lists it among its entries.
 */
export function moduleUrl(name: string): string {
  const { url } = import.meta;
  if (url.endsWith(".ts")) return new URL(`../${name}.ts`, url).href;
  // The bundler puts this code in a shared chunk or in an entry, which lie at different depths.
  return url.replace(/(.*\/outputs\/package\/).*/, `$1${name}.js`);
}
