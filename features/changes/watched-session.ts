import type { Recorded } from "../../daemon/pipeline.ts";
import type { KnownSecret } from "../../daemon/prepare/job.ts";
import type { Role } from "../../receipt/types.ts";
import type { EarlierWatch } from "../../store/queries/workspace.ts";
import { CHANGES } from "./limits.ts";
import type { CallRequest, Requests, SessionRequest } from "./protocol.ts";

export type Ask = { [Kind in keyof Requests]: { kind: Kind; request: Requests[Kind] } }[keyof Requests];

/** A call that can write, from its start until its changes are signed. */
export interface WritingCall extends Pick<CallRequest, "scope" | "startedAt" | "ending"> {
  secrets?: KnownSecret[];
}

const LOOKS_AT: Partial<Record<Role, "open" | "prompt" | "close">> = {
  "session-start": "open",
  prompt: "prompt",
  "session-end": "close",
};

function endingOf({ event: { facts, writes } }: Recorded): CallRequest["ending"] {
  if (facts.cause === "denied" || facts.cause === "invalid") return "refused";
  if (facts.background) return "background";
  // An ending that the daemon has presumed says nothing of its call.
  return facts.ending && !writes ? "unseen" : "seen";
}

/** Follows one agent session, and says what to ask of the recorder at each of its events. */
export class WatchedSession {
  readonly id: string;
  readonly calls = new Map<number, WritingCall>();
  /** The requests whose findings are not on disk yet. */
  readonly pending = new Map<Promise<void>, Ask>();
  /** A look at a repository has been signed in it, so a missed one is a gap. */
  hasLooks = false;
  /** Resolves once `hasLooks` covers the time before the daemon started, with when the calls of that time began. */
  readonly restored: Promise<EarlierWatch["starts"]>;
  lastRole: Role = "other";
  folder: string | undefined;
  #hasStart = false;
  #lastTime = Date.now();

  constructor(id: string, earlier: Promise<EarlierWatch>) {
    this.id = id;
    this.restored = earlier.then(({ hasLooks, starts }) => {
      this.hasLooks ||= hasLooks;
      return starts;
    });
  }

  /** Resolves once the requests that are pending now, and that `isMeant` picks, are done. */
  settled(isMeant: (ask: Ask) => boolean = () => true): Promise<unknown> {
    return Promise.all([...this.pending].flatMap(([done, ask]) => (isMeant(ask) ? [done] : [])));
  }

  requestAt(time: number): SessionRequest {
    return { session: this.id, time, folder: this.folder, hasStart: this.#hasStart };
  }

  follow(recorded: Recorded): Ask | undefined {
    const { role, folder } = recorded.event;
    const [previous, time] = [this.#lastTime, Date.parse(recorded.receipt.issuanceDate)];
    [this.lastRole, this.#lastTime, this.folder] = [role, time, folder ?? this.folder];
    this.#hasStart ||= role === "session-start";
    if (role === "start" || role === "end") return this.#followCall(recorded, time, previous);
    const kind = LOOKS_AT[role];
    return kind && { kind, request: this.requestAt(time) };
  }

  #followCall(recorded: Recorded, time: number, previous: number): Ask | undefined {
    const { role, status, facts, writes, secrets } = recorded.event;
    if (facts.call === undefined || (role === "start" && status === "failure")) return undefined;
    const known = this.calls.get(facts.call);
    const call = known ?? (writes && { scope: writes, startedAt: role === "start" ? time : previous, secrets });
    if (!call || (call.ending ?? "background") !== "background") return undefined;
    if (this.calls.size < CHANGES.openCalls) this.calls.set(facts.call, call);
    const ending = role === "end" ? endingOf(recorded) : undefined;
    Object.assign(call, { ending });
    const request = { ...this.requestAt(time), call: facts.call, scope: call.scope, startedAt: call.startedAt, ending };
    return { kind: role === "start" ? "before" : "after", request };
  }
}
