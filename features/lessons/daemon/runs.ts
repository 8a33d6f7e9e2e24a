// Which run waits for its verification, and whether the verifier may run.
import { sequenceOf } from "../../../receipt/types.ts";
import type { Database } from "../../../store/database.ts";
import { lastOfSession } from "../../../store/queries/sessions.ts";
import { callsAt, callsOf } from "../../../store/views/calls.ts";
import type { Call } from "../../../store/views/fold.ts";
import { LIMITS } from "../limits.ts";
import type { Asked, ReadOnly, Replies, Ticket } from "../protocol.ts";
import { recordsOf, sessionsIn } from "../read-records.ts";
import type { LessonsContext } from "./context.ts";
import { type Step, stepOf } from "./steps.ts";

/** The calls and events of a session that have a receipt between two sequences, both excluded. */
export async function callsBetween(store: Database, session: string, after: number, before?: number): Promise<Call[]> {
  const calls: Call[] = [];
  for await (const page of callsOf(store, { session, after, before })) calls.push(...page);
  return calls;
}

export function stepsOf(calls: Call[], readOnly: ReadOnly): Step[] {
  return calls.filter((call) => call.tool_name !== undefined).map((call) => stepOf(call, readOnly));
}

/** Whether a call began or ended a change after `sequence`. One that is merely given up on at a session's end did not. */
export function changedAfter(steps: Step[], sequence: number): boolean {
  return steps.some(({ call, changes }) => changes && (call.status !== "pending" || call.sequence > sequence));
}

/** The last receipt of a run that a verification covers. */
export async function verifiedThrough(store: Database, session: string, run: number): Promise<number> {
  const verifications = await recordsOf(store, "verification", { session, after: run });
  return verifications.findLast(({ facts }) => facts.run === run)?.facts.through ?? run;
}

async function waitingIn(
  store: Database,
  session: string,
  { project, readOnly }: Asked<"lessons-waiting">,
): Promise<Ticket | undefined> {
  const run = (await recordsOf(store, "run", { session, project })).at(-1)?.facts.run;
  const last = await lastOfSession(store, session);
  if (run === undefined || !last) return undefined;
  const [verified, through] = [await verifiedThrough(store, session, run), sequenceOf(last.receipt)];
  const steps = stepsOf(await callsBetween(store, session, verified, through + 1), readOnly);
  return changedAfter(steps, verified) ? { session, run, through } : undefined;
}

/**
 * The verifier sees the project as it is now, so it can speak only for the last work done there. A run is stale once
 * a later one has been verified, or a week has passed.
 */
async function latestWaiting(store: Database, asked: Asked<"lessons-waiting">): Promise<Ticket | undefined> {
  const filter = { project: asked.project, since: Date.now() - LIMITS.staleMs };
  const sessions = await sessionsIn(store, asked.project, asked.root);
  const isHere = ({ session }: { session: string | null }): boolean => sessions.has(session);
  const verified = (await recordsOf(store, "verification", filter)).findLast(isHere)?.facts.run ?? 0;
  const runs = (await recordsOf(store, "run", { ...filter, after: verified })).filter(isHere);
  for (const session of new Set(runs.toReversed().flatMap((run) => run.session ?? []))) {
    const ticket = await waitingIn(store, session, asked);
    if (ticket) return ticket;
  }
  return undefined;
}

async function taintOf(store: Database, asked: Asked<"lessons-waiting">, ticket: Ticket): Promise<number | undefined> {
  const { project, readOnly, trustedAt: since = 0 } = asked;
  const noted = (await recordsOf(store, "tainted-write", { project, since })).map(({ facts }) => facts.call);
  // The run's own calls count too, in case the daemon was stopped between a call's receipt and the note.
  const calls = [...(await callsAt(store, noted)), ...(await callsBetween(store, ticket.session, ticket.run))];
  const tainted = calls.filter(({ verdict, time }) => verdict?.taint && Date.parse(time) >= since);
  return stepsOf(tainted, readOnly).find(({ writes }) => writes)?.call.sequence;
}

export async function waitingRun(
  context: LessonsContext,
  asked: Asked<"lessons-waiting">,
): Promise<Replies["lessons-waiting"]> {
  const { store, pipeline } = context.daemon;
  if (context.isSealed) return {};
  await pipeline.settled();
  const ticket = await (asked.session === undefined
    ? latestWaiting(store, { ...asked, root: context.redacted(asked.root) })
    : waitingIn(store, context.redacted(asked.session), asked));
  return ticket ? { ticket, taint: await taintOf(store, asked, ticket) } : {};
}
