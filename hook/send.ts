import { LIMITS, timeoutFor } from "../emitter-sdk/limits.ts";
import { MAX_SOCKET_PATH_BYTES } from "../emitter-sdk/paths.ts";
import { DONE } from "../emitter-sdk/protocol.ts";
import { decodeReply, frameHead } from "./envelope.ts";
import type { Failure } from "./failure.ts";
import type { Transport } from "./transport.ts";

export const CHANNEL = "claude-code";

export interface Request {
  id: string;
  chunks: Buffer[];
  bytes: number;
}

export interface Outcome {
  /** What the daemon wants the host to be told. */
  answer: Buffer;
  failure?: Failure;
}

export function failed(reason: string, message: string): Outcome {
  return { answer: Buffer.alloc(0), failure: { reason, message } };
}

/** Undefined until the whole reply is there. */
function outcomeOf(received: Buffer): Outcome | undefined {
  try {
    const reply = decodeReply(received);
    if (reply === undefined) return undefined;
    if (reply.kind === DONE) return { answer: reply.payload };
    const refusal: Failure = JSON.parse(reply.payload.toString());
    return failed(refusal.reason, `The daemon refused it: ${refusal.message}`);
  } catch {
    return failed("bad-reply", "The daemon's answer can't be read. Run `receipts setup claude-code` again.");
  }
}

/** Sends one frame and waits for its reply. Never rejects. */
export async function send(transport: Transport, socketPath: string, request: Request): Promise<Outcome> {
  if (Buffer.byteLength(socketPath) > MAX_SOCKET_PATH_BYTES) {
    return failed("bad-home", `${socketPath} is too long for a Unix socket. Choose a shorter home.`);
  }
  // Joined to the head, the first chunk is all of most events, and the daemon wakes once.
  const first = Buffer.concat([frameHead(CHANNEL, request.id, request.bytes), request.chunks[0] ?? Buffer.alloc(0)]);
  const timeoutMs = timeoutFor(LIMITS.hookTimeoutMs, request.bytes);
  let received: Buffer = Buffer.alloc(0);
  const onData = (chunk: Buffer): boolean => {
    received = Buffer.concat([received, chunk]);
    return outcomeOf(received) !== undefined;
  };
  const ending = await transport({ socketPath, chunks: [first, ...request.chunks.slice(1)], timeoutMs, onData });
  if (ending === "unreachable") {
    return failed(ending, `No daemon answers at ${socketPath}. Run \`receipts daemon start\`.`);
  }
  if (ending === "timeout") {
    return failed(ending, `The daemon gave no answer within ${timeoutMs} ms. Run \`receipts doctor\`.`);
  }
  return outcomeOf(received) ?? failed("disconnected", "The daemon hung up. Run `receipts daemon status`.");
}
