import { Refusal } from "../../common/errors.ts";
import { parsePayload } from "../../hosts/payload.ts";
import { rangesInclude } from "../../receipt/ranges.ts";
import { type Entry, type Range, sequenceOf } from "../../receipt/types.ts";
import type { Database } from "../../store/database.ts";
import { entryAt } from "../../store/entries.ts";
import { type LiftedRule, liftedRules, unusedApprovals } from "../../store/queries/gate.ts";
import { ownEvent } from "../chain/own-event.ts";
import type { Pipeline } from "../pipeline.ts";
import { LIMITS } from "../policy/limits.ts";
import { noteIn } from "../policy/memory.ts";
import { isLiftable } from "../policy/rules.ts";
import type { Prepared } from "../prepare/job.ts";
import type { Request } from "../server/request.ts";

/** One for the rest of a session does not expire. */
export type Approved = { sequence: number; expires?: string };

/** An approval lifts one rule, for one session, on a call with exactly these arguments. */
type Subject = Record<"call" | "rule" | "session", string | undefined>;

interface Approval extends Subject {
  sequence: number;
  /** The receipt of the stopped call. */
  stopped: number;
  expires: number;
  /** The call that a hook let through on it, which the proxy may be about to see too. */
  usedBy?: number;
}

const callIn = (entry: Entry | undefined): string | undefined => noteIn(entry?.details?.marks?.taint ?? {}).call;

/** Why receipt `sequence` can't be approved, if so. */
export function obstacleTo(entry: Entry | undefined, sequence: number, isForSession: boolean): string | undefined {
  if (!entry) return `There is no receipt ${sequence}.`;
  const { verdict } = entry.receipt.issuer.runtime;
  if (!verdict || verdict.decision === "pass") return `Receipt ${sequence} is not of a call that the gate stopped.`;
  if (verdict.shadow) return `The call of receipt ${sequence} was judged in shadow mode, so nothing stopped it.`;
  if (verdict.rule === "self-approval") return "An agent's own attempt to approve a call can't be approved.";
  if (!isLiftable(verdict.rule ?? ""))
    return `The gate failed on the call of receipt ${sequence}. Let the agent try again.`;
  return isForSession || callIn(entry)
    ? undefined
    : `The arguments of receipt ${sequence} are erased or unknown. Let the agent try again.`;
}

/** The approvals that are still open. Each is a receipt, and so is its use, so they outlast a restart. */
export class Approvals {
  readonly #store: Database;
  #open: Approval[] = [];
  /** By session and rule, the receipt of the approval that lifts it. */
  readonly #lifted = new Map<string, Map<string, number>>();

  static async read(store: Database): Promise<Approvals> {
    const approvals = new Approvals(store);
    for (const entry of await unusedApprovals(store, Date.now() - LIMITS.approvalMs)) await approvals.#add(entry);
    for (const lift of await liftedRules(store)) approvals.#lift(lift);
    return approvals;
  }

  private constructor(store: Database) {
    this.#store = store;
  }

  async grant({ id, peer, payload }: Request, pipeline: Pipeline): Promise<Approved> {
    const { sequence, scope } = parsePayload(payload);
    if (typeof sequence !== "number") throw new Refusal("bad-event", "The request names no receipt.");
    const [entry, isForSession] = [await entryAt(this.#store, sequence), scope === "session"];
    const obstacle = obstacleTo(entry, sequence, isForSession);
    if (obstacle) throw new Refusal("failed", obstacle);
    const policy = { approves: sequence, scope: isForSession ? scope : undefined };
    const [recorded] = await pipeline.record(ownEvent("approval", { facts: { policy } }), { id, peer });
    if (recorded && entry && isForSession) {
      const { session_id: session = "", runtime } = entry.receipt.issuer;
      this.#lift({ sequence: sequenceOf(recorded.receipt), session, rule: runtime.verdict?.rule ?? "" });
      return { sequence: sequenceOf(recorded.receipt) };
    }
    const approval = recorded && (await this.#add(recorded));
    if (!approval) throw new Refusal("failed", `The details of receipt ${sequence} were erased meanwhile.`);
    return { sequence: approval.sequence, expires: new Date(approval.expires).toISOString() };
  }

  /** Uses up an approval, and returns its sequence. One serves both witnesses of an MCP call. */
  use({ call, rule, session }: Subject, { channel, facts }: Prepared): number | undefined {
    const isProxy = channel === "mcp";
    this.#open = this.#open.filter(({ expires }) => expires > Date.now());
    const approval = this.#open.find(
      (open) =>
        (open.usedBy === undefined ? open.call === call : isProxy && open.usedBy === facts.call) &&
        open.rule === rule &&
        open.session === session,
    );
    if (!approval) return undefined;
    if (!isProxy && facts.actions?.includes("mcp")) approval.usedBy = facts.call;
    else this.#open = this.#open.filter((open) => open !== approval);
    return approval.sequence;
  }

  liftedIn(session: string): ReadonlyMap<string, number> | undefined {
    return this.#lifted.get(session);
  }

  forget(ranges: Range[]): void {
    this.#open = this.#open.filter(({ stopped }) => !rangesInclude(ranges, stopped));
  }

  #lift({ sequence, session, rule }: LiftedRule): void {
    this.#lifted.set(session, (this.#lifted.get(session) ?? new Map<string, number>()).set(rule, sequence));
  }

  async #add({ receipt }: Entry): Promise<Approval | undefined> {
    const stopped = Number(receipt.issuer.runtime.policy?.approves);
    const entry = await entryAt(this.#store, stopped);
    const call = callIn(entry);
    if (!entry || call === undefined) return undefined;
    const { session_id: session, runtime } = entry.receipt.issuer;
    const expires = Date.parse(receipt.credentialSubject.action.timestamp) + LIMITS.approvalMs;
    const approval = { sequence: sequenceOf(receipt), stopped, call, rule: runtime.verdict?.rule, session, expires };
    this.#open.push(approval);
    return approval;
  }
}
