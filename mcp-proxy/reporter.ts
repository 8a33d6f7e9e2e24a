import { randomUUID } from "node:crypto";
import { EmitError, messageOf } from "../emitter-sdk/errors.ts";
import { writeGapNote } from "../emitter-sdk/gap-journal.ts";
import { LIMITS } from "../emitter-sdk/limits.ts";
import type { CallReport, ListingReport, Phase, ReportSource, Stopped } from "../emitter-sdk/mcp-report.ts";
import type { DaemonClient } from "./daemon-client.ts";
import { PROXY_LIMITS } from "./limits.ts";
import type { Content, Unreadable } from "./messages.ts";
import { warn } from "./output.ts";

/** What all reports of one call have in common. `session` is there if the request named one. */
export type CallIdentity = Omit<CallReport, keyof ReportSource | "phase"> & { session?: string };

/** Empty once a report has its receipt and nothing stands in the call's way. */
export interface ReportResult {
  failure?: EmitError;
  stopped?: Stopped;
}

interface SentReport {
  id: string;
  time: number;
  identity?: CallIdentity;
  phase?: Phase;
}

const CLOSE_OBJECT = Buffer.from("}");
const WHY_UNREADABLE: Record<Unreadable, string> = {
  "too-large": `It is past the limit of ${LIMITS.eventBytes} bytes, or of ${PROXY_LIMITS.parsedContainers} arrays and objects.`,
  "not-json": "It is not JSON, or not all on one line.",
};

const errorFor = (reason: Unreadable): EmitError => new EmitError("invalid", WHY_UNREADABLE[reason], { reason });

/** `json` is spliced in as it is: it has been parsed, so it can't reach out of its place. */
export function payloadOf(head: CallReport | ListingReport, member: string, json: Buffer[]): Buffer {
  return Buffer.concat([Buffer.from(`${JSON.stringify(head).slice(0, -1)},"${member}":`), ...json, CLOSE_OBJECT]);
}

/** Sends the daemon reports of calls. Each one ends as a receipt, or as a gap note and a line on stderr. */
export class Reporter {
  readonly source: ReportSource;
  readonly #daemon: DaemonClient;
  readonly #journal: string;
  readonly #unanswered = new Set<SentReport>();
  #unreadable = { since: 0, count: 0 };

  constructor(daemon: DaemonClient, journal: string, source: ReportSource) {
    this.source = source;
    this.#daemon = daemon;
    this.#journal = journal;
  }

  /** Never rejects. */
  async report(identity: CallIdentity, phase: Phase, content?: Content): Promise<ReportResult> {
    const sent: SentReport = { id: randomUUID(), time: Date.now(), identity, phase };
    this.#unanswered.add(sent);
    try {
      const reply = await this.#daemon.request("mcp", this.#payloadOf(identity, phase, content), sent.id);
      return reply.length === 0 ? {} : { stopped: JSON.parse(reply.toString()) };
    } catch (error) {
      const failure = error instanceof EmitError ? error : new EmitError("refused", messageOf(error));
      this.#noteGap(sent, failure);
      // An answer that no receipt can hold must not leave its call open.
      if (failure.code === "invalid" && phase === "answered") void this.report(identity, "unobserved");
      return { failure };
    } finally {
      this.#unanswered.delete(sent);
    }
  }

  /** For a message that is not known to be part of a call. */
  noteUnreadable(cause: Unreadable | EmitError): void {
    const time = Date.now();
    if (Math.abs(time - this.#unreadable.since) >= 1000) this.#unreadable = { since: time, count: 0 };
    if (++this.#unreadable.count > PROXY_LIMITS.unreadableGapsPerSecond) return;
    this.#noteGap({ id: randomUUID(), time }, cause instanceof EmitError ? cause : errorFor(cause));
  }

  noteUnansweredAsGaps(): void {
    const failure = new EmitError("timeout", "The daemon gave no acknowledgement. See `receipts doctor`.");
    for (const sent of this.#unanswered) this.#noteGap(sent, failure);
  }

  #payloadOf(identity: CallIdentity, phase: Phase, content: Content | undefined): Buffer {
    if (content === "too-large") throw errorFor(content);
    const head = Object.assign({}, this.source, identity, { phase, session: identity.session ?? this.source.session });
    return content ? payloadOf(head, "message", [content]) : Buffer.from(JSON.stringify(head));
  }

  #noteGap({ id, time, identity, phase }: SentReport, failure: EmitError): void {
    // The tool's name stays off stderr, which clients log: only the daemon can redact it.
    const what = identity ? `the ${phase === "start" ? "start" : "end"} of a ${identity.method}` : "a message";
    let line = `${what} of ${this.source.name} was not recorded. ${failure.message}`;
    try {
      writeGapNote(this.#journal, {
        id,
        time: new Date(time).toISOString(),
        channel: "mcp",
        session: identity?.session ?? this.source.session,
        event: identity?.method ?? "",
        tool: identity?.tool ?? "",
        calls: identity ? [identity.call] : [],
        cause: failure.reason,
      });
    } catch (error) {
      line += ` The gap could not be noted either: ${messageOf(error)}`;
    }
    warn(line);
  }
}
