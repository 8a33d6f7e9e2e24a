import type { Conversation } from "./conversation.ts";
import { PROXY_LIMITS } from "./limits.ts";
import { type Line, Lines } from "./lines.ts";
import { parseLine, type Side } from "./messages.ts";
import type { Reporter } from "./reporter.ts";

/** Reads bytes that have been forwarded already: a little later, many at a time, and in the order that they came. */
export class DelayedReader {
  readonly #conversation: Conversation;
  readonly #reporter: Reporter;
  readonly #lines: Record<Side, Lines> = { client: new Lines(), server: new Lines() };
  readonly #timer = setTimeout(() => this.flush(), PROXY_LIMITS.recordAfterMs);
  #unread: { side: Side; chunk: Buffer }[] = [];
  #bytes = 0;

  constructor(conversation: Conversation, reporter: Reporter) {
    this.#conversation = conversation;
    this.#reporter = reporter;
  }

  get isEmpty(): boolean {
    return this.#unread.length === 0;
  }

  push(side: Side, chunk: Buffer): void {
    if (this.#unread.push({ side, chunk }) === 1) this.#timer.refresh();
    this.#bytes += chunk.length;
    if (this.#bytes >= PROXY_LIMITS.unreadBytes) this.flush();
  }

  flush(): void {
    const unread = this.#unread;
    this.#unread = [];
    this.#bytes = 0;
    for (const { side, chunk } of unread) this.#lines[side].push(chunk, (line) => this.#read(side, line));
  }

  /** A last message may lack its newline. */
  end(side: Side): void {
    this.flush();
    this.#lines[side].end((line) => this.#read(side, line));
  }

  #read(side: Side, line: Line): void {
    const { messages, unreadable } = parseLine(side, line);
    if (unreadable) this.#reporter.noteUnreadable(unreadable);
    for (const message of messages) this.#conversation.read(side, message);
  }
}
