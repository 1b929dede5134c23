/** What a model's file says of how it was made. It has no date and no path of the machine. */
import { basename, dirname, resolve } from "node:path";
import type { Fit } from "./fit.ts";
import type { Method } from "./methods.ts";
import type { Recipe } from "./recipes.ts";
import type { Assessment } from "./reports.ts";
import type { NamedCorpus, Renaming } from "./sources.ts";
import { fingerprintCorpus, type Stage } from "./stages.ts";
import { type Supervision, supervisionOf } from "./supervision.ts";

export interface Provenance {
  readonly method: Method;
  /** As it ran, after `epochs` and the size of the corpora had their say. */
  readonly recipe: Recipe;
  readonly seed: number;
  readonly renaming: Renaming;
  /** Which corpus supervised which type, less any sentences held out. */
  readonly corpora: readonly (Supervision & { sha256: string })[];
  readonly selection: Stage["selection"];
  readonly devel: readonly (Supervision & { sha256: string })[];
  /** The name of the file of pretrained vectors. */
  readonly vectors: string | null;
  readonly epochs: number;
  readonly keptEpoch: number;
  /** At the kept epoch, before any quantising. */
  readonly develScores: Pick<Assessment, "micro" | "types">;
}

/** A file goes by its last name, with its folder's only where that tells two files apart. */
function publicName({ name, path }: NamedCorpus, all: readonly NamedCorpus[]): string {
  if (path === undefined) return name;
  const own = basename(path), whole = resolve(path);
  const shared = all.some((other) =>
    other.path !== undefined && basename(other.path) === own && resolve(other.path) !== whole
  );
  return shared ? `${basename(dirname(whole))}/${own}` : own;
}

export function provenanceOf(
  { corpora, devel, selection, method, recipe }: Stage,
  { history, kept }: Fit,
  { seed, renaming, vectors }: { seed: number; renaming: Renaming; vectors: string | null },
): Provenance {
  const describe = (corpus: NamedCorpus) => ({
    ...supervisionOf(corpus),
    name: publicName(corpus, [...corpora, ...devel]),
    sha256: fingerprintCorpus(corpus),
  });
  return {
    ...{ method, recipe, seed, renaming, selection },
    corpora: corpora.map(describe),
    devel: devel.map(describe),
    vectors: vectors && basename(vectors),
    epochs: history.length,
    keptEpoch: kept.epoch,
    develScores: { micro: kept.devel.micro, types: kept.devel.types },
  };
}
