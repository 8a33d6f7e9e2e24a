import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createConnection, type Socket } from "node:net";
import { codeOf, EmitError, messageOf } from "./errors.ts";
import { encodeFrame, type Frame, FrameReader, writeBatched } from "./frames.ts";
import { LIMITS, timeoutFor } from "./limits.ts";
import { MAX_SOCKET_PATH_BYTES } from "./paths.ts";
import { DONE } from "./protocol.ts";

export interface RequestOptions {
  /** A UUID. It becomes the receipt's `action.id`, by which a gap note for a recorded event is recognised. */
  id?: string;
  timeoutMs?: number;
}

interface Waiter {
  resolve: (payload: Buffer) => void;
  reject: (error: EmitError) => void;
  timer: NodeJS.Timeout;
  bytes: number;
}

/** Reasons for a refusal that lie in the request itself, so that sending it again can't help. */
const CALLER_REASONS = new Set(["bad-event", "too-deep", "too-large"]);

function refusalOf(payload: Buffer): EmitError {
  const { reason, message }: { reason: string; message: string } = JSON.parse(payload.toString());
  return new EmitError(CALLER_REASONS.has(reason) ? "invalid" : "refused", message, { reason });
}

/** One connection to a socket of the daemon, with many requests in flight. It does not reconnect. */
export class Connection {
  readonly #socket: Socket;
  readonly #waiters = new Map<string, Waiter>();
  #bytes = 0;
  #failure: EmitError | undefined;
  #closing: Promise<void> | undefined;
  #onIdle: (() => void) | undefined;

  static async open(socketPath: string): Promise<Connection> {
    if (Buffer.byteLength(socketPath) > MAX_SOCKET_PATH_BYTES) {
      throw new EmitError("unreachable", `${socketPath} is too long for a Unix socket. Choose a shorter home.`);
    }
    const socket = createConnection(socketPath);
    try {
      await once(socket, "connect");
    } catch (cause) {
      const message = `No daemon answers at ${socketPath} (${codeOf(cause)}). Start it with \`receipts daemon start\`.`;
      throw new EmitError("unreachable", message, { cause });
    }
    return new Connection(socket);
  }

  constructor(socket: Socket) {
    this.#socket = socket;
    const reader = new FrameReader();
    let cause: unknown;
    socket.on("data", (chunk: Buffer) => {
      try {
        reader.push(chunk, (frame) => this.#onReply(frame));
      } catch (error) {
        this.#fail(new EmitError("unreachable", `The daemon's reply can't be read: ${messageOf(error)}.`));
      }
    });
    socket.on("error", (error) => (cause = error));
    socket.on("close", () => {
      const message = "The daemon closed the connection. See `receipts daemon status`.";
      this.#fail(new EmitError("unreachable", message, { cause, reason: "disconnected" }));
    });
    // Each waiter's timer keeps the process alive, so an idle connection need not.
    socket.unref();
  }

  /** False once the daemon has gone away, or `close` has been called. */
  get isOpen(): boolean {
    return this.#failure === undefined && this.#closing === undefined;
  }

  /** Sends JSON text, and resolves with the reply's bytes. Rejects with an `EmitError`. */
  request(kind: string, json: Buffer | string, options: RequestOptions = {}): Promise<Buffer> {
    const payload = typeof json === "string" ? Buffer.from(json) : json;
    const obstacle = this.#obstacleTo(payload.length);
    if (obstacle) return Promise.reject(obstacle);

    const id = options.id ?? randomUUID();
    const timeoutMs = options.timeoutMs ?? timeoutFor(LIMITS.emitTimeoutMs, this.#bytes + payload.length);
    writeBatched(this.#socket, encodeFrame({ kind, id, payload }));
    return this.#replyTo(id, payload.length, timeoutMs);
  }

  /** Apart from `request`, so that its closures do not keep the payload alive. */
  #replyTo(id: string, bytes: number, timeoutMs: number): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        const message = `The daemon gave no acknowledgement within ${timeoutMs} ms. See \`receipts doctor\`.`;
        this.#take(id)?.reject(new EmitError("timeout", message));
      }, timeoutMs);
      this.#waiters.set(id, { resolve, reject, timer, bytes });
      this.#bytes += bytes;
    });
  }

  /** `request` for values. The reply is the daemon's own, so its shape is taken on trust. */
  async call<Reply>(kind: string, value: object, options?: RequestOptions): Promise<Reply> {
    return JSON.parse((await this.request(kind, JSON.stringify(value), options)).toString());
  }

  /** Waits until every request in flight has settled, then hangs up. */
  close(): Promise<void> {
    this.#closing ??= new Promise<void>((resolve) => {
      this.#onIdle = resolve;
      if (this.#waiters.size === 0) resolve();
    }).then(() => void this.#socket.destroy());
    return this.#closing;
  }

  #obstacleTo(bytes: number): EmitError | undefined {
    if (this.#closing) return new EmitError("invalid", "The emitter is closed. Connect again.");
    if (bytes > LIMITS.eventBytes) {
      const message = `An event of ${bytes} bytes is past the limit of ${LIMITS.eventBytes} bytes.`;
      return new EmitError("invalid", message, { reason: "too-large" });
    }
    // What has timed out may still sit in the socket's buffer, so that counts as well.
    const held = Math.max(this.#bytes, this.#socket.writableLength);
    if (held + bytes > LIMITS.clientBytes || this.#waiters.size >= LIMITS.clientEvents) {
      return new EmitError("overloaded", "Too much is in flight. Await earlier events, then try again.");
    }
    return this.#failure;
  }

  #onReply({ kind, id, payload }: Frame): void {
    if (kind === DONE) this.#take(id)?.resolve(payload);
    else if (id === "") this.#fail(refusalOf(payload));
    else this.#take(id)?.reject(refusalOf(payload));
  }

  #take(id: string): Waiter | undefined {
    const waiter = this.#waiters.get(id);
    if (!waiter) return undefined;
    clearTimeout(waiter.timer);
    this.#waiters.delete(id);
    this.#bytes -= waiter.bytes;
    if (this.#waiters.size === 0) this.#onIdle?.();
    return waiter;
  }

  #fail(error: EmitError): void {
    this.#failure ??= error;
    this.#socket.destroy();
    for (const id of this.#waiters.keys()) this.#take(id)?.reject(this.#failure);
  }
}

/** Connects, makes one request and hangs up. */
export async function callOnce<Reply>(
  socketPath: string,
  kind: string,
  value: object = {},
  options?: RequestOptions,
): Promise<Reply> {
  const connection = await Connection.open(socketPath);
  try {
    return await connection.call<Reply>(kind, value, options);
  } finally {
    await connection.close();
  }
}
