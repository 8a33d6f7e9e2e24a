import { LIMITS, timeoutFor } from "../emitter-sdk/limits.ts";
import { MAX_SOCKET_PATH_BYTES } from "../emitter-sdk/paths.ts";
import { DONE } from "../emitter-sdk/protocol.ts";
import { decodeReply, frameHead } from "./envelope.ts";
import type { Failure } from "./failure.ts";
import type { Transport } from "./transport.ts";

export interface Request {
  kind: string;
  id: string;
  chunks: Buffer[];
  bytes: number;
}

export interface Delivery {
  /** What the daemon wants the agent to be told. */
  answer: Buffer;
  failure?: Failure;
}

export function failed(reason: string, message: string): Delivery {
  return { answer: Buffer.alloc(0), failure: { reason, message } };
}

/** Undefined until the whole reply is there. */
function deliveryOf(received: Buffer): Delivery | undefined {
  try {
    const reply = decodeReply(received);
    if (reply === undefined) return undefined;
    if (reply.kind === DONE) return { answer: reply.payload };
    const refusal: Failure = JSON.parse(reply.payload.toString());
    return failed(refusal.reason, `The daemon refused it: ${refusal.message}`);
  } catch {
    return failed("bad-reply", "The daemon's answer can't be read. Run `receipts setup` again.");
  }
}

/** Sends one frame and waits for its reply. Never rejects. */
export async function send(transport: Transport, socketPath: string, request: Request): Promise<Delivery> {
  if (Buffer.byteLength(socketPath) > MAX_SOCKET_PATH_BYTES) {
    return failed("bad-home", `${socketPath} is too long for a Unix socket. Choose a shorter home.`);
  }
  // Joined to the head, the first chunk is all of most events, and the daemon wakes once.
  const first = Buffer.concat([
    frameHead(request.kind, request.id, request.bytes),
    request.chunks[0] ?? Buffer.alloc(0),
  ]);
  const timeoutMs = timeoutFor(LIMITS.hookTimeoutMs, request.bytes);
  let received: Buffer = Buffer.alloc(0);
  const onData = (chunk: Buffer): boolean => {
    received = Buffer.concat([received, chunk]);
    return deliveryOf(received) !== undefined;
  };
  const ending = await transport({ socketPath, chunks: [first, ...request.chunks.slice(1)], timeoutMs, onData });
  if (ending === "unreachable") {
    return failed(ending, `No daemon answers at ${socketPath}. Run \`receipts daemon start\`.`);
  }
  if (ending === "timeout") {
    return failed(ending, `The daemon gave no answer within ${timeoutMs} ms. Run \`receipts doctor\`.`);
  }
  return deliveryOf(received) ?? failed("disconnected", "The daemon hung up. Run `receipts daemon status`.");
}
