import { JetStreamApiError, jetstream, jetstreamManager } from "@nats-io/jetstream";
import type { NatsConnection } from "@nats-io/transport-node";
import { leafHash } from "../../receipt/merkle.ts";
import type { StoredRow } from "../../store/entries.ts";
import { FLEET } from "./limits.ts";
import { type Message, type MessageHead, pack, unpack } from "./message.ts";

export type Sent = MessageHead["sent"];
export type SignedTip = Pick<MessageHead, "checkpoint" | "heartbeat">;

export const NOTHING_SENT: Sent = { sequence: 0, leaf: "" };
/** Of the server's limit for a message, what is left free for headers. */
const HEADER_BYTES = 512;
const EXCEEDS_MAX_MSG_SIZE = 10_054;

export class LimitTooSmall extends Error {
  override readonly message =
    "The stream's max_msg_size or the server's max_payload is too small. Allow at least 2 KB.";
}

/**
 * A machine's subject on one connection. It fits receipts into messages of a size that the server takes. One is under
 * way at a time, so that none can overtake one that failed.
 */
export class Publisher {
  readonly connection: NatsConnection;
  /** What the stream has acknowledged. */
  sent: Sent = NOTHING_SENT;
  readonly #subject: string;
  #maxBytes: number;

  constructor(connection: NatsConnection, machineId: string) {
    this.connection = connection;
    this.#subject = FLEET.subjectPrefix + machineId;
    this.#maxBytes = (connection.info?.max_payload ?? 0) - HEADER_BYTES;
  }

  /** What this machine's last message in the stream says. */
  async lastInStream(): Promise<Sent> {
    const { direct } = await jetstreamManager(this.connection, { checkAPI: false, timeout: FLEET.timeoutMs });
    const last = await direct.getMessage(FLEET.stream, { last_by_subj: this.#subject });
    return (last && unpack(last.data)?.sent) ?? NOTHING_SENT;
  }

  /** `tip` goes with the last of the rows, or after it. */
  async send(rows: StoredRow[], withDetails: boolean, tip?: SignedTip): Promise<void> {
    const last = rows.at(-1);
    const sent = last ? { sequence: last.sequence, leaf: leafHash(last.body) } : this.sent;
    const lines = rows.map(({ body, details }) => (withDetails ? `{"receipt":${body},"details":${details}}` : body));
    if (rows.length <= FLEET.messageReceipts && (await this.#publish({ version: 1, sent, ...tip, lines }))) return;
    if (!last) throw new LimitTooSmall();
    if (rows.length > 1 || tip) {
      const half = Math.ceil(rows.length / 2);
      await this.send(rows.slice(0, half), withDetails);
      await this.send(rows.slice(half), withDetails, tip);
    } else if (withDetails) await this.send(rows, false);
    else await this.#sendInParts(last.body, sent);
  }

  async #sendInParts(body: string, sent: Sent): Promise<void> {
    const text = Buffer.from(body).toString("base64");
    let length = text.length;
    for (let offset = 0; offset < text.length; ) {
      const part = { offset, isLast: offset + length >= text.length };
      const lines = [text.slice(offset, offset + length)];
      if (await this.#publish({ version: 1, sent: part.isLast ? sent : this.sent, part, lines })) offset += length;
      else if (length > FLEET.shortestPart) length = Math.ceil(length / 2);
      else throw new LimitTooSmall();
    }
  }

  /** False if the message is too large. A machine may not read the stream's settings, so a refusal is how it learns. */
  async #publish(message: Message): Promise<boolean> {
    const data = await pack(message, this.#maxBytes);
    if (!data) return false;
    try {
      const options = { timeout: FLEET.timeoutMs, expect: { streamName: FLEET.stream } };
      await jetstream(this.connection).publish(this.#subject, data, options);
    } catch (error) {
      if (!(error instanceof JetStreamApiError) || error.code !== EXCEEDS_MAX_MSG_SIZE) throw error;
      this.#maxBytes = data.length - 1;
      return false;
    }
    this.sent = message.sent;
    return true;
  }
}
