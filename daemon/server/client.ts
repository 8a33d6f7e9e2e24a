import type { Socket } from "node:net";
import { Refusal, refusalFor } from "../../common/errors.ts";
import { SerialQueue } from "../../common/serial-queue.ts";
import { encodeFrame, type Frame, FrameError, FrameReader, writeBatched } from "../../emitter-sdk/frames.ts";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import { DONE, REFUSED } from "../../emitter-sdk/protocol.ts";
import type { Json } from "../../receipt/json.ts";
import type { PeerCredential } from "../../receipt/types.ts";
import type { Budget } from "./budget.ts";
import type { Handler } from "./request.ts";

export interface Service {
  handle: Handler;
  /** Runs before the requests of each chunk are handled. */
  onData: () => void;
  largeEvents: Budget;
}

const HANG_UP_GRACE_MS = 1000;

/** One accepted connection: reads frames no faster than they can be answered, and writes the replies. */
export class Client {
  readonly #socket: Socket;
  readonly #peer: PeerCredential;
  readonly #service: Service;
  readonly #reader = new FrameReader();
  readonly #queue = new SerialQueue();
  #requests = 0;
  #bytes = 0;
  /** What is borrowed for the large frame that is arriving. */
  #borrowed: number | "asked" = 0;
  #stallTimer: NodeJS.Timeout | undefined;
  #leaving = false;
  #isTakenOver = false;

  constructor(socket: Socket, peer: PeerCredential, service: Service) {
    this.#socket = socket;
    this.#peer = peer;
    this.#service = service;
    socket.on("data", (chunk: Buffer) => this.#onData(chunk));
    socket.on("drain", () => this.#regulate());
    socket.on("end", () => {
      if (this.#reader.incompleteBytes === 0) this.hangUp();
      else this.#refuseAll(new FrameError("bad-frame", "the connection ended in the middle of it"));
    });
    socket.on("error", () => socket.destroy());
    socket.on("close", () => {
      this.#leaving = true;
      this.#regulate();
    });
  }

  /** Takes no more requests, and closes once those under way are answered. */
  hangUp(): void {
    this.#leaving = true;
    this.#regulate();
  }

  readonly #takeOver = (): Socket => {
    this.#isTakenOver = true;
    for (const event of ["data", "drain", "end"]) this.#socket.removeAllListeners(event);
    return this.#socket.on("end", () => this.#socket.destroy());
  };

  #onData(chunk: Buffer): void {
    if (this.#leaving) return;
    try {
      this.#service.onData();
      this.#reader.push(chunk, (frame) => void this.#answer(frame));
      this.#regulate();
    } catch (error) {
      this.#refuseAll(error);
    }
  }

  async #answer({ kind, id, payload }: Frame): Promise<void> {
    const [bytes, borrowed] = [payload.length, this.#takeBorrowed()];
    this.#requests += 1;
    this.#bytes += bytes;
    try {
      const request = { kind, id, payload, peer: this.#peer, queue: this.#queue, takeOver: this.#takeOver };
      this.#send(DONE, id, await this.#service.handle(request));
    } catch (error) {
      this.#refuse(id, error);
    }
    this.#requests -= 1;
    this.#bytes -= bytes;
    if (borrowed > 0) this.#service.largeEvents.giveBack(borrowed);
    this.#regulate();
  }

  #takeBorrowed(): number {
    const borrowed = this.#borrowed;
    if (borrowed === "asked") return 0;
    this.#borrowed = 0;
    return borrowed;
  }

  /** Brings reading, the loan and the stall timer in line with the connection's state. */
  #regulate(): void {
    clearTimeout(this.#stallTimer);
    if (this.#isTakenOver) return;
    if (this.#leaving) {
      this.#leave();
      return;
    }
    const arriving = this.#reader.incompleteBytes;
    const isBusy = this.#requests >= LIMITS.connectionRequests || this.#bytes >= LIMITS.connectionBytes;
    if (isBusy || this.#socket.writableNeedDrain || this.#borrowed === "asked") {
      this.#socket.pause();
    } else if (arriving >= LIMITS.workerEventBytes && this.#borrowed === 0) {
      this.#borrowed = "asked";
      this.#socket.pause();
      this.#service.largeEvents.borrow(arriving, () => {
        this.#borrowed = arriving;
        this.#regulate();
      });
    } else {
      this.#socket.resume();
      // Only a loan is worth taking back from a silent sender.
      if (this.#borrowed === 0) return;
      const stalled = (): void => this.#refuseAll(new FrameError("bad-frame", "the rest of it never came"));
      this.#stallTimer = setTimeout(stalled, LIMITS.stalledFrameMs);
    }
  }

  #leave(): void {
    this.#service.largeEvents.giveBack(this.#takeBorrowed());
    if (this.#requests > 0 || this.#socket.writableEnded || this.#socket.destroyed) return;
    // Reading goes on for a while: a sender whose write fails may never look at the replies.
    this.#socket.resume().end();
    if (!this.#socket.readableEnded) setTimeout(() => this.#socket.destroy(), HANG_UP_GRACE_MS).unref();
  }

  #refuseAll(error: unknown): void {
    if (this.#leaving) return;
    this.#refuse("", error instanceof FrameError ? new Refusal(error.reason, `Bad frame: ${error.message}.`) : error);
    this.hangUp();
  }

  #refuse(id: string, error: unknown): void {
    const { reason, message } = refusalFor(error);
    this.#send(REFUSED, id, { reason, message });
  }

  #send(kind: string, id: string, reply: Json | undefined): void {
    if (!this.#socket.writable || this.#isTakenOver) return;
    writeBatched(this.#socket, encodeFrame({ kind, id, payload: Buffer.from(JSON.stringify(reply) ?? "") }));
  }
}
