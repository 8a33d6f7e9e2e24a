import { Refusal } from "../../common/errors.ts";
import { parsePayload } from "../../hosts/payload.ts";
import { type Entry, sequenceOf } from "../../receipt/types.ts";
import { entryAt } from "../../store/entries.ts";
import { unusedApprovals } from "../../store/queries/gate.ts";
import { ownEvent } from "../chain/own-event.ts";
import type { Daemon, Request } from "../feature.ts";
import { LIMITS } from "../policy/limits.ts";
import { noteIn } from "../policy/memory.ts";
import { UNLIFTABLE } from "../policy/rules.ts";

export type Approved = { sequence: number; expires: string };

interface Approval {
  sequence: number;
  /** The receipt of the stopped call. */
  stopped: number;
  call: string;
  expires: number;
}

const callIn = (entry: Entry | undefined): string | undefined => noteIn(entry?.details?.marks?.taint ?? {}).call;

/** Why receipt `sequence` can't be approved, if so. */
export function obstacleTo(entry: Entry | undefined, sequence: number): string | undefined {
  if (!entry) return `There is no receipt ${sequence}.`;
  const { verdict } = entry.receipt.issuer.runtime;
  if (!verdict || verdict.decision === "pass") return `Receipt ${sequence} is not of a call that the gate stopped.`;
  if (verdict.shadow) return `The call of receipt ${sequence} was judged in shadow mode, so nothing stopped it.`;
  if (verdict.rule === UNLIFTABLE) return "An agent's own attempt to approve a call can't be approved.";
  return callIn(entry)
    ? undefined
    : `The arguments of receipt ${sequence} are erased or unknown. Let the agent try again.`;
}

/** The approvals that are still open. Each is a receipt, and so is its use, so they outlast a restart. */
export class Approvals {
  readonly #daemon: Daemon;
  #open: Approval[] = [];

  constructor(daemon: Daemon) {
    this.#daemon = daemon;
  }

  async load(): Promise<void> {
    for (const entry of await unusedApprovals(this.#daemon.store, Date.now() - LIMITS.approvalMs))
      await this.#add(entry);
  }

  async grant({ id, peer, payload }: Request): Promise<Approved> {
    const { sequence } = parsePayload(payload);
    if (typeof sequence !== "number") throw new Refusal("bad-event", "The request names no receipt.");
    const obstacle = obstacleTo(await entryAt(this.#daemon.store, sequence), sequence);
    if (obstacle) throw new Refusal("failed", obstacle);
    const event = ownEvent("approval", { facts: { policy: { approves: sequence } } });
    const [recorded] = await this.#daemon.pipeline.record(event, { id, peer });
    const approval = recorded && (await this.#add(recorded));
    if (!approval) throw new Refusal("failed", `The details of receipt ${sequence} were erased meanwhile.`);
    return { sequence: approval.sequence, expires: new Date(approval.expires).toISOString() };
  }

  /** Uses up an approval of these arguments, and returns its sequence. */
  use(call: string | undefined): number | undefined {
    const now = Date.now();
    const approval = this.#open.find((open) => open.call === call && open.expires > now);
    this.#open = this.#open.filter((open) => open !== approval && open.expires > now);
    return approval?.sequence;
  }

  forget(isErased: (sequence: number) => boolean): void {
    this.#open = this.#open.filter(({ stopped }) => !isErased(stopped));
  }

  async #add({ receipt }: Entry): Promise<Approval | undefined> {
    const stopped = Number(receipt.issuer.runtime.policy?.approves);
    const call = callIn(await entryAt(this.#daemon.store, stopped));
    if (call === undefined) return undefined;
    const expires = Date.parse(receipt.credentialSubject.action.timestamp) + LIMITS.approvalMs;
    const approval = { sequence: sequenceOf(receipt), stopped, call, expires };
    this.#open.push(approval);
    return approval;
  }
}
