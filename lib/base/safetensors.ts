/**
 * The safetensors container, which holds our vectors, models and checkpoints: eight bytes giving
 * the length of a JSON header, the header, then every array's little-endian bytes.
 */
import { z } from "zod";
import { UserError } from "./errors.ts";
import { sha256 } from "./hash.ts";

export interface StoredArray {
  shape: number[];
  values: Float32Array | Uint8Array;
}

export interface Safetensors {
  metadata: Record<string, string>;
  arrays: Map<string, StoredArray>;
}

const size = z.int().nonnegative();
const Header = z.object({ __metadata__: z.record(z.string(), z.string()).default({}) }).catchall(
  z.object({
    dtype: z.enum(["F32", "U8"]),
    shape: z.array(size),
    data_offsets: z.tuple([size, size]),
  }),
);

const bytesOf = ({ values }: StoredArray) =>
  new Uint8Array(values.buffer, values.byteOffset, values.byteLength);

/** A hash of every array and all other metadata, since the container has no checksum of its own. */
export function checksum({ metadata: { checksum: _, ...metadata }, arrays }: Safetensors): string {
  const digests = [...arrays].map(([name, array]) => `${name}=${sha256(bytesOf(array))}`);
  const entries = Object.entries(metadata).map(([key, value]) => `${key}=${sha256(value)}`);
  return sha256([...entries, ...digests].sort().join("\n"));
}

export function encodeSafetensors({ metadata, arrays }: Safetensors): Uint8Array {
  const header: Record<string, unknown> = { __metadata__: metadata };
  // Wide elements first, so that every array is aligned.
  const ordered = [...arrays].sort(([, a], [, b]) =>
    b.values.BYTES_PER_ELEMENT - a.values.BYTES_PER_ELEMENT
  );
  let dataLength = 0;
  for (const [name, { shape, values }] of ordered) {
    const dtype = values instanceof Float32Array ? "F32" : "U8";
    const end = dataLength + values.byteLength;
    header[name] = { dtype, shape, data_offsets: [dataLength, end] };
    dataLength = end;
  }
  const json = new TextEncoder().encode(JSON.stringify(header));
  let offset = 8 + Math.ceil(json.length / 8) * 8;
  const bytes = new Uint8Array(offset + dataLength).fill(" ".charCodeAt(0), 8, offset);
  new DataView(bytes.buffer).setBigUint64(0, BigInt(offset - 8), true);
  bytes.set(json, 8);
  for (const [, array] of ordered) {
    bytes.set(bytesOf(array), offset);
    offset += array.values.byteLength;
  }
  return bytes;
}

/** `source` names the file in messages. */
export function decodeSafetensors(bytes: Uint8Array, source: string): Safetensors {
  const refusal = (cause: string) => new UserError(`Cannot read ${source}: ${cause}`);
  if (bytes[8] !== "{".charCodeAt(0)) throw refusal("it is not a safetensors file");
  const dataStart = 8 + Number(new DataView(bytes.buffer, bytes.byteOffset).getBigUint64(0, true));
  if (dataStart > bytes.length) throw refusal("it is cut short inside its header");
  let header;
  try {
    header = Header.parse(JSON.parse(new TextDecoder().decode(bytes.subarray(8, dataStart))));
  } catch {
    throw refusal("its header is damaged, or lists arrays other than float32 and bytes");
  }
  const { __metadata__: metadata, ...entries } = header;
  const arrays = new Map<string, StoredArray>();
  for (const [name, { dtype, shape, data_offsets: [start, end] }] of Object.entries(entries)) {
    const Values = dtype === "F32" ? Float32Array : Uint8Array;
    if (dataStart + end > bytes.length) throw refusal(`it is cut short inside "${name}"`);
    if (end - start !== shape.reduce((a, b) => a * b, Values.BYTES_PER_ELEMENT)) {
      throw refusal(`the size of "${name}" does not fit its shape`);
    }
    const copy = new Uint8Array(bytes.subarray(dataStart + start, dataStart + end));
    arrays.set(name, { shape, values: new Values(copy.buffer) });
  }
  return { metadata, arrays };
}
