import { createHash, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { EmitError, messageOf } from "../emitter-sdk/errors.ts";
import { writeGapNote } from "../emitter-sdk/gap-journal.ts";
import { LIMITS } from "../emitter-sdk/limits.ts";
import type { CallReport, ListingReport, Phase, Stopped, Witness } from "../emitter-sdk/mcp-report.ts";
import { PROXY_LIMITS } from "./limits.ts";
import type { Link } from "./link.ts";
import type { Content } from "./messages.ts";
import { warn } from "./warn.ts";

export type Subject = Omit<CallReport, keyof Witness | "phase">;

/** Empty once a report has its receipt and nothing stands in the call's way. */
export interface Delivery {
  failure?: EmitError;
  stopped?: Stopped;
}

interface Sent {
  id: string;
  time: number;
  subject: Subject | undefined;
  phase: Phase;
}

const POLL_MS = 2;
const [COMMA, CLOSE_OBJECT, CLOSE_BOTH] = [Buffer.from(","), Buffer.from("}"), Buffer.from("]}")];

function tooLarge(): EmitError {
  const limits = `${LIMITS.eventBytes} bytes, or of ${PROXY_LIMITS.parsedContainers} arrays and objects`;
  return new EmitError("invalid", `It is past the limit of ${limits}.`, { reason: "too-large" });
}

/** The messages are spliced in as they are: they have been parsed, so they can't reach out of their place. */
function opening(head: CallReport | ListingReport, rest: string): Buffer {
  return Buffer.from(`${JSON.stringify(head).slice(0, -1)},${rest}`);
}

/** Sends reports to the daemon. Each one ends as a receipt, or as a gap note and a line on stderr. */
export class Reporter {
  readonly witness: Witness;
  readonly #link: Link;
  readonly #journal: string;
  readonly #command: string;
  readonly #unanswered = new Set<Sent>();
  #listingsUnderWay = 0;
  #unsentListings: Buffer[] = [];
  #resendTimer: NodeJS.Timeout | undefined;

  constructor(link: Link, journal: string, witness: Witness, command: string[]) {
    this.witness = witness;
    this.#link = link;
    this.#journal = journal;
    this.#command = createHash("sha256").update(JSON.stringify(command)).digest("hex");
  }

  get isIdle(): boolean {
    return this.#unanswered.size + this.#listingsUnderWay === 0;
  }

  /** Never rejects. */
  async report(subject: Subject, phase: Phase, content?: Content): Promise<Delivery> {
    this.#resendListings();
    const sent: Sent = { id: randomUUID(), time: Date.now(), subject, phase };
    this.#unanswered.add(sent);
    try {
      const reply = await this.#link.request("mcp", this.#payloadOf(subject, phase, content), sent.id);
      return reply.length === 0 ? {} : { stopped: JSON.parse(reply.toString()) };
    } catch (error) {
      const failure = error instanceof EmitError ? error : new EmitError("refused", messageOf(error));
      this.#noteGap(sent, failure);
      // An answer that no receipt can hold must not leave its call open.
      if (failure.code === "invalid" && phase === "answered") void this.report(subject, "unobserved");
      return { failure };
    } finally {
      this.#unanswered.delete(sent);
    }
  }

  /** For a message past a limit that is not known to be part of a call. */
  reportUnread(failure: EmitError = tooLarge()): void {
    this.#noteGap({ id: randomUUID(), time: Date.now(), subject: undefined, phase: "start" }, failure);
  }

  reportListing(pages: Buffer[], isComplete: boolean): void {
    const head = opening({ ...this.witness, command: this.#command, isComplete }, '"pages":[');
    const listed = pages.flatMap((page) => [COMMA, page]).slice(1);
    this.#unsentListings.push(Buffer.concat([head, ...listed, CLOSE_BOTH]));
    this.#resendListings();
  }

  /** Waits for the last acknowledgements. In a hurry, a silent daemon's are noted as gaps without their timeouts. */
  async finish(isInAHurry: () => boolean): Promise<void> {
    this.#resendListings();
    while (!this.isIdle) {
      if (isInAHurry() ? this.#link.isSilent : this.#link.isHung) break;
      await sleep(POLL_MS);
    }
    const failure = new EmitError("timeout", "The daemon gave no acknowledgement. See `receipts doctor`.");
    for (const sent of this.#unanswered) this.#noteGap(sent, failure);
  }

  #payloadOf(subject: Subject, phase: Phase, content: Content | undefined): Buffer {
    if (content === "too-large") throw tooLarge();
    const head = Object.assign({}, this.witness, subject, { phase });
    if (content === undefined) return Buffer.from(JSON.stringify(head));
    return Buffer.concat([opening(head, '"message":'), content, CLOSE_OBJECT]);
  }

  /** A client lists tools once, often while the daemon is still starting. So a list waits for it, ahead of any call. */
  #resendListings(): void {
    if (this.#unsentListings.length === 0) return;
    for (const payload of this.#unsentListings.splice(0)) void this.#sendListing(payload);
  }

  async #sendListing(payload: Buffer): Promise<void> {
    this.#listingsUnderWay += 1;
    try {
      await this.#link.request("mcp-tools", payload);
    } catch (error) {
      if (error instanceof EmitError && error.code === "invalid") {
        this.reportUnread(error);
        return;
      }
      this.#unsentListings = [...this.#unsentListings, payload].slice(-PROXY_LIMITS.unsentListings);
      clearTimeout(this.#resendTimer);
      this.#resendTimer = setTimeout(() => this.#resendListings(), PROXY_LIMITS.resendMs).unref();
    } finally {
      this.#listingsUnderWay -= 1;
    }
  }

  #noteGap({ id, time, subject, phase }: Sent, failure: EmitError): void {
    // The tool's name stays off stderr, which clients log: only the daemon can redact it.
    const what = subject ? `the ${phase === "start" ? "start" : "end"} of a ${subject.method}` : "a message";
    let line = `${what} of ${this.witness.name} was not recorded. ${failure.message}`;
    try {
      writeGapNote(this.#journal, {
        id,
        time: new Date(time).toISOString(),
        channel: "mcp",
        session: this.witness.session,
        event: subject?.method ?? "",
        tool: subject?.tool ?? "",
        calls: subject ? [subject.call] : [],
        cause: failure.reason,
      });
    } catch (error) {
      line += ` The gap could not be noted either: ${messageOf(error)}`;
    }
    warn(line);
  }
}
