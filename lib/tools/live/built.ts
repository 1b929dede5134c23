/** What a site holds. `build.ts` gives the bundler this module's real contents. */

/** The files of the project that the site has a copy of, by their paths from the root. */
export const SHIPPED: readonly string[] = [];

/** What cells can import: packages by name, and the project's modules by their path from the root. */
export const MODULES: Readonly<Record<string, () => Promise<object>>> = {};

/** The file that lists the reference records of each kind. */
export const RECORD_LISTS: Readonly<Record<string, string>> = {};
