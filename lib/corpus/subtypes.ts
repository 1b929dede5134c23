/** Coarse types, each of which stands for several finer ones. */
import { UserError } from "../base/errors.ts";
import type { TypeSet } from "./sentence.ts";
import { quoted } from "../base/text.ts";

/** Each coarse type's direct subtypes. A *fine* type has none, and only those get labels. */
export type Subtypes = Readonly<Record<string, TypeSet>>;

const distinct = (types: TypeSet): TypeSet => [...new Set(types)];
const childrenOf = (subtypes: Subtypes, type: string) =>
  Object.hasOwn(subtypes, type) ? subtypes[type] : [];

/** The fine types that these types stand for. A cycle is refused. */
export function fineTypes(subtypes: Subtypes, types: TypeSet): TypeSet {
  const fine: string[] = [];
  const done = new Set<string>();
  function visit(type: string, above: TypeSet): void {
    if (above.includes(type)) {
      const cycle = [...above.slice(above.indexOf(type)), type].map(quoted).join(" > ");
      throw new UserError(`Cannot use these subtypes: they form a cycle, ${cycle}`);
    }
    if (done.has(type)) return;
    const children = childrenOf(subtypes, type);
    if (children.length === 0) fine.push(type);
    for (const child of children) visit(child, [...above, type]);
    done.add(type);
  }
  for (const type of types) visit(type, []);
  return fine;
}

/**
 * Merges several declarations of subtypes, under the names that `rename` gives. A cycle is refused.
 */
export function joinSubtypes(
  all: readonly Subtypes[],
  rename: (type: string) => string = (type) => type,
): Subtypes {
  const byCoarse = Map.groupBy(all.flatMap(Object.entries), ([coarse]) => rename(coarse));
  const joined = Object.fromEntries(
    [...byCoarse].map(([coarse, entries]) => [
      coarse,
      distinct(entries.flatMap(([, fine]) => fine).map(rename)),
    ]),
  );
  fineTypes(joined, Object.keys(joined)); // Throws on a cycle.
  return joined;
}

/** Parses the values of `--subtypes`, each of which is `COARSE=FINE,FINE`. */
export function parseSubtypes(specs: readonly string[]): Subtypes {
  return joinSubtypes(specs.map((spec) => {
    const [, coarse = "", list = ""] = spec.match(/^(.+?)=(.+)$/s) ?? [];
    const fine = list.split(",").map((type) => type.trim()).filter(Boolean);
    if (coarse.trim() && fine.length > 0 && !/\p{C}/u.test(spec)) return { [coarse.trim()]: fine };
    throw new UserError(`Cannot use the subtypes ${quoted(spec)}: expected COARSE=FINE,FINE,…`);
  }));
}

/** Whether `type` is `coarse`, or lies under it. */
function isUnder(subtypes: Subtypes, type: string, coarse: string): boolean {
  const below = new Set([coarse]);
  for (const each of below) for (const child of childrenOf(subtypes, each)) below.add(child);
  return below.has(type);
}

/** The narrowest of `types` that hold `type`: what an annotator of those types may call it. */
function namesAmong(subtypes: Subtypes, type: string, types: TypeSet): TypeSet {
  const holders = types.filter((coarse) => isUnder(subtypes, type, coarse));
  return holders.filter((a) => !holders.some((b) => b !== a && isUnder(subtypes, b, a)));
}

/**
 * How finely entities are named: by their `fine` types, by the `coarse` types at the top, or by a
 * list of coarse types.
 */
export type Level = "fine" | "coarse" | TypeSet;

function typesAt(subtypes: Subtypes, level: Level): TypeSet {
  if (level !== "coarse") return level === "fine" ? [] : level;
  const below = Object.values(subtypes).flat();
  return Object.keys(subtypes).filter((type) => !below.includes(type));
}

/** From a type to its name at a level. One that lies under none of the level's types keeps its own. */
export function namerAt(subtypes: Subtypes, level: Level): (type: string) => string {
  const types = typesAt(subtypes, level);
  const below = Object.values(subtypes).flat();
  const names = new Map(below.map((type) => [type, namesAmong(subtypes, type, types)[0]]));
  return (type) => names.get(type) ?? type;
}

/** Refuses a level that the subtypes do not have, or at which some type would have two names. */
export function checkLevel(subtypes: Subtypes, level: Level): void {
  const coarse = Object.keys(subtypes);
  const types = typesAt(subtypes, level);
  const refusal = (cause: string) => new UserError(`Cannot work at the level ${level}: ${cause}`);
  if (coarse.length === 0 && level !== "fine") throw refusal("no type has --subtypes");
  if (!types.every((type) => coarse.includes(type))) {
    throw refusal(`expected fine, coarse, or some of ${coarse.map(quoted).join(", ")}`);
  }
  for (const type of fineTypes(subtypes, types)) {
    const names = namesAmong(subtypes, type, types).map(quoted);
    if (names.length > 1) throw refusal(`${quoted(type)} is both ${names.join(" and ")}; name one`);
  }
}

/** These types, their fine ones, and every coarse type that holds one of those. */
export function relatedTypes(subtypes: Subtypes, types: TypeSet): TypeSet {
  const fine = fineTypes(subtypes, types);
  const above = Object.keys(subtypes)
    .filter((coarse) => fine.some((type) => isUnder(subtypes, type, coarse)));
  return distinct([...types, ...fine, ...above]);
}

/**
 * For each fine type, the others that every corpus's annotation of it would also allow. If there are
 * none, the annotations of a sentence determine its full one, and Theorem 1 applies.
 */
export function confusableTypes(
  subtypes: Subtypes,
  typeSets: readonly TypeSet[],
): Map<string, TypeSet> {
  const fine = fineTypes(subtypes, typeSets.flat());
  const allows = (types: TypeSet, type: string, other: string) => {
    const names = namesAmong(subtypes, type, types);
    return names.length === 0
      ? !fineTypes(subtypes, types).includes(other)
      : names.some((name) => isUnder(subtypes, other, name));
  };
  const confusedWith = (type: string) =>
    fine.filter((other) => other !== type && typeSets.every((set) => allows(set, type, other)));
  return new Map(
    fine.map((type) => [type, confusedWith(type)] as const).filter(([, { length }]) => length > 0),
  );
}
