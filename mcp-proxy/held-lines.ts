import type { Conversation, PendingReport } from "./conversation.ts";
import { PROXY_LIMITS } from "./limits.ts";
import { type Line, Lines } from "./lines.ts";
import { type Message, type ParsedLine, parseLine } from "./messages.ts";
import type { Reporter, ReportResult } from "./reporter.ts";

interface Callbacks {
  forward: (bytes: Buffer) => void;
  /** Gives the client a line of the proxy's own. */
  answer: (line: string) => void;
  /** Whether a call that has no receipt is refused. */
  needsReceipt: () => Promise<boolean>;
  /** Lines have come or gone. */
  onChange: () => void;
}

interface HeldLine {
  bytes: Buffer;
  since: number;
  /** It neither starts nor cancels a call. */
  isPlain: boolean;
  decision?: "forward" | "refuse";
}

/** For each message of a line. */
type Reports = (PendingReport | undefined)[];

/** Outside the range that JSON-RPC and MCP keep for themselves. */
const REFUSED_CODE = -31_001;
const PARSE_ERROR = JSON.stringify({
  jsonrpc: "2.0",
  id: null,
  error: { code: -32_700, message: "receipts: The line is not JSON, and was not passed on." },
});

/** A client shows its model a tool's result, but perhaps no protocol error. A request for a task can't take a result. */
function refusalOf({ id, method, params }: Message, reason: string): string {
  const answer =
    method === "tools/call" && !params.task
      ? { result: { resultType: "complete", content: [{ type: "text", text: reason }], isError: true } }
      : { error: { code: REFUSED_CODE, message: reason } };
  return `{"jsonrpc":"2.0","id":${id},${JSON.stringify(answer).slice(1)}`;
}

/** Whether a start that was not acknowledged may have its receipt all the same. */
function mayBeRecorded({ failure }: ReportResult): boolean {
  return failure === undefined || failure.code === "timeout" || failure.reason === "disconnected";
}

/** Keeps the client's lines from the server until the calls in them have their receipts and verdicts. */
export class HeldLines {
  readonly #conversation: Conversation;
  readonly #reporter: Reporter;
  readonly #callbacks: Callbacks;
  readonly #lines = new Lines();
  readonly #timer = setTimeout(() => this.#release(), PROXY_LIMITS.keepOrderMs).unref();
  #queue: HeldLine[] = [];
  #bytes = 0;

  constructor(conversation: Conversation, reporter: Reporter, callbacks: Callbacks) {
    this.#conversation = conversation;
    this.#reporter = reporter;
    this.#callbacks = callbacks;
  }

  get isEmpty(): boolean {
    return this.#queue.length === 0;
  }

  get isFull(): boolean {
    return this.#queue.length >= PROXY_LIMITS.heldLines || this.#bytes >= PROXY_LIMITS.heldBytes;
  }

  push(chunk: Buffer): void {
    this.#lines.push(chunk, (line) => this.#add(line));
    this.#release();
  }

  end(): void {
    this.#lines.end((line) => this.#add(line));
    this.#release();
  }

  #add(line: Line): void {
    const parsed = parseLine("client", line);
    const reports = parsed.messages.map((message) => this.#conversation.read("client", message));
    const unreadable = line.isSummary ? "too-large" : parsed.unreadable;
    if (unreadable && !reports.some((report) => report?.isStart)) this.#reporter.noteUnreadable(unreadable);
    const isPlain = !unreadable && reports.every((report) => report === undefined);
    const held: HeldLine = { bytes: line.bytes, since: performance.now(), isPlain };
    this.#queue.push(held);
    this.#bytes += line.bytes.length;
    if (isPlain) held.decision = "forward";
    else {
      void this.#decide({ ...parsed, unreadable }, reports).then((decision) => {
        held.decision = decision;
        this.#release();
      });
    }
  }

  async #decide(parsed: ParsedLine, reports: Reports): Promise<HeldLine["decision"]> {
    const results: ReportResult[] = [];
    for (const report of reports) results.push((await report?.result) ?? {});
    const needsReceipt = await this.#callbacks.needsReceipt();
    if (parsed.unreadable === "not-json") {
      if (needsReceipt) this.#callbacks.answer(PARSE_ERROR);
      return needsReceipt ? "refuse" : "forward";
    }

    const starts = results.filter((_, index) => reports[index]?.isStart);
    const failure = starts.find((start) => start.failure)?.failure;
    let reason = starts.find((start) => start.stopped)?.stopped?.reason;
    if (failure && needsReceipt) {
      reason ??= `receipts: The call did not run, because it could not be recorded. ${failure.message}`;
    }
    if (parsed.unreadable) reason ??= "receipts: The message is past the size limit, and was not passed on.";
    if (reason === undefined) return reports.every((report) => report?.call.wasRefused) ? "refuse" : "forward";
    this.#refuse(parsed, reports, results, reason);
    return "refuse";
  }

  /** A batch is refused as a whole, since its bytes pass unchanged or not at all. */
  #refuse({ messages, isBatch }: ParsedLine, reports: Reports, results: ReportResult[], reason: string): void {
    const denial = Buffer.from(JSON.stringify({ error: { code: REFUSED_CODE, message: reason } }));
    const responses: string[] = [];
    for (const [index, message] of messages.entries()) {
      if (message.id === undefined || message.method === undefined) continue;
      responses.push(refusalOf(message, reason));
      const call = reports[index]?.call;
      if (!call) continue;
      call.wasRefused = true;
      this.#conversation.withdraw(message.id, call);
      if (mayBeRecorded(results[index] ?? {})) void call.end("denied", denial);
      else call.drop();
    }
    if (responses.length > 0) this.#callbacks.answer(isBatch ? `[${responses.join()}]` : responses.join());
  }

  /** Lines leave in order. Only while the daemon keeps a call waiting do pings and the like go ahead of it. */
  #release(): void {
    const kept: HeldLine[] = [];
    const overdue = performance.now() - PROXY_LIMITS.keepOrderMs;
    for (const held of this.#queue) {
      const [blocker] = kept;
      if (!held.decision || (blocker && !(held.isPlain && blocker.since <= overdue))) kept.push(held);
      else {
        this.#bytes -= held.bytes.length;
        if (held.decision === "forward") this.#callbacks.forward(held.bytes);
      }
    }
    this.#queue = kept;
    if (kept.some((held) => held.isPlain)) this.#timer.refresh();
    this.#callbacks.onChange();
  }
}
