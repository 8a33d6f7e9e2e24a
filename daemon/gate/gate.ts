// Judges each call that is about to run, remembers what its session has read, and answers the host when enforcing.

import { logFault } from "../../common/log.ts";
import type { JsonObject } from "../../receipt/json.ts";
import { type Range, sequenceOf, type Verdict } from "../../receipt/types.ts";
import { taintOfSession } from "../../store/queries/gate.ts";
import type { Daemon, Feature, Recorded } from "../feature.ts";
import { hitsOfFacts, judge, UNJUDGED } from "../policy/judge.ts";
import { LIMITS } from "../policy/limits.ts";
import { Memory, noteIn } from "../policy/memory.ts";
import { reasonOf } from "../policy/rules.ts";
import { newSalt, type Prepared } from "../prepare/prepare.ts";
import type { Session } from "../sessions/session.ts";
import { Approvals } from "./approvals.ts";
import type { Examination } from "./examine.ts";
import { noteOf } from "./remember.ts";

/** Nobody waits for the verdict on a call that the library or a transcript reports. */
const isAnswered = ({ channel }: Prepared): boolean => channel === "claude-code" || channel === "mcp";

const isIn = (ranges: Range[], sequence: number): boolean =>
  ranges.some(([first, last]) => first <= sequence && sequence <= last);

export async function gate(daemon: Daemon): Promise<Feature> {
  const { config, preparer, sessions, store } = daemon;
  const memories = new WeakMap<Session, Memory>();
  const approvals = new Approvals(daemon);
  await approvals.load();
  /** The calls that a hook let through on an approval, which the proxy may be about to see too. */
  const approvedCalls = new WeakMap<Session, Map<string, number>>();
  /** A session that is read back just as these are erased must not bring them along. */
  let erasing: Range[] = [];

  function memoryOf(session: Session): Memory {
    const memory = memories.get(session) ?? new Memory();
    memories.set(session, memory);
    return memory;
  }

  function approvalOf({ channel, callId }: Prepared, session: Session, call: string | undefined): number | undefined {
    const shared = approvedCalls.get(session) ?? new Map<string, number>();
    const earlier = channel === "mcp" && callId !== undefined ? shared.get(callId) : undefined;
    if (earlier !== undefined && callId !== undefined && shared.delete(callId)) return earlier;
    const approval = approvals.use(call);
    if (approval !== undefined && channel !== "mcp" && callId !== undefined)
      approvedCalls.set(session, shared.set(callId, approval));
    return approval;
  }

  function verdictOn(event: Prepared, session: Session, { inspection, call }: Examination, shadow: boolean): Verdict {
    const further = hitsOfFacts(event.facts);
    const { decision, rule, taint } = judge(inspection, memoryOf(session), config.current.policy, further);
    const verdict = { decision, rule, shadow, taint };
    const sequence = shadow || verdict.decision === "pass" ? undefined : approvalOf(event, session, call);
    return sequence === undefined ? verdict : { ...verdict, decision: "pass", approval: { sequence } };
  }

  function amend(event: Prepared, session: Session, sequence: number, examination: Examination): void {
    const shadow = !(examination.isEnforced && isAnswered(event));
    if (event.role === "start") {
      // This stands if judging fails.
      event.facts.verdict = { shadow, ...UNJUDGED };
      event.facts.verdict = verdictOn(event, session, examination, shadow);
    }
    const { decision = "pass" } = event.facts.verdict ?? {};
    const isStopped = !shadow && decision !== "pass";
    const memory = memoryOf(session);
    const note =
      isStopped && decision === "deny"
        ? {}
        : noteOf(examination, event.status === "success" && event.channel !== "transcript", memory, preparer.settings);
    if (isStopped) note.call = examination.call;
    if (Object.values(note).every((member) => member === undefined)) return;
    memory.add(sequence, note);
    event.details ??= { salt: newSalt() };
    event.details.marks = { ...event.details.marks, taint: note };
  }

  /** A pass is silence: `allow` would skip the user's own permission rules, and `defer` would end the run. */
  function reply(recorded: Recorded[]): JsonObject | undefined {
    const receipt = recorded.find(({ event }) => event.role === "start")?.receipt;
    const verdict = receipt?.issuer.runtime.verdict;
    if (!receipt || !verdict || verdict.shadow || verdict.decision === "pass") return undefined;
    return {
      hookSpecificOutput: {
        hookEventName: "PreToolUse",
        permissionDecision: verdict.decision,
        permissionDecisionReason: reasonOf(verdict, sequenceOf(receipt), config.current.policy),
      },
    };
  }

  return {
    commands: { approve: (request) => approvals.grant(request) },
    amend(event, session, sequence) {
      const { examination } = event;
      event.examination = undefined;
      try {
        if (examination) amend(event, session, sequence, examination);
      } catch (error) {
        logFault("Judging a call", error);
      }
    },
    reply,
    async restore(session) {
      for (const [sequence, taint] of await taintOfSession(store, session.id, LIMITS.sessionNotes)) {
        if (!isIn(erasing, sequence)) memoryOf(session).add(sequence, noteIn(taint));
      }
    },
    forget(ranges) {
      erasing = ranges;
      approvals.forget((sequence) => isIn(ranges, sequence));
      for (const session of sessions.cached()) memories.get(session)?.retain((sequence) => !isIn(ranges, sequence));
    },
    status: () => ({ policyMode: config.current.policy.mode }),
  };
}
