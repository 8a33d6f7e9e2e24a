import { once } from "node:events";
import { chmodSync, existsSync, rmSync } from "node:fs";
import { createServer, type Server as Listener, type Socket } from "node:net";
import { Refusal } from "../../common/errors.ts";
import { logFault } from "../../common/log.ts";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import type { Json } from "../../receipt/json.ts";
import { Budget } from "./budget.ts";
import { Client, type Service } from "./client.ts";
import type { Handler, Request } from "./request.ts";
import { peerOf } from "./system.ts";

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const BACKLOG = 4096;

/** One Unix socket, and the handlers that it serves. */
export class Server {
  readonly #socket: { path: string; mode: number };
  #server: Listener | undefined;
  readonly #handlers: ReadonlyMap<string, Handler>;
  readonly #service: Service;
  readonly #clients = new Set<Client>();
  #underWay = 0;
  /** Set once the server is stopping. */
  #onDrained: (() => void) | undefined;

  constructor(socket: { path: string; mode: number }, handlers: Record<string, Handler>, onData: () => void) {
    this.#socket = socket;
    this.#handlers = new Map(Object.entries(handlers));
    const largeEvents = new Budget(LIMITS.largeEventsBytes);
    this.#service = { handle: (request) => this.#handle(request), onData, largeEvents };
  }

  /** The caller holds the home's lock, so a socket file that is already there is a dead daemon's. */
  async listen(): Promise<void> {
    const { path, mode } = this.#socket;
    this.#server?.close();
    rmSync(path, { force: true });
    this.#server = createServer({ allowHalfOpen: true }, (socket) => this.#accept(socket));
    await once(this.#server.listen({ path, backlog: BACKLOG }), "listening");
    chmodSync(path, mode);
    this.#server.on("error", (error) => logFault("Accepting a connection", error));
  }

  /** Makes the socket again if a cleaner, or a user who took it for stale, has deleted it. */
  keepListening(): void {
    if (this.#onDrained || existsSync(this.#socket.path)) return;
    this.listen().catch((error) => logFault("Making a deleted socket again", error));
  }

  /** Refuses new requests, and resolves once those under way are answered. */
  async drain(): Promise<void> {
    this.#server?.close();
    await new Promise<void>((resolve) => {
      this.#onDrained = resolve;
      if (this.#underWay === 0) resolve();
    });
    await new Promise(setImmediate);
    for (const client of this.#clients) client.hangUp();
  }

  #accept(socket: Socket): void {
    try {
      const client = new Client(socket, peerOf(socket), this.#service);
      this.#clients.add(client);
      socket.on("close", () => this.#clients.delete(client));
    } catch (error) {
      logFault("Identifying a connection", error);
      socket.destroy();
    }
  }

  async #handle(request: Request): Promise<Json | undefined> {
    if (this.#onDrained)
      throw new Refusal("stopping", "The daemon is stopping. Start it with `receipts daemon start`.");
    const handler = this.#handlers.get(request.kind.split("/", 1)[0] ?? "");
    if (!handler) throw new Refusal("bad-frame", "This socket does not serve the frame's kind of request.");
    if (!UUID.test(request.id)) throw new Refusal("bad-frame", "The frame's id is not a lowercase UUID.");
    this.#underWay += 1;
    try {
      return await handler(request);
    } finally {
      this.#underWay -= 1;
      if (this.#underWay === 0) this.#drained();
    }
  }

  #drained(): void {
    this.#onDrained?.();
  }
}
