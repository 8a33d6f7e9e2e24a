import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import type { NatsConnection } from "@nats-io/transport-node";
import { type DurableTip, durableTip } from "../../daemon/chain/durable-tip.ts";
import { type FleetSettings } from "../../daemon/config/destinations.ts";
import type { Daemon } from "../../daemon/feature.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import type { JsonObject } from "../../receipt/json.ts";
import { leafHash } from "../../receipt/merkle.ts";
import { signStatement } from "../../receipt/statement.ts";
import { pagesOf, type StoredRow } from "../../store/entries.ts";
import type { Courier } from "../outbox/index.ts";
import { connectToFleet } from "./connect.ts";
import { FLEET } from "./limits.ts";
import { type MessageHead, machineIdOf, pack, unpack } from "./message.ts";

type Sent = MessageHead["sent"];
type Ending = Pick<MessageHead, "checkpoint" | "heartbeat">;

const NOTHING_SENT: Sent = { sequence: 0, leaf: "" };
/** Of the server's limit for a message, what is left free for headers. */
const HEADER_BYTES = 512;

/** Set by `fleet resend`, and cleared once the forwarder has gone back to the start. */
export interface ResendRequest {
  isDue: boolean;
}

function endingOf({ chainId, signer, checkpoint, previousHash }: DurableTip): Ending {
  const claims = { last: previousHash ?? "", time: new Date().toISOString() };
  return { checkpoint, heartbeat: signStatement("heartbeat", claims, chainId, signer) };
}

/**
 * Sends the chain to JetStream in order. It keeps no record of its own: on each connection it asks the stream for its
 * last message. So a lost acknowledgement, a server that lost data and a home restored from a copy all come out right.
 */
export class Forwarder implements Courier {
  readonly #daemon: Daemon;
  readonly #settings: FleetSettings;
  readonly #wake: () => void;
  readonly #resend: ResendRequest;
  readonly #id: string;
  #connection: NatsConnection | undefined;
  #sent = NOTHING_SENT;
  #timers: NodeJS.Timeout[] = [];
  #isClosed = false;

  constructor(daemon: Daemon, settings: FleetSettings, wake: () => void, resend: ResendRequest) {
    this.#daemon = daemon;
    this.#settings = settings;
    this.#wake = wake;
    this.#resend = resend;
    this.#id = machineIdOf(daemon.chain.tip.issuerId);
  }

  async deliver(): Promise<void> {
    this.#timers.splice(0).forEach(clearTimeout);
    const isNew = this.#connection?.isClosed() ?? true;
    const connection = (!isNew && this.#connection) || (await connectToFleet(this.#settings, this.#id));
    this.#connection = connection;
    try {
      if (this.#isClosed) return await this.#hangUp();
      if (isNew) this.#sent = await this.#lastInStream(connection);
      if (this.#resend.isDue) [this.#sent, this.#resend.isDue] = [NOTHING_SENT, false];
      await this.#sendUpTo(connection, await durableTip(this.#daemon.chain));
    } catch (cause) {
      await this.#hangUp();
      const advice = "Check this machine's permissions, and that `receipts fleet init` has made the stream.";
      throw new Error(`NATS did not take the receipts: ${messageOf(cause)}. ${advice}`, { cause });
    }
    this.#timers = [
      setTimeout(() => void this.#hangUp(), FLEET.lingerMs),
      setTimeout(this.#wake, this.#settings.heartbeat_minutes * 60_000),
    ];
  }

  close(): Promise<void> {
    this.#isClosed = true;
    this.#timers.splice(0).forEach(clearTimeout);
    return this.#hangUp();
  }

  status(): JsonObject {
    return { machine: this.#id, forwarded: this.#sent.sequence };
  }

  async #hangUp(): Promise<void> {
    const connection = this.#connection;
    this.#connection = undefined;
    await connection?.close().catch(() => {});
  }

  /** If that is not a receipt of this chain, all is sent again, and the reader finds where the two chains part. */
  async #lastInStream(connection: NatsConnection): Promise<Sent> {
    const { direct } = await jetstreamManager(connection, { checkAPI: false, timeout: FLEET.timeoutMs });
    const last = await direct.getMessage(FLEET.stream, { last_by_subj: FLEET.subjectPrefix + this.#id });
    const sent = (last && unpack(last.data)?.sent) ?? NOTHING_SENT;
    for await (const [row] of pagesOf(this.#daemon.store, sent.sequence, sent.sequence)) {
      if (row && leafHash(row.body) === sent.leaf) return sent;
    }
    return NOTHING_SENT;
  }

  async #sendUpTo(connection: NatsConnection, tip: DurableTip): Promise<void> {
    for await (const page of pagesOf(this.#daemon.store, this.#sent.sequence + 1, tip.size)) {
      const isLast = page.at(-1)?.sequence === tip.size;
      await this.#send(connection, page, isLast ? endingOf(tip) : {}, this.#settings.details);
      if (isLast) return;
    }
    await this.#send(connection, [], endingOf(tip), false);
  }

  /** One message is under way at a time, so that none can overtake one that failed. */
  async #send(connection: NatsConnection, rows: StoredRow[], ending: Ending, withDetails: boolean): Promise<void> {
    const last = rows.at(-1);
    const sent = last ? { sequence: last.sequence, leaf: leafHash(last.body) } : this.#sent;
    const lines = rows.map(({ body, details }) => (withDetails ? `{"receipt":${body},"details":${details}}` : body));
    const room = (connection.info?.max_payload ?? 0) - HEADER_BYTES;
    const data =
      rows.length > FLEET.messageReceipts ? undefined : await pack({ version: 1, sent, ...ending, lines }, room);
    if (data) {
      const options = { timeout: FLEET.timeoutMs, expect: { streamName: FLEET.stream } };
      await jetstream(connection).publish(FLEET.subjectPrefix + this.#id, data, options);
      this.#sent = sent;
    } else if (rows.length > 1) {
      const half = Math.ceil(rows.length / 2);
      await this.#send(connection, rows.slice(0, half), {}, withDetails);
      await this.#send(connection, rows.slice(half), ending, withDetails);
    } else if (withDetails) await this.#send(connection, rows, ending, false);
    else throw new Error(`receipt ${sent.sequence} does not fit the server's max_payload`);
  }
}
