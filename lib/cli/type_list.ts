import { InvalidArgumentError } from "commander";

/** An option parser for `A,B`. */
export function typeList(text: string): string[] {
  const types = text.split(",").map((type) => type.trim()).filter(Boolean);
  if (types.length > 0) return types;
  throw new InvalidArgumentError("Expected entity types with commas between them.");
}
