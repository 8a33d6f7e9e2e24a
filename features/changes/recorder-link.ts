import { EventEmitter } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import type { Socket } from "node:net";
import { logFault } from "../../common/log.ts";
import { Connection } from "../../emitter-sdk/connection.ts";
import { EmitError } from "../../emitter-sdk/errors.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { CHANGES } from "./limits.ts";

interface Expected {
  /** When a hook began to start it. */
  since?: number;
  arrival: Promise<void>;
  settle: () => void;
  timer?: NodeJS.Timeout;
}

/** The daemon's end of its connection to the recorder, which may be there, on its way, or neither. */
export class RecorderLink extends EventEmitter<{ attach: [] }> {
  readonly #paths: Paths;
  #socket: Socket | undefined;
  #connection: Connection | undefined;
  #expected: Expected | undefined;
  #hasFailedToCome = false;
  #wantedAt = Number.NEGATIVE_INFINITY;

  constructor(paths: Paths) {
    super();
    this.#paths = paths;
    this.#unmark();
  }

  get isAttached(): boolean {
    return this.#connection?.isOpen === true;
  }

  get isExpected(): boolean {
    return this.#expected !== undefined;
  }

  /** Whether one is likely to be there in a moment. Nobody is kept waiting twice for a recorder that does not come. */
  get isOnItsWay(): boolean {
    const since = this.#expected?.since ?? Number.NEGATIVE_INFINITY;
    return !this.#hasFailedToCome && performance.now() - since < CHANGES.startWaitMs;
  }

  /** A hook is starting one. Requests are held until it is there. */
  expect(): void {
    if (this.isAttached) return;
    this.#unmark();
    this.#holdRequests(CHANGES.connectMs).since ??= performance.now();
  }

  /** Asks the hook that is waiting for its answer to start one. Not every hook can. */
  want(): void {
    if (this.isAttached || this.#expected || performance.now() - this.#wantedAt < CHANGES.restartMs) return;
    this.#wantedAt = performance.now();
    this.#holdRequests(CHANGES.endWaitMs);
    try {
      writeFileSync(this.#paths.recorderWanted, "");
    } catch (error) {
      logFault("Asking for the workspace recorder", error);
    }
  }

  stopExpecting(): void {
    if (!this.#expected) return;
    this.#unmark();
    this.#hasFailedToCome ||= this.#expected.since !== undefined;
    clearTimeout(this.#expected.timer);
    this.#expected.settle();
    this.#expected = undefined;
  }

  attach(socket: Socket): void {
    this.#socket = socket;
    this.#connection = new Connection(socket);
    this.stopExpecting();
    this.#hasFailedToCome = false;
    this.emit("attach");
  }

  /** The requests that it has not answered fail. */
  hangUp(): void {
    this.#socket?.destroy();
  }

  /** The reply is an emitter's, and has to be checked. Rejects with an `EmitError`. */
  async ask(kind: string, request: object, timeoutMs = CHANGES.lookTimeoutMs): Promise<unknown> {
    if (this.#expected) await this.#expected.arrival;
    if (!this.#connection) throw new EmitError("unreachable", "No workspace recorder is running.");
    return this.#connection.call(kind, request, { timeoutMs });
  }

  #holdRequests(forMs: number): Expected {
    let settle = (): void => {};
    const arrival = new Promise<void>((resolve) => (settle = resolve));
    this.#expected ??= { arrival, settle };
    clearTimeout(this.#expected.timer);
    this.#expected.timer = setTimeout(() => this.stopExpecting(), forMs).unref();
    return this.#expected;
  }

  #unmark(): void {
    try {
      rmSync(this.#paths.recorderWanted, { force: true });
    } catch (error) {
      logFault("Removing the request for a workspace recorder", error);
    }
  }
}
