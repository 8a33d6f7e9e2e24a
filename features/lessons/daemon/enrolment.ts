// Turns lessons on for a session, and draws its arm.
import { randomInt } from "node:crypto";
import type { Origin } from "../../../daemon/chain/draft.ts";
import { READ_ONLY } from "../limits.ts";
import type { Asked, Replies } from "../protocol.ts";
import type { LessonsContext } from "./context.ts";
import { callsBetween, stepsOf } from "./runs.ts";

const LOTS = 2 ** 32;

export async function enrol(
  context: LessonsContext,
  asked: Asked<"lessons-session">,
  origin: Origin,
): Promise<Replies["lessons-session"]> {
  const { project, root, holdout } = asked;
  const sessionId = context.redacted(asked.session);
  if (context.isSealed || (await context.enrolmentOf(sessionId))) return { isSealed: context.isSealed };

  // A session may join late, with untrusted content in the project already.
  const tainted = (await callsBetween(context.daemon.store, sessionId, 0)).filter(({ verdict }) => verdict?.taint);
  for (const { call, writes } of stepsOf(tainted, READ_ONLY)) {
    if (writes) await context.sign("tainted-write", { project, call: call.sequence }, { sessionId });
  }
  const arm = randomInt(LOTS) < holdout * LOTS ? "holdout" : "lessons";
  await context.sign("lessons-session", { project, arm, holdout }, { sessionId, cwd: root, origin });
  return { isSealed: false };
}
