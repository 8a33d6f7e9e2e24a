import { type DurableTip, durableTip } from "../../daemon/chain/durable-tip.ts";
import type { FleetSettings } from "../../daemon/config/destinations.ts";
import type { Daemon } from "../../daemon/feature.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import type { JsonObject } from "../../receipt/json.ts";
import { leafHash } from "../../receipt/merkle.ts";
import { signStatement } from "../../receipt/statement.ts";
import { pagesOf } from "../../store/entries.ts";
import type { Cursor, Sender } from "../outbox/index.ts";
import { connectToFleet } from "./connect.ts";
import { FLEET } from "./limits.ts";
import { machineIdOf } from "./message.ts";
import { LimitTooSmall, NOTHING_SENT, Publisher, type Sent, type SignedTip } from "./publisher.ts";

interface Controls {
  /** Only for counting what is undelivered. What to send is asked of the stream. */
  cursor: Cursor;
  wake: () => void;
  /** Set by `fleet resend`, and cleared once the forwarder has gone back to the start. */
  resend: { isDue: boolean };
}

function signTip({ chainId, signer, checkpoint, previousHash }: DurableTip): SignedTip {
  const claims = { last: previousHash ?? "", time: new Date().toISOString() };
  return { checkpoint, heartbeat: signStatement("heartbeat", claims, chainId, signer) };
}

/**
 * Sends the chain to JetStream in order. On each connection it asks the stream for its last message. So a lost
 * acknowledgement, a server that lost data and a home restored from a copy all come out right.
 */
export class Forwarder implements Sender {
  readonly #daemon: Pick<Daemon, "chain" | "store">;
  readonly #settings: FleetSettings;
  readonly #controls: Controls;
  readonly #id: string;
  #publisher: Publisher | undefined;
  #timers: NodeJS.Timeout[] = [];
  #isClosed = false;

  constructor(daemon: Pick<Daemon, "chain" | "store">, settings: FleetSettings, controls: Controls) {
    this.#daemon = daemon;
    this.#settings = settings;
    this.#controls = controls;
    this.#id = machineIdOf(daemon.chain.tip.issuerId);
  }

  async deliver(): Promise<void> {
    const { resend, wake } = this.#controls;
    this.#timers.splice(0).forEach(clearTimeout);
    const open = this.#publisher?.connection.isClosed() ? undefined : this.#publisher;
    const publisher = open ?? new Publisher(await connectToFleet(this.#settings, this.#id), this.#id);
    this.#publisher = publisher;
    try {
      if (this.#isClosed) return await this.#hangUp();
      if (!open) publisher.sent = await this.#ifInChain(await publisher.lastInStream());
      if (resend.isDue) [publisher.sent, resend.isDue] = [NOTHING_SENT, false];
      await this.#sendUpTo(publisher, await durableTip(this.#daemon.chain));
    } catch (cause) {
      await this.#hangUp();
      if (cause instanceof LimitTooSmall) throw cause;
      const advice = "Check this machine's permissions, and that `receipts fleet init` has made the stream.";
      throw new Error(`NATS did not take the receipts: ${messageOf(cause)}. ${advice}`, { cause });
    }
    this.#timers = [
      setTimeout(() => void this.#hangUp(), FLEET.lingerMs),
      setTimeout(wake, this.#settings.heartbeat_minutes * 60_000),
    ];
  }

  close(): Promise<void> {
    this.#isClosed = true;
    this.#timers.splice(0).forEach(clearTimeout);
    return this.#hangUp();
  }

  status(): JsonObject {
    return { machine: this.#id, forwarded: this.#controls.cursor.sequence };
  }

  async #hangUp(): Promise<void> {
    const publisher = this.#publisher;
    this.#publisher = undefined;
    await publisher?.connection.close().catch(() => {});
  }

  /** If that is not a receipt of this chain, all is sent again, and the reader finds where the two chains part. */
  async #ifInChain(sent: Sent): Promise<Sent> {
    for await (const [row] of pagesOf(this.#daemon.store, sent.sequence, sent.sequence)) {
      if (row && leafHash(row.body) === sent.leaf) return sent;
    }
    return NOTHING_SENT;
  }

  async #sendUpTo(publisher: Publisher, tip: DurableTip): Promise<void> {
    const { cursor } = this.#controls;
    cursor.sequence = publisher.sent.sequence;
    for await (const page of pagesOf(this.#daemon.store, cursor.sequence + 1, tip.size)) {
      const isLast = page.at(-1)?.sequence === tip.size;
      await publisher.send(page, this.#settings.details, isLast ? signTip(tip) : undefined);
      cursor.sequence = publisher.sent.sequence;
      if (isLast) return;
    }
    await publisher.send([], false, signTip(tip));
  }
}
