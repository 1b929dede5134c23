/** SHA-256. The core must run in any JavaScript runtime, so by default it uses a package. */
import { sha256 as portable } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

type Digest = (bytes: Uint8Array) => Uint8Array;

let digest: Digest = portable;

/** For `host.ts`, whose runtime hashes a model or a checkpoint about ten times as fast. */
export function hashWith(native: Digest): void {
  digest = native;
}

/** The SHA-256 of bytes or UTF-8 text, in hexadecimal. */
export function sha256(content: Uint8Array | string): string {
  return bytesToHex(digest(typeof content === "string" ? utf8ToBytes(content) : content));
}
