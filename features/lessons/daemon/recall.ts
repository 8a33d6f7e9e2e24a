// What lessons make of a hook's receipts: a prompt opens a run, and a prompt or a failure may bring lessons to mind.

import type { Recorded } from "../../../daemon/pipeline.ts";
import type { Answer } from "../../../hosts/model.ts";
import { sequenceOf } from "../../../receipt/types.ts";
import { fold } from "../../../store/views/fold.ts";
import { LIMITS, READ_ONLY } from "../limits.ts";
import { recordsOf } from "../read-records.ts";
import type { FactsByEvent, Statement } from "../records.ts";
import { blockOf } from "../wording.ts";
import type { LessonsContext } from "./context.ts";
import { signatureOf } from "./errors.ts";
import { stepOf } from "./steps.ts";
import { wordsOf } from "./words.ts";

type Occasion = FactsByEvent["lessons-session"] & {
  recorded: Recorded;
  sequence: number;
  sessionId: string;
  /** The hook has had its answer, so that whatever is found now was never shown. */
  isTooLate: () => boolean;
};

/** In both arms the match is signed. Only one arm is told. */
async function offer(
  context: LessonsContext,
  occasion: Occasion,
  run: number,
  found: Statement[],
): Promise<Answer | undefined> {
  const { project, arm, sequence: on, sessionId } = occasion;
  if (found.length === 0 || occasion.isTooLate()) return undefined;
  const shown = arm === "lessons";
  const text = blockOf(found.map(({ lesson, teaching, facts }) => ({ id: lesson, teaching, cites: facts.cites })));
  const [matched, cites] = [found.map(({ lesson }) => lesson), found.map(({ sequence }) => sequence)];
  await context.sign(
    "recall",
    { project, run, on, matched, shown, cites },
    { sessionId, derived: shown ? { text } : undefined },
  );
  return shown ? { context: text } : undefined;
}

async function onPrompt(context: LessonsContext, occasion: Occasion): Promise<Answer | undefined> {
  const { project, recorded, sequence: run, sessionId } = occasion;
  const words = context.finder.isForgotten(run) ? [] : wordsOf(recorded.event.promptStart ?? "");
  const [, found] = await Promise.all([
    context.sign("run", { project, run, cites: [run] }, { sessionId, derived: { words } }),
    context.finder.withWords(project, words),
  ]);
  return offer(context, occasion, run, found.slice(0, LIMITS.lessonsOnPrompt));
}

async function onFailure(context: LessonsContext, occasion: Occasion): Promise<Answer | undefined> {
  const { project, recorded, sessionId: session } = occasion;
  const { call, command, program } = stepOf(fold(recorded), READ_ONLY);
  if (command === undefined || call.cause) return undefined;
  const found = await context.finder.withSignature(project, signatureOf(command, program, call.error ?? ""));
  // Telling an agent to try what has just failed would send it round in a circle.
  const others = found.filter(({ teaching }) => teaching.failure?.correction !== command);
  const run = others.length > 0 ? (await recordsOf(context.daemon.store, "run", { session })).at(-1) : undefined;
  return run && offer(context, occasion, run.facts.run, others.slice(0, LIMITS.lessonsOnFailure));
}

/** The file stays when its session is over, so it is noted for the whole project. */
async function onTaint(
  context: LessonsContext,
  { project, recorded, sequence, sessionId }: Occasion,
): Promise<undefined> {
  if (!stepOf(fold(recorded), READ_ONLY).writes) return;
  await context.sign("tainted-write", { project, call: sequence }, { sessionId });
}

function handlerFor({ event, receipt }: Recorded): typeof onPrompt | undefined {
  if (event.role === "prompt") return onPrompt;
  if (event.role === "end" && event.status === "failure" && !event.onlyIf) return onFailure;
  return event.role === "start" && receipt.issuer.runtime.verdict?.taint ? onTaint : undefined;
}

/** Never takes so long that the hook would take its event for missed. */
export function recall(context: LessonsContext, recorded: Recorded): Promise<Answer | undefined> | undefined {
  const handler = handlerFor(recorded);
  const sessionId = recorded.event.sessionId;
  if (!handler || sessionId === undefined || context.isSealed) return undefined;
  let hasAnswered = false;
  const work = context.queue.run(async () => {
    const enrolment = await context.enrolmentOf(sessionId);
    const sequence = sequenceOf(recorded.receipt);
    return enrolment && handler(context, { ...enrolment, recorded, sequence, sessionId, isTooLate: () => hasAnswered });
  });
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      hasAnswered = true;
      resolve(undefined);
    }, LIMITS.recallMs);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
