/** Jupyter's messages (jupyter-client.readthedocs.io/en/stable/messaging.html) as signed frames. */
import { Buffer } from "node:buffer";
import { createHmac, timingSafeEqual } from "node:crypto";

export interface Header {
  msg_id: string;
  msg_type: string;
}

export interface Message {
  header: Header;
  parent: Partial<Header>;
  metadata: Record<string, unknown>;
  content: Record<string, unknown>;
}

const DELIMITER = Buffer.from("<IDS|MSG>");
const session = crypto.randomUUID();

export function newMessage(
  type: string,
  content: Message["content"] = {},
  parent: Message["parent"] = {},
): Message {
  const header = {
    msg_id: crypto.randomUUID(),
    msg_type: type,
    session,
    username: "",
    date: new Date().toISOString(),
    version: "5.3",
  };
  return { header, parent, metadata: {}, content };
}

function sign(parts: Buffer[], key: string): Buffer {
  const hmac = createHmac("sha256", key);
  for (const part of parts) hmac.update(part);
  return Buffer.from(hmac.digest("hex"));
}

export function encode({ header, parent, metadata, content }: Message, key: string): Buffer[] {
  const parts = [header, parent, metadata, content].map((x) => Buffer.from(JSON.stringify(x)));
  return [DELIMITER, sign(parts, key), ...parts];
}

/** Gives nothing for frames that are not a message signed with `key`. */
export function decode(frames: Buffer[], key: string): Message | undefined {
  const start = frames.findIndex((frame) => frame.equals(DELIMITER));
  const [signature, ...parts] = frames.slice(start + 1, start + 6);
  if (start < 0 || parts.length < 4) return;
  const expected = sign(parts, key);
  if (signature.length !== expected.length || !timingSafeEqual(signature, expected)) return;
  const [header, parent, metadata, content] = parts.map((part) => JSON.parse(part.toString()));
  return { header, parent, metadata, content };
}
