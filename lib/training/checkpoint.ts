/** A run between two epochs, as one safetensors file. */
import { UserError } from "../base/errors.ts";
import { readBytes, writeAtomically } from "../base/files.ts";
import {
  checksum,
  decodeSafetensors,
  encodeSafetensors,
  type StoredArray,
} from "../base/safetensors.ts";
import type { EpochReport } from "./reports.ts";

const FORMAT = "partial-ner/checkpoint", VERSION = "1";

export interface Checkpoint {
  readonly history: EpochReport[];
  readonly steps: number;
  /** Groups of named arrays, such as the weights or Adam's moments. */
  readonly groups: Readonly<Record<string, ReadonlyMap<string, Float32Array>>>;
}

export async function saveCheckpoint(path: string, checkpoint: Checkpoint): Promise<void> {
  const arrays = new Map<string, StoredArray>();
  for (const [group, members] of Object.entries(checkpoint.groups)) {
    for (const [name, values] of members) {
      arrays.set(`${group}/${name}`, { shape: [values.length], values });
    }
  }
  const progress = JSON.stringify({ history: checkpoint.history, steps: checkpoint.steps });
  const metadata = { format: FORMAT, version: VERSION, progress };
  await writeAtomically(
    path,
    encodeSafetensors({
      metadata: { ...metadata, checksum: checksum({ metadata, arrays }) },
      arrays,
    }),
  );
}

export async function loadCheckpoint(path: string): Promise<Checkpoint> {
  const { metadata, arrays } = decodeSafetensors(await readBytes(path), path);
  if (metadata.format !== FORMAT || metadata.version !== VERSION) {
    throw new UserError(`Cannot read ${path}: it is not a version ${VERSION} checkpoint`);
  }
  if (metadata.checksum !== checksum({ metadata, arrays })) {
    throw new UserError(`Cannot read ${path}: its checksum does not match its contents`);
  }
  const groups: Record<string, Map<string, Float32Array>> = {};
  for (const [key, { values }] of arrays) {
    const [group, name] = key.split("/");
    (groups[group] ??= new Map()).set(name, values as Float32Array);
  }
  return { ...JSON.parse(metadata.progress), groups };
}
