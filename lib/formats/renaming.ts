/** New names for entity types, as `--rename OLD=NEW` gives them. */
import { UserError } from "../base/errors.ts";
import { quoted } from "../base/text.ts";

/** Old type names and their new ones. Several may share a new name. */
export type Renaming = Readonly<Record<string, string>>;

/** Parses the values of `--rename`, each of which is `OLD=NEW`. */
export function parseRenaming(specs: readonly string[]): Renaming {
  const names = new Map<string, string>();
  for (const spec of specs) {
    const [old, name] = spec.match(/^(.+?)=(.+)$/s)?.slice(1).map((part) => part.trim()) ?? [];
    if (!old || !name) throw new UserError(`Cannot rename ${quoted(spec)}: expected OLD=NEW`);
    if ((names.get(old) ?? name) !== name) {
      throw new UserError(
        `Cannot rename ${quoted(old)} to both ${quoted(names.get(old)!)} and ${quoted(name)}`,
      );
    }
    names.set(old, name);
  }
  return Object.fromEntries(names);
}

/** From a type to its new name. Chains are refused, so renaming twice changes nothing more. */
export function renamer(renaming: Renaming = {}): (type: string) => string {
  const names = new Map(Object.entries(renaming).filter(([old, name]) => old !== name));
  for (const [old, name] of names) {
    const refusal = (cause: string) =>
      new UserError(`Cannot rename ${quoted(old)} to ${quoted(name)}: ${cause}`);
    if (names.has(name)) throw refusal("that name is renamed too; give each type its final name");
    if (!/^\P{C}+$/u.test(name)) throw refusal("a type's name must be visible text on one line");
  }
  return (type) => names.get(type) ?? type;
}
