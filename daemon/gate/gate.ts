import { logFault } from "../../common/log.ts";
import { hostNamed } from "../../hosts/index.ts";
import type { Answer } from "../../hosts/model.ts";
import { type Receipt, sequenceOf, type Verdict } from "../../receipt/types.ts";
import type { Classification } from "../policy/classification.ts";
import { hitsOfFacts, judge, UNJUDGED } from "../policy/judge.ts";
import { reasonOf } from "../policy/rules.ts";
import type { Policy } from "../policy/settings.ts";
import type { Prepared } from "../prepare/job.ts";
import type { Preparer } from "../prepare/preparer.ts";
import { newSalt } from "../prepare/redact.ts";
import type { Session } from "../sessions/session.ts";
import type { Approvals } from "./approvals.ts";
import { noteOf } from "./remember.ts";

/** Judges each call that is about to run, and remembers what its session has read. */
export class Gate {
  readonly #preparer: Pick<Preparer, "settings">;
  readonly #approvals: Approvals;

  constructor(preparer: Pick<Preparer, "settings">, approvals: Approvals) {
    this.#preparer = preparer;
    this.#approvals = approvals;
  }

  /** Just before `event` is signed as `sequence`: adds the verdict to its facts, and what is remembered to its details. */
  judge(event: Prepared, session: Session, sequence: number): void {
    const { classification } = event;
    event.classification = undefined;
    if (!classification) return;
    const shadow = !(classification.isEnforced && event.awaitsVerdict);
    try {
      if (event.role === "start") {
        // This stands if judging fails.
        event.facts.verdict = { shadow, ...UNJUDGED };
        event.facts.verdict = this.#verdictOn(event, session, classification, shadow);
      }
      this.#remember(event, session, sequence, classification);
    } catch (error) {
      logFault("Judging a call", error);
    }
    // An agent need not report a call that it was told to drop, so the receipt of the start says so itself.
    if (!isDenied(event)) return;
    event.status = "failure";
    event.facts.cause = "denied";
  }

  #verdictOn(event: Prepared, session: Session, { inspection, call }: Classification, shadow: boolean): Verdict {
    const { policy } = this.#preparer.settings.config;
    const { decision, rule, taint } = judge(inspection, session.memory, policy, hitsOfFacts(event.facts));
    const verdict = { decision, rule, shadow, taint };
    const sequence = isStopped(verdict) ? this.#approvals.use({ call, rule, session: session.id }, event) : undefined;
    return sequence === undefined ? verdict : { ...verdict, decision: "pass", approval: { sequence } };
  }

  #remember(event: Prepared, { memory }: Session, sequence: number, classification: Classification): void {
    const { verdict } = event.facts;
    const hasHappened = event.status === "success" && event.channel !== "transcript";
    const willNotRun = isStopped(verdict) && verdict?.decision === "deny";
    const note = willNotRun ? {} : noteOf(classification, hasHappened, memory, this.#preparer.settings);
    if (isStopped(verdict)) note.call = classification.call;
    if (Object.values(note).every((member) => member === undefined)) return;
    memory.add(sequence, note);
    event.details ??= { salt: newSalt() };
    event.details.marks = { ...event.details.marks, taint: note };
  }
}

function isStopped(verdict: Verdict | undefined): boolean {
  return verdict !== undefined && !verdict.shadow && verdict.decision !== "pass";
}

/** The proxy reports its own refusals, and may leave a call to a hook that has judged it. */
function isDenied({ channel, facts: { verdict } }: Prepared): boolean {
  const host = isStopped(verdict) ? hostNamed(channel) : undefined;
  return host !== undefined && (verdict?.decision === "deny" || !host.canAsk);
}

/** What the sender of a call is told, if the call must not simply run. */
export function stopOf(receipt: Receipt, policy: Policy): Answer["verdict"] {
  const { verdict, cause } = receipt.issuer.runtime;
  if (!verdict || verdict.shadow || verdict.decision === "pass") return undefined;
  return {
    decision: cause === "denied" ? "deny" : verdict.decision,
    reason: reasonOf(verdict, sequenceOf(receipt), policy),
  };
}
