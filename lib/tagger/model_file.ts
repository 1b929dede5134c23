/** Models as files. */
import { projectPath, readBytes, writeAtomically } from "../base/files.ts";
import {
  decodeModel,
  encodeModel,
  type LoadOptions,
  type Model,
  type SaveOptions,
} from "./model_format.ts";
import type { Tagger } from "./tagger.ts";

/** Trained on all of JNLPBA's training set, with its five types. */
export const SHIPPED_MODEL: string = projectPath("data", "jnlpba.safetensors");

/** Writes the whole file or none of it. */
export async function saveModel(
  path: string,
  tagger: Tagger,
  options?: SaveOptions,
): Promise<void> {
  await writeAtomically(path, encodeModel(tagger, options));
}

/** A model's tagger, with what its file says of how it was made. */
export async function readModel(path = SHIPPED_MODEL, options?: LoadOptions): Promise<Model> {
  return decodeModel(await readBytes(path), { ...options, source: path });
}

/** The tagger in a model file: by default, the shipped JNLPBA model. `disposeTagger` frees it. */
export async function loadModel(path = SHIPPED_MODEL, options?: LoadOptions): Promise<Tagger> {
  return (await readModel(path, options)).tagger;
}
