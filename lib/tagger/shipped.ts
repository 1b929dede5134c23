/** The models in `data/`. This file loads no tfjs, so that a command can refuse quickly. */
import { projectPath } from "../base/files.ts";
import { host } from "../base/host.ts";

export const SHIPPED_MODELS: readonly string[] = ["jnlpba", "biomedical"];

export const shippedModel = (name: string): string => projectPath("data", `${name}.safetensors`);

/** A shipped model's name stands for its file, unless the user has a file of that name. */
export function modelFile(nameOrPath: string): string {
  const isOurs = SHIPPED_MODELS.includes(nameOrPath) &&
    !host.stat(nameOrPath)?.isFile;
  return isOurs ? shippedModel(nameOrPath) : nameOrPath;
}
