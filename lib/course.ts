/**
 * What lessons import: the library, with figures, exercises, the papers' numbers and stored runs.
 *
 * @module
 */
export * from "./mod.ts";
export * from "./display/mod.ts";
