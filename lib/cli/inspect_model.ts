/** `inspect MODEL`: what a model's file says of its types and of how it was made. */
import { z } from "zod";
import { readBytes } from "../base/files.ts";
import { sha256 } from "../base/hash.ts";
import { readMetadata } from "../tagger/model_format.ts";
import type { Provenance } from "../training/save.ts";
import { formatScores, formatSupervision } from "./train_tables.ts";

/** A program may save any provenance. One with these keys is `train`'s. */
const OF_TRAIN = z.object({
  method: z.string(),
  recipe: z.object({ name: z.string() }),
  corpora: z.array(z.object({ entities: z.array(z.object()), hidden: z.array(z.string()) })),
  devel: z.array(z.object()),
  develScores: z.object({ micro: z.object(), types: z.object() }),
});

/** What `--json` prints. The network is not built, so this needs none of the model's encoders. */
export async function describeModel(path: string) {
  const bytes = await readBytes(path);
  const metadata = readMetadata(bytes, path);
  const part = <T>(name: string): T | undefined => metadata[name] && JSON.parse(metadata[name]);
  return {
    version: Number(metadata.version),
    bytes: bytes.length,
    sha256: sha256(bytes),
    types: part<string[]>("types")!,
    subtypes: part<Record<string, string[]>>("subtypes"),
    guidelines: part<{ name: string; types: string[] }[]>("guidelines"),
    encoder: part<{ name: string }>("pretrained")?.name ?? metadata.encoder,
    subwords: metadata.subwords !== undefined,
    architecture: part<object>("architecture"),
    provenance: part<object>("provenance")!,
  };
}

const pairs = (record: object = {}) =>
  Object.entries(record).map(([name, value]) => `${name}=${value}`).join(" ");

/** A line for each fact that is not empty. */
const formatFacts = (facts: Record<string, unknown>) =>
  Object.entries(facts).flatMap(([name, value]) => value ? `${name}: ${value}\n` : []).join("");

function formatProvenance(provenance: Provenance): string {
  const { method, recipe, seed, init, overlap, corpora, devel } = provenance;
  const facts = formatFacts({
    "Trained": `by ${method}, with the ${recipe.name} recipe and seed ${seed}`,
    "Method's settings": pairs(provenance.methodSettings),
    "Continued from": init && `${init.name} (${init.types.join(", ")})`,
    "Word vectors": provenance.vectors,
    "Renamed": pairs(provenance.renaming),
    "Unannotated sentences": provenance.unlabelledSentences,
    "Sentences in several corpora": overlap &&
      `${overlap.shared}, with conflicts in ${overlap.conflicts}`,
  });
  return [facts, formatSupervision(corpora, devel), formatScores(provenance)].join("\n");
}

export function formatModel(model: Awaited<ReturnType<typeof describeModel>>): string {
  const { provenance } = model;
  const facts = formatFacts({
    "Model": `version ${model.version}, ${(model.bytes / 1e6).toFixed(1)} MB`,
    "SHA-256": model.sha256,
    "Types": model.types.join(", "),
    "Subtypes": pairs(model.subtypes),
    "Guidelines, for tag --as": model.guidelines?.map(({ name }) => name).join(", "),
    "Encoder": model.encoder,
    "Subword vectors": model.subwords ? "yes" : "no",
  });
  return facts +
    (OF_TRAIN.safeParse(provenance).success
      ? formatProvenance(provenance as Provenance)
      : `Provenance: ${JSON.stringify(provenance)}\n`);
}
