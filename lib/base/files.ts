import { Buffer } from "node:buffer";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { UserError } from "./errors.ts";

/** A path inside the checkout, wherever the user stands. */
export function projectPath(...parts: string[]): string {
  return join(fileURLToPath(new URL("../..", import.meta.url)), ...parts);
}

/** Turns a failed file operation into one line that names the action, the file and the cause. */
export function fileError(action: string, path: string, error: unknown): UserError {
  const cause = error instanceof Deno.errors.NotFound
    ? "no such file"
    : (error as Error).message.replace(/ \(os error.*/s, "");
  return new UserError(`Cannot ${action} ${path}: ${cause}`);
}

export async function readBytes(path: string): Promise<Uint8Array> {
  try {
    return await Deno.readFile(path);
  } catch (error) {
    throw fileError("read", path, error);
  }
}

/** Writes a whole file or, if anything fails, leaves what was there. Creates missing folders. */
export async function writeAtomically(path: string, content: Uint8Array | string): Promise<void> {
  // Imported here because it asks for permissions on loading, which the mathematics never needs.
  const { default: writeFileAtomic } = await import("write-file-atomic");
  try {
    await Deno.mkdir(dirname(path), { recursive: true });
    await writeFileAtomic(
      path,
      typeof content === "string"
        ? content
        : Buffer.from(content.buffer, content.byteOffset, content.byteLength),
    );
  } catch (error) {
    throw fileError("write", path, error);
  }
}
