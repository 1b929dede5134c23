/** SHA-256, by `node:crypto`. A browser's bundle has a stand-in for that module. */
import { createHash } from "node:crypto";

/** The SHA-256 of bytes or UTF-8 text, in hexadecimal. */
export function sha256(content: Uint8Array | string): string {
  return createHash("sha256").update(content).digest("hex");
}
