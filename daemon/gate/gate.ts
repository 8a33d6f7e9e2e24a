import { logFault } from "../../common/log.ts";
import { hostNamed } from "../../hosts/index.ts";
import type { Answer } from "../../hosts/model.ts";
import { type Receipt, sequenceOf, type Verdict } from "../../receipt/types.ts";
import type { Classification } from "../policy/classification.ts";
import { hitsOfFacts, judge, type Knowledge } from "../policy/judge.ts";
import { noteOf } from "../policy/notes.ts";
import { reasonOf } from "../policy/rules.ts";
import type { Policy } from "../policy/settings.ts";
import type { Prepared } from "../prepare/job.ts";
import type { Preparer } from "../prepare/preparer.ts";
import { newSalt } from "../prepare/redact.ts";
import { surroundingsOf } from "../prepare/surroundings.ts";
import type { Session } from "../sessions/session.ts";
import type { Approvals } from "./approvals.ts";
import { firstFolderOf, isEnforced } from "./first-folder.ts";

/** Judges each call that is about to run, and remembers what its session has read. */
export class Gate {
  readonly #preparer: Pick<Preparer, "settings">;
  readonly #approvals: Approvals;

  constructor(preparer: Pick<Preparer, "settings">, approvals: Approvals) {
    this.#preparer = preparer;
    this.#approvals = approvals;
  }

  /** Just before `event` is signed as `sequence`: adds the verdict to its facts, and what is remembered to its details. */
  judge(event: Prepared, session: Pick<Session, "id" | "memory">, sequence: number): void {
    const { classification } = event;
    event.classification = undefined;
    if (!classification) return;
    try {
      const knowledge = {
        memory: session.memory,
        surroundings: surroundingsOf(this.#preparer.settings, classification.cwd),
      };
      const call = event.role === "start" ? this.#addVerdict(event, session.id, classification, knowledge) : undefined;
      remember(event, sequence, classification, knowledge, call);
    } catch (error) {
      logFault("Judging a call", error);
    }
    // An agent need not report a call that it was told to drop, so the receipt of the start says so itself.
    if (!isDenied(event)) return;
    event.status = "failure";
    event.facts.cause = "denied";
  }

  /** Returns the fingerprint that an approval would name, if the call is stopped. */
  #addVerdict(
    event: Prepared,
    session: string,
    { summary, note }: Classification,
    knowledge: Knowledge,
  ): string | undefined {
    const shadow = !(event.awaitsVerdict && isEnforced(knowledge.memory, knowledge.surroundings));
    // This stands if judging fails.
    event.facts.verdict = { shadow, decision: "ask", rule: "unjudged" };
    const { decision, rule, taint, approval } = judge(
      summary,
      knowledge,
      hitsOfFacts(event.facts),
      this.#approvals.liftedIn(session),
    );
    event.facts.verdict = { shadow, decision, rule, taint, approval };
    if (!isStopped(event.facts.verdict)) return undefined;
    // A call with no effect of its own can be stopped only for its phrases, so those stand for it.
    const call = note.call ?? this.#preparer.settings.fingerprint(`${event.tool} ${summary?.phrases.join("")}`);
    const sequence = this.#approvals.use({ call, rule, session }, event);
    if (sequence === undefined) return call;
    event.facts.verdict = { shadow, decision: "pass", rule, taint, approval: { sequence } };
    return undefined;
  }
}

function remember(
  event: Prepared,
  sequence: number,
  classification: Classification,
  knowledge: Knowledge,
  call?: string,
): void {
  const { memory, surroundings } = knowledge;
  const { verdict } = event.facts;
  const hasHappened = event.status === "success" && event.channel !== "transcript";
  const note = isStopped(verdict) && verdict?.decision === "deny" ? {} : noteOf(classification, hasHappened, knowledge);
  note.call = call;
  note.answers = classification.note.answers;
  note.began = firstFolderOf(memory, surroundings);
  if (Object.values(note).every((member) => member === undefined)) return;
  memory.add(sequence, note);
  event.details ??= { salt: newSalt() };
  event.details.marks = { ...event.details.marks, taint: note };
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
