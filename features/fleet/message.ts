// What travels over NATS: gzip of a line of JSON that describes the message, then lines as `export` prints them.
import { promisify } from "node:util";
import { gunzipSync, gzip } from "node:zlib";
import * as z from "zod";
import { MAX_NOTE_LENGTH } from "../../receipt/statement.ts";
import { FLEET } from "./limits.ts";

const headSchema = z.object({
  version: z.literal(1),
  /** The last receipt that the machine had sent by the end of this message, and its leaf hash. Only the machine reads it. */
  sent: z.object({ sequence: z.int().nonnegative(), leaf: z.string() }),
  /** Both are there once the machine has sent all that it has. */
  checkpoint: z.string().max(MAX_NOTE_LENGTH).optional(),
  heartbeat: z.string().max(MAX_NOTE_LENGTH).optional(),
  /** A receipt that fits no message goes in several. The only line is then its base64, from `offset` on. */
  part: z.object({ offset: z.int().nonnegative(), isLast: z.boolean() }).optional(),
});

export type MessageHead = z.infer<typeof headSchema>;

export interface Message extends MessageHead {
  lines: string[];
}

/** A machine is known by its chain's first key: its id is that key's `did:key`, without the prefix. */
export function machineIdOf(did: string): string {
  return did.slice("did:key:".length);
}

/** `undefined` if it does not fit. It is packed off the main thread, which goes on signing. */
export async function pack({ lines, ...head }: Message, maxBytes: number): Promise<Uint8Array | undefined> {
  const text = Buffer.from([JSON.stringify(head), ...lines].join("\n"));
  if (text.length > FLEET.messageBytes) return undefined;
  // Each chunk of output costs a turn of the event loop, and those are long while the daemon is busy.
  const packed = await promisify(gzip)(text, { level: 1, chunkSize: text.length + 1024 });
  return packed.length <= maxBytes ? packed : undefined;
}

/** `undefined` for anything that is not a message. Nothing in one has been verified yet. */
export function unpack(data: Uint8Array): Message | undefined {
  try {
    const text = gunzipSync(data, { maxOutputLength: FLEET.messageBytes }).toString();
    const [head = "", ...lines] = text.split("\n", FLEET.messageReceipts + 2);
    return lines.length > FLEET.messageReceipts ? undefined : { ...headSchema.parse(JSON.parse(head)), lines };
  } catch {
    return undefined;
  }
}
