/** The top-level names of cells, kept on `globalThis` so that any of them can be declared again. */

function define(name: string, descriptor: PropertyDescriptor): void {
  Object.defineProperty(globalThis, name, { configurable: true, enumerable: true, ...descriptor });
}

function throwing(message: string): () => never {
  return () => {
    throw new ReferenceError(message);
  };
}

/**
 * The next assignment to each name declares it. Until then it keeps the value that it had, so a
 * declaration that fails or is interrupted loses nothing.
 */
export function declare(kind: "const" | "let", names: string[]): void {
  for (const name of names) {
    const old = Object.getOwnPropertyDescriptor(globalThis, name);
    const unset = throwing(`${name} has no value, because its declaration has not finished`);
    define(name, {
      get: old ? old.get ?? (() => old.value) : unset,
      set: (value) => define(name, { value, writable: kind === "let" }),
    });
  }
}

/** A `var` can be read before it is assigned. */
export function declareVar(names: string[]): void {
  for (const name of names) {
    const value = Object.getOwnPropertyDescriptor(globalThis, name)?.value;
    define(name, { value, writable: true });
  }
}

export function declareFunction(name: string, value: () => unknown): void {
  define(name, { value: Object.defineProperty(value, "name", { value: name }), writable: true });
}

/**
 * Each binding is a local name and the export that it takes, or `null` for the whole module. A
 * missing export may be a type, so it is an error only when it is used as a value.
 */
export function declareImports(
  specifier: string,
  module: Record<string, unknown>,
  bindings: [local: string, exported: string | null][],
): void {
  for (const [local, exported] of bindings) {
    const set = (value: unknown) => define(local, { value, writable: true });
    if (exported === null) set(module);
    else if (exported in module) set(module[exported]);
    else define(local, { get: throwing(`"${specifier}" does not export ${exported}`), set });
  }
}
