/** Option parsers for entity types. */
import { InvalidArgumentError, Option } from "commander";
import type { Level } from "../corpus/subtypes.ts";

/** For `A,B`. */
export function typeList(text: string): string[] {
  const types = text.split(",").map((type) => type.trim()).filter(Boolean);
  if (types.length > 0) return types;
  throw new InvalidArgumentError("Expected entity types with commas between them.");
}

export function levelOption(byDefault: string): Option {
  return new Option("--level <level>", `fine, coarse, or coarse types A,B (default: ${byDefault})`)
    .argParser((text): Level => text === "fine" || text === "coarse" ? text : typeList(text));
}

export function subtypesOption(): Option {
  return new Option(
    "--subtypes <coarse=a,b>",
    "a coarse type and its subtypes; give as many as you like",
  )
    .argParser((spec, earlier: string[] = []) => [...earlier, spec]);
}
