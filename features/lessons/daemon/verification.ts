// The verifier's result becomes a receipt, and a pass that is beyond doubt becomes lessons.
import { Refusal } from "../../../common/errors.ts";
import type { Origin } from "../../../daemon/chain/draft.ts";
import { isWithin } from "../../../daemon/policy/places.ts";
import { isNamedIn } from "../../../daemon/prepare/keep.ts";
import { entryAt } from "../../../store/entries.ts";
import { looksOfSession } from "../../../store/queries/workspace.ts";
import type { Call } from "../../../store/views/fold.ts";
import { lookIn } from "../../sessions/index.ts";
import type { Asked, Replies } from "../protocol.ts";
import { recordsOf, wordsOfRun } from "../read-records.ts";
import { CHEATS, DOUBTS, type Doubt } from "../records.ts";
import { isTestPath } from "../test-paths.ts";
import { sentenceOf } from "../wording.ts";
import type { LessonsContext } from "./context.ts";
import { derive, keyOf } from "./derive.ts";
import { callsBetween, changedAfter, stepsOf, verifiedThrough } from "./runs.ts";
import { type Step, withChangesFound } from "./steps.ts";

type Report = Asked<"lessons-verification">;

/** The sequence of the `run` receipt. A report counts only for receipts that are one run's, and not yet verified. */
async function checkTicket(
  { daemon: { store } }: LessonsContext,
  { project, ticket: { session, run, through } }: Report,
): Promise<number> {
  const [opening, next] = await recordsOf(store, "run", { session, project, after: run });
  const isOfRun = opening?.facts.run === run && through < (next?.facts.run ?? Number.POSITIVE_INFINITY);
  const isOfSession = (await entryAt(store, through))?.receipt.issuer.session_id === session;
  if (opening && isOfRun && isOfSession && through > (await verifiedThrough(store, session, run)))
    return opening.sequence;
  throw new Refusal("bad-event", "The verification is not of a run that waits for one.");
}

/** What the receipts show. The user's process has compared the files themselves. */
function doubtIn(calls: Call[], steps: Step[], root: string, guarded: string[]): Doubt | undefined {
  const done = steps.filter(({ call }) => call.status !== "failure");
  const deleted = done.flatMap((step) => step.deleted).filter((path) => isWithin(path, root));
  if (deleted.some((path) => isTestPath(path.slice(root.length + 1)))) return "tests-deleted";
  if ([...deleted, ...done.flatMap((step) => step.written)].some((path) => guarded.includes(path)))
    return "verifier-edited";
  return calls.some(({ missed }) => missed) ? "gap" : undefined;
}

async function learn(
  context: LessonsContext,
  report: Report,
  reported: Step[],
  opening: number,
  verification: number,
): Promise<[learned: number, confirmed: number]> {
  const { finder, daemon } = context;
  const {
    project,
    ticket: { session: sessionId, run },
  } = report;
  await daemon.catchUp();
  const looks = (await looksOfSession(daemon.store, sessionId)).flatMap((entry) => lookIn(entry) ?? []);
  const steps = withChangesFound(reported, looks);
  const words = await wordsOfRun(daemon.store, opening);
  const mayQuote = (tool: string): boolean => isNamedIn(daemon.config.current.details.keep_content, tool);
  let [learned, confirmed] = [0, 0];
  const [root, verifier] = [context.redacted(report.root), context.redacted(report.verifier.join(" "))];
  for (const { teaching, cites: calls } of derive({ root, words, steps, verifier, mayQuote })) {
    const cites = [...new Set([run, opening, ...calls, verification])].sort((one, other) => one - other);
    if (cites.some((sequence) => finder.isForgotten(sequence))) continue;
    const lesson = await finder.lessonWithKey(project, keyOf(teaching));
    const derived = { ...teaching, summary: sentenceOf(teaching) };
    await context.sign("lesson", { project, lesson, run, cites }, { sessionId, derived });
    finder.outdate();
    if (lesson === undefined) learned += 1;
    else confirmed += 1;
  }
  return [learned, confirmed];
}

export async function recordVerification(
  context: LessonsContext,
  report: Report,
  origin: Origin,
): Promise<Replies["lessons-verification"]> {
  const { store, pipeline } = context.daemon;
  const {
    project,
    readOnly,
    result,
    ticket: { session, run, through },
  } = report;
  await pipeline.settled();
  const opening = await checkTicket(context, report);
  const calls = await callsBetween(store, session, run, through + 1);
  const steps = stepsOf(calls, readOnly);
  const isOvertaken = changedAfter(stepsOf(await callsBetween(store, session, through), readOnly), through);

  const hasPassed = result === "passed";
  const guarded = report.guarded.map((path) => context.redacted(path));
  const earlier = await recordsOf(store, "verification", { session, after: run });
  const doubts = [
    report.doubt,
    doubtIn(calls, steps, context.redacted(report.root), guarded),
    isOvertaken && "overtaken",
    // A run can stop more than once, and is not cleared by stopping again.
    ...earlier.map(({ facts }) => CHEATS.find((cheat) => cheat === facts.doubt)),
  ];
  const doubt = hasPassed ? DOUBTS.find((one) => doubts.includes(one)) : undefined;
  const sequence = await context.sign(
    "verification",
    {
      project,
      run,
      through,
      calls: steps.length,
      result,
      exit_code: report.exitCode,
      duration_ms: report.durationMs,
      doubt,
    },
    {
      sessionId: session,
      status: hasPassed ? "success" : "failure",
      input: { command: report.verifier.join(" ") },
      error: hasPassed ? undefined : report.output,
      cwd: report.root,
      origin,
    },
  );
  const [learned, confirmed] =
    hasPassed && !doubt && !context.isSealed ? await learn(context, report, steps, opening, sequence) : [0, 0];
  return { sequence, learned, confirmed, doubt };
}
