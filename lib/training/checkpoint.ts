/** A run between two epochs, as the bytes of one safetensors file. */
import { UserError } from "../base/errors.ts";
import {
  checksum,
  decodeSafetensors,
  encodeSafetensors,
  type StoredArray,
} from "../base/safetensors.ts";
import type { EpochReport } from "./reports.ts";

const FORMAT = "partial-ner/checkpoint";
const VERSION = "1";

/** Where checkpoints wait. A `Map` is one, and so is a folder of files. */
export interface CheckpointStore {
  get(name: string): Uint8Array | undefined | Promise<Uint8Array | undefined>;
  set(name: string, bytes: Uint8Array): unknown;
}

/** A place in a store. The name must identify the run's data and settings. */
export interface CheckpointSlot {
  readonly store: CheckpointStore;
  readonly name: string;
}

export interface Checkpoint {
  readonly history: EpochReport[];
  readonly steps: number;
  /** Groups of named arrays, such as the weights or Adam's moments. */
  readonly groups: Readonly<Record<string, ReadonlyMap<string, Float32Array>>>;
}

export function encodeCheckpoint(checkpoint: Checkpoint): Uint8Array {
  const arrays = new Map<string, StoredArray>();
  for (const [group, members] of Object.entries(checkpoint.groups)) {
    for (const [name, values] of members) {
      arrays.set(`${group}/${name}`, { shape: [values.length], values });
    }
  }
  const progress = JSON.stringify({ history: checkpoint.history, steps: checkpoint.steps });
  const metadata = { format: FORMAT, version: VERSION, progress };
  return encodeSafetensors({
    metadata: { ...metadata, checksum: checksum({ metadata, arrays }) },
    arrays,
  });
}

/** `source` names it in messages. */
export function decodeCheckpoint(bytes: Uint8Array, source: string): Checkpoint {
  const { metadata, arrays } = decodeSafetensors(bytes, source);
  if (metadata.format !== FORMAT || metadata.version !== VERSION) {
    throw new UserError(`Cannot read ${source}: it is not a version ${VERSION} checkpoint`);
  }
  if (metadata.checksum !== checksum({ metadata, arrays })) {
    throw new UserError(`Cannot read ${source}: its checksum does not match its contents`);
  }
  const groups: Record<string, Map<string, Float32Array>> = {};
  for (const [key, { values }] of arrays) {
    const [group, name] = key.split("/");
    (groups[group] ??= new Map()).set(name, values as Float32Array);
  }
  return { ...JSON.parse(metadata.progress), groups };
}

/** The teacher's checkpoint stays beside its student's, which needs it to resume. */
export function teacherCheckpoint(checkpoint: string): string {
  return `${checkpoint}.teacher`;
}
