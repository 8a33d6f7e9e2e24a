import { createConnection } from "node:net";
import { LIMITS, timeoutFor } from "../emitter-sdk/limits.ts";
import { MAX_SOCKET_PATH_BYTES } from "../emitter-sdk/paths.ts";
import { DONE } from "../emitter-sdk/protocol.ts";
import { decodeReply, frameHead, type Reply } from "./envelope.ts";
import type { Failure } from "./failure.ts";

export const CHANNEL = "claude-code";
export const UNREACHABLE = "unreachable";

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

function outcomeOf(reply: Reply): Outcome {
  if (reply.kind === DONE) return { answer: reply.payload };
  const refusal: Failure = JSON.parse(reply.payload.toString());
  return failed(refusal.reason, `The daemon refused it: ${refusal.message}`);
}

/** Sends one frame and waits for its reply. Never rejects. */
export function send(socketPath: string, request: Request): Promise<Outcome> {
  if (Buffer.byteLength(socketPath) > MAX_SOCKET_PATH_BYTES) {
    return Promise.resolve(failed("bad-home", `${socketPath} is too long for a Unix socket. Choose a shorter home.`));
  }
  return new Promise<Outcome>((resolve) => {
    const socket = createConnection({ path: socketPath });
    const timeoutMs = timeoutFor(LIMITS.hookTimeoutMs, request.bytes);
    setTimeout(() => {
      resolve(failed("timeout", `The daemon gave no answer within ${timeoutMs} ms. Run \`receipts doctor\`.`));
    }, timeoutMs);

    let connected = false;
    const onHangUp = (): void => {
      resolve(
        connected
          ? failed("disconnected", "The daemon hung up before it answered. Run `receipts daemon status`.")
          : failed(UNREACHABLE, `No daemon answers at ${socketPath}. Run \`receipts daemon start\`.`),
      );
    };
    socket.on("error", onHangUp);
    socket.on("close", onHangUp);
    socket.on("connect", () => {
      connected = true;
      // Joined to the head, the first chunk is all of most events, and the daemon wakes once.
      const head = frameHead(CHANNEL, request.id, request.bytes);
      socket.write(Buffer.concat([head, request.chunks[0] ?? Buffer.alloc(0)]));
      for (const chunk of request.chunks.slice(1)) socket.write(chunk);
    });

    let received: Buffer = Buffer.alloc(0);
    socket.on("data", (chunk: Buffer) => {
      received = Buffer.concat([received, chunk]);
      try {
        const reply = decodeReply(received);
        if (reply !== undefined) resolve(outcomeOf(reply));
      } catch {
        resolve(failed("bad-reply", "The daemon's answer can't be read. Run `receipts setup claude-code` again."));
      }
    });
  });
}
