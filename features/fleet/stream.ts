// The reader's side of JetStream.
import {
  DeliverPolicy,
  DiscardPolicy,
  JetStreamApiError,
  type JetStreamManager,
  type JsMsg,
  jetstreamManager,
  RetentionPolicy,
  StorageType,
  type StreamState,
} from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import { type ConnectionSettings } from "../../daemon/config/destinations.ts";
import { connectToFleet } from "./connect.ts";
import { FLEET } from "./limits.ts";
import type { StreamMessage } from "./reader.ts";
import type { StreamPosition } from "./sql/reader-state.ts";

const DAY_MS = 86_400_000;
/** With the server's default of 1 MB for a message, this bounds what the reader holds. */
const MESSAGES_PER_FETCH = 128;
/** By the server's error code. */
const ADVICE = new Map([
  [10_058, `The stream ${FLEET.stream} is there with other settings. Change it with NATS's own tools.`],
  [10_059, `The server has no stream ${FLEET.stream}. Run \`receipts fleet init\`.`],
]);

export class FleetStream {
  readonly #manager: JetStreamManager;

  /** Runs `use` on a connection, and closes it. */
  static async with<Result>(
    settings: ConnectionSettings,
    use: (stream: FleetStream) => Promise<Result>,
  ): Promise<Result> {
    const connection = await connectToFleet(settings, "reader");
    try {
      return await use(new FleetStream(await jetstreamManager(connection, { timeout: FLEET.timeoutMs })));
    } catch (error) {
      const advice = error instanceof JetStreamApiError ? ADVICE.get(error.code) : undefined;
      throw advice === undefined ? error : new Error(advice);
    } finally {
      await connection.close();
    }
  }

  private constructor(manager: JetStreamManager) {
    this.#manager = manager;
  }

  /** Does nothing if the stream is there with these settings, and rejects if it has others. */
  async create(replicas: number, keepDays: number | undefined): Promise<void> {
    await this.#manager.streams.add({
      name: FLEET.stream,
      subjects: [`${FLEET.subjectPrefix}*`],
      storage: StorageType.File,
      retention: RetentionPolicy.Limits,
      // A full stream makes machines wait, where the default would drop the oldest evidence.
      discard: DiscardPolicy.New,
      max_age: nanos((keepDays ?? 0) * DAY_MS),
      num_replicas: replicas,
      allow_direct: true,
      deny_delete: true,
      deny_purge: true,
    });
  }

  /** False if the stream was made anew or lost its end, so that its sequences now name other messages. */
  async stillHas({ sequence, time }: StreamPosition): Promise<boolean> {
    if (sequence === 0) return true;
    if ((await this.#state()).last_seq < sequence) return false;
    const message = await this.#manager.streams.getMessage(FLEET.stream, { seq: sequence });
    return !message || time === "" || Math.abs(message.time.getTime() - Date.parse(time)) <= 1;
  }

  /** The messages after a sequence, up to those that the stream has now. Rejects if it can't get them all. */
  async *messagesAfter(sequence: number, subject?: string): AsyncGenerator<StreamMessage> {
    const { last_seq: end } = await this.#state();
    if (end <= sequence) return;
    const consumer = await this.#manager.jetstream().consumers.get(FLEET.stream, {
      deliver_policy: DeliverPolicy.StartSequence,
      opt_start_seq: sequence + 1,
      filter_subjects: subject,
    });
    let pending = (await consumer.info(true)).num_pending;
    let last = sequence;
    while (pending > 0 && last < end) {
      const before = last;
      const batch = await consumer.fetch({
        max_messages: Math.min(pending, MESSAGES_PER_FETCH),
        expires: FLEET.timeoutMs,
      });
      const messages: JsMsg[] = [];
      for await (const message of batch) messages.push(message);
      for (const { seq, subject: on, data, info, time } of messages) {
        [last, pending] = [seq, info.pending];
        yield { sequence: seq, subject: on, data, time: time.toISOString() };
      }
      if (last === before) throw new Error(`The server stopped answering after message ${last}. Run this again.`);
    }
    await consumer.delete().catch(() => false);
  }

  async #state(): Promise<StreamState> {
    return (await this.#manager.streams.info(FLEET.stream)).state;
  }
}
