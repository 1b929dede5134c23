/** Jupyter's messages (jupyter-client.readthedocs.io/en/stable/messaging.html) as signed frames. */
import { Buffer } from "node:buffer";
import { createHmac, timingSafeEqual } from "node:crypto";
import type { Socket } from "node:net";
import { type SocketType, speakZmtp } from "./zmtp.ts";

export interface Header {
  msg_id: string;
  msg_type: string;
}

export interface Message {
  header: Header;
  parent: Partial<Header>;
  metadata: Record<string, unknown>;
  content: Record<string, unknown>;
  buffers: Buffer[];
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
  return { header, parent, metadata: {}, content, buffers: [] };
}

function sign(parts: Buffer[], key: string): Buffer {
  const hmac = createHmac("sha256", key);
  for (const part of parts) hmac.update(part);
  return Buffer.from(hmac.digest("hex"));
}

function encode(message: Message, key: string): Buffer[] {
  const { header, parent, metadata, content, buffers } = message;
  const parts = [header, parent, metadata, content].map((x) => Buffer.from(JSON.stringify(x)));
  return [DELIMITER, sign(parts, key), ...parts, ...buffers];
}

/** Gives nothing for frames that are not a message signed with `key`. */
function decode(frames: Buffer[], key: string): Message | undefined {
  const start = frames.findIndex((frame) => frame.equals(DELIMITER));
  const [signature, ...parts] = frames.slice(start + 1, start + 6);
  if (start < 0 || parts.length < 4) return;
  const expected = sign(parts, key);
  if (signature.length !== expected.length || !timingSafeEqual(signature, expected)) return;
  const [header, parent, metadata, content] = parts.map((part) => JSON.parse(part.toString()));
  return { header, parent, metadata, content, buffers: frames.slice(start + 6) };
}

export type Send = (message: Message) => void;
export type OnMessage = (message: Message, send: Send) => void;

/** Passes on each message that arrives over `socket`, and gives the function that answers. */
export function openChannel(
  socket: Socket,
  type: SocketType,
  key: string,
  onMessage: OnMessage,
): Send {
  const peer = speakZmtp(socket, type);
  const send: Send = (message) => peer.send(encode(message, key));
  (async () => {
    for await (const frames of peer.messages) {
      const message = decode(frames, key);
      if (message) onMessage(message, send);
    }
  })();
  return send;
}

export function executeRequest(code: string): Message {
  return newMessage("execute_request", {
    code,
    silent: false,
    store_history: true,
    user_expressions: {},
    allow_stdin: false,
    stop_on_error: true,
  });
}

export function replyTo({ header }: Message, content: Message["content"]): Message {
  return newMessage(header.msg_type.replace(/request$/, "reply"), content, header);
}
