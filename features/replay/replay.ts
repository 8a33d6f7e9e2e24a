import { firstFolderOf } from "../../daemon/gate/first-folder.ts";
import type { Judgement } from "../../daemon/policy/judge.ts";
import { Memory, noteIn } from "../../daemon/policy/memory.ts";
import type { Settings } from "../../daemon/prepare/settings.ts";
import { surroundingsOf } from "../../daemon/prepare/surroundings.ts";
import { sequenceOf, type Verdict } from "../../receipt/types.ts";
import type { Database } from "../../store/database.ts";
import { entriesOfSession, type LiftedRule, liftedRules, sessionsWithCalls } from "../../store/queries/gate.ts";
import { summaryOf } from "../../store/views/describe.ts";
import { fold } from "../../store/views/fold.ts";
import { type Obstacle, rejudge } from "./rejudge.ts";

export interface Change {
  sequence: number;
  session_id: string;
  tool: string | undefined;
  summary: string;
  /** `null` for a call that was not judged when it was recorded, such as an imported one. */
  before: Verdict | null;
  after: Judgement;
}

export interface Replay {
  calls: number;
  judged: number;
  not_judged: Partial<Record<Obstacle, number>>;
  interrupted: number;
  /** Of the calls that were judged, from 0 to 1. */
  interruption_rate: number;
  rules: Record<string, { decision: Judgement["decision"]; calls: number }>;
  changes: Change[];
}

export interface Selection {
  session?: string;
  since?: number;
  until?: number;
}

interface Rejudged {
  after: Judgement | Obstacle;
  change?: Change;
}

/** A call that was let through on an approval was still stopped by its rule. */
function differs(before: Verdict | undefined, after: Judgement): boolean {
  return (
    before?.rule !== after.rule || (before !== undefined && !before.approval && before.decision !== after.decision)
  );
}

/** One for each call. The whole session is read, since what it read before the period counts too. */
async function rejudgeSession(
  database: Database,
  session: string,
  since: number,
  until: number,
  settings: Settings,
  lifts: LiftedRule[],
): Promise<Iterable<Rejudged>> {
  const memory = new Memory();
  const calls = new Map<number, Rejudged>();
  const seen = new Set<number>();
  for await (const entry of entriesOfSession(database, session)) {
    const { receipt, details } = entry;
    const { tool_name: tool, verdict, channel, mcp } = receipt.issuer.runtime;
    const { action } = receipt.credentialSubject;
    const [sequence, time] = [sequenceOf(receipt), Date.parse(action.timestamp)];
    const key = entry.call ?? sequence;
    // Only the proxy knows that a tool has changed, so its receipt may add to the hook's.
    const isNews = !seen.has(key) || (verdict && mcp?.changed === true);
    if (tool !== undefined && channel !== "daemon" && isNews && time >= since && time < until) {
      const lifted = new Map(
        lifts.filter((lift) => lift.sequence < sequence).map((lift) => [lift.rule, lift.sequence]),
      );
      const after = rejudge(entry, memory, settings, lifted);
      const isChange = typeof after !== "string" && differs(verdict, after);
      const change = isChange
        ? { sequence, session_id: session, tool, summary: summaryOf(fold(entry)), before: verdict ?? null, after }
        : undefined;
      calls.set(key, { after, change });
    }
    if (tool !== undefined) seen.add(key);
    if (details?.marks?.taint) memory.add(sequence, noteIn(details.marks.taint));
    // The policy of the time may have had no reason to note it.
    if (details?.cwd) memory.add(sequence, { began: firstFolderOf(memory, surroundingsOf(settings, details.cwd)) });
  }
  return calls.values();
}

export function emptyReplay(): Replay {
  return { calls: 0, judged: 0, not_judged: {}, interrupted: 0, interruption_rate: 0, rules: {}, changes: [] };
}

export async function replay(
  database: Database,
  { session, since = 0, until = Number.MAX_SAFE_INTEGER }: Selection,
  settings: Settings,
): Promise<Replay> {
  const result = emptyReplay();
  const rules = new Map<string, Replay["rules"][string]>();
  const lifts = await liftedRules(database);
  for (const id of session === undefined ? await sessionsWithCalls(database, since, until) : [session]) {
    const own = lifts.filter((lift) => lift.session === id);
    for (const { after, change } of await rejudgeSession(database, id, since, until, settings, own)) {
      result.calls += 1;
      if (change) result.changes.push(change);
      if (typeof after === "string") {
        result.not_judged[after] = (result.not_judged[after] ?? 0) + 1;
        continue;
      }
      result.judged += 1;
      if (after.rule === undefined || after.approval) continue;
      result.interrupted += 1;
      rules.set(after.rule, { decision: after.decision, calls: (rules.get(after.rule)?.calls ?? 0) + 1 });
    }
  }
  result.rules = Object.fromEntries([...rules].sort(([, a], [, b]) => b.calls - a.calls));
  result.interruption_rate = result.interrupted / (result.judged || 1);
  result.changes.sort((a, b) => a.sequence - b.sequence);
  return result;
}
