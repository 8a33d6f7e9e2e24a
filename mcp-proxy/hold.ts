import type { Conversation, Step } from "./conversation.ts";
import { PROXY_LIMITS } from "./limits.ts";
import { type Line, Lines } from "./lines.ts";
import { errorResponse, type Parsed, parseLine } from "./messages.ts";
import type { Delivery } from "./reporter.ts";

export interface HoldPorts {
  forward: (bytes: Buffer) => void;
  /** Gives the client a line of the proxy's own. */
  answer: (line: string) => void;
  /** Whether a call that has no receipt is refused. */
  needsReceipt: () => Promise<boolean>;
  onDropped: () => void;
  /** Lines have come or gone. */
  onChange: () => void;
}

interface Held {
  bytes: Buffer;
  since: number;
  /** It neither starts nor cancels a call. */
  isPlain: boolean;
  fate: "undecided" | "forward" | "refuse";
}

const NOT_RUN = "receipts: The call did not run";

/** Whether a start that was not acknowledged may have its receipt all the same. */
function mayBeRecorded({ failure }: Delivery): boolean {
  return failure === undefined || failure.code === "timeout" || failure.reason === "disconnected";
}

/** Keeps the client's lines from the server until the calls in them have their receipts and verdicts. */
export class Hold {
  readonly #conversation: Conversation;
  readonly #ports: HoldPorts;
  readonly #lines = new Lines();
  readonly #timer = setTimeout(() => this.#release(), PROXY_LIMITS.keepOrderMs).unref();
  #queue: Held[] = [];
  #bytes = 0;

  constructor(conversation: Conversation, ports: HoldPorts) {
    this.#conversation = conversation;
    this.#ports = ports;
  }

  get isEmpty(): boolean {
    return this.#queue.length === 0;
  }

  get isFull(): boolean {
    return this.#queue.length >= PROXY_LIMITS.heldLines || this.#bytes >= PROXY_LIMITS.heldBytes;
  }

  push(chunk: Buffer): void {
    this.#lines.push(chunk, (line) => this.#admit(line));
    this.#release();
  }

  end(): void {
    this.#lines.end((line) => this.#admit(line));
    this.#release();
  }

  #admit(line: Line): void {
    const parsed = parseLine(line);
    const steps = parsed.messages.map((message) => this.#conversation.hear("client", message));
    // Whether such a line holds a call could be told only at its end, when its bytes were gone, or not at all.
    const isPastLimit = line.isOutline || parsed.isUnread;
    const isPlain = !isPastLimit && steps.every((step) => step === undefined);
    const held: Held = {
      bytes: line.bytes,
      since: performance.now(),
      isPlain,
      fate: isPlain ? "forward" : "undecided",
    };
    this.#queue.push(held);
    this.#bytes += line.bytes.length;
    if (isPlain) return;
    void this.#decide(parsed, steps, isPastLimit).then((fate) => {
      held.fate = fate;
      this.#release();
    });
  }

  async #decide(parsed: Parsed, steps: (Step | undefined)[], isPastLimit: boolean): Promise<Held["fate"]> {
    const deliveries: Delivery[] = [];
    for (const step of steps) deliveries.push((await step?.delivery) ?? {});
    const starts = deliveries.filter((_, index) => steps[index]?.isStart);
    const failure = starts.find((start) => start.failure)?.failure;
    const needsReceipt = await this.#ports.needsReceipt();

    let reason = starts.find((start) => start.stopped)?.stopped?.reason;
    if (failure && needsReceipt) reason ??= `${NOT_RUN}, because it could not be recorded. ${failure.message}`;
    if (isPastLimit) reason ??= "receipts: The message is past the size limit, and was not passed on.";
    if (isPastLimit && starts.length === 0) this.#ports.onDropped();
    if (reason === undefined) return steps.every((step) => step?.call.wasRefused) ? "refuse" : "forward";
    this.#refuse(parsed, steps, deliveries, reason);
    return "refuse";
  }

  /** A batch is refused as a whole, since its bytes pass unchanged or not at all. */
  #refuse({ messages, isBatch }: Parsed, steps: (Step | undefined)[], deliveries: Delivery[], reason: string): void {
    const responses: string[] = [];
    for (const [index, { id, method }] of messages.entries()) {
      if (id === undefined || method === undefined) continue;
      const response = errorResponse(id, reason);
      responses.push(response);
      const call = steps[index]?.call;
      if (!call) continue;
      call.wasRefused = true;
      this.#conversation.withdraw(id, call);
      if (mayBeRecorded(deliveries[index] ?? {})) void call.end("denied", Buffer.from(response));
      else call.drop();
    }
    if (responses.length > 0) this.#ports.answer(isBatch ? `[${responses.join()}]` : responses.join());
  }

  /** Lines leave in order. Only while the daemon keeps a call waiting do pings and the like go ahead of it. */
  #release(): void {
    const kept: Held[] = [];
    const overdue = performance.now() - PROXY_LIMITS.keepOrderMs;
    for (const held of this.#queue) {
      const [blocker] = kept;
      if (held.fate === "undecided" || (blocker && !(held.isPlain && blocker.since <= overdue))) kept.push(held);
      else {
        this.#bytes -= held.bytes.length;
        if (held.fate === "forward") this.#ports.forward(held.bytes);
      }
    }
    this.#queue = kept;
    if (kept.some((held) => held.isPlain)) this.#timer.refresh();
    this.#ports.onChange();
  }
}
