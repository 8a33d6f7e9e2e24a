import { existsSync } from "node:fs";
import * as z from "zod";
import { Refusal } from "../../common/errors.ts";
import { within } from "../../common/within.ts";
import type { Daemon, Feature } from "../../daemon/feature.ts";
import { Repositories } from "../../daemon/gate/repositories.ts";
import type { Prepared } from "../../daemon/prepare/job.ts";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import { isSystemHome } from "../../emitter-sdk/paths.ts";
import { RECORDER_STARTING } from "../../emitter-sdk/protocol.ts";
import { hostNamed } from "../../hosts/index.ts";
import { parsePayload, requiredName } from "../../hosts/payload.ts";
import type { Role } from "../../receipt/types.ts";
import { CHANGES } from "./limits.ts";
import { Looks } from "./looks.ts";
import { ABANDONED, ATTACH, INSPECT, IS_NEEDED } from "./protocol.ts";
import { RecorderLink } from "./recorder-link.ts";
import type { Ask, WatchedSession } from "./watched-session.ts";

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** How long a hook may be kept waiting for looks, by the role of its event. */
const WAIT_MS: Partial<Record<Role, number>> = {
  "session-start": CHANGES.startWaitMs,
  prompt: CHANGES.startWaitMs,
  start: CHANGES.callWaitMs,
  "turn-end": CHANGES.endWaitMs,
  "session-end": CHANGES.endWaitMs,
};

const names = z.array(z.string());
const inspected = z.record(
  z.string(),
  z
    .object({
      root: z.string(),
      branch: z.string(),
      exists: z.boolean(),
      unsaved: z.object({ changed: names, untracked: names, ignored: names }),
    })
    .partial(),
);

function waitsFor({ role, facts }: Prepared, ask: Ask): boolean {
  if (role === "start") return ask.kind === "before" && ask.request.call === facts.call;
  return role === "prompt" ? ask.kind === "open" : role === "turn-end" || role === "session-end";
}

/** Signs what each call changed, as the workspace recorder finds it. */
export function changes(parts: Pick<Daemon, "paths" | "pipeline" | "preparer" | "store">): Feature {
  const { paths, preparer } = parts;
  const link = new RecorderLink(paths);
  const looks = new Looks(parts, link);
  const repositories = new Repositories();

  /** One that is not there yet is waited for only where setup has given hooks the means to start it, and it will have work. */
  async function willAnswer({ folder = "" }: WatchedSession): Promise<boolean> {
    if (link.isAttached || !link.isOnItsWay || !existsSync(paths.launcher)) return link.isAttached;
    return isSystemHome(paths) || (await repositories.lookAt([folder]))[folder]?.root !== undefined;
  }

  async function waitFor(session: WatchedSession, ms = 0, isMeant?: (ask: Ask) => boolean): Promise<void> {
    if (ms === 0 || session.pending.size === 0) return;
    const work = willAnswer(session).then((will) => will && session.settled(isMeant));
    await within(ms, work);
  }

  async function catchUp(): Promise<void> {
    const sessions = [...looks.sessions.values()];
    if (link.isOnItsWay) await Promise.all(sessions.map((session) => waitFor(session, CHANGES.startWaitMs)));
    const due = sessions.filter((session) => !link.isExpected || session.hasLooks);
    await within(CHANGES.catchUpMs, Promise.all(due.map((session) => session.settled())));
  }

  /** Whether a look that a reader has waited for is still under way. */
  function isBehind(): boolean {
    const asks = [...looks.sessions.values()].flatMap(({ pending }) => [...pending.values()]);
    return link.isAttached && asks.some(({ request }) => request.time <= Date.now() - LIMITS.statusWaitMs);
  }

  async function closeAbandoned(): Promise<never> {
    const schema = z.object({ sessions: z.array(z.string()).max(CHANGES.sessions) });
    for (;;) for (const id of schema.parse(await link.ask(ABANDONED, {}, LONGEST_TIMER_MS)).sessions) looks.close(id);
  }
  link.on("attach", () => void closeAbandoned().catch(() => {}));

  return {
    requests: {
      async [ATTACH]({ takeOver }) {
        if (link.isAttached || !takeOver) throw new Refusal("failed", "A workspace recorder is running already.");
        link.attach(takeOver());
        return undefined;
      },
      [IS_NEEDED]: async () => ({ needed: link.isExpected }),
      async [RECORDER_STARTING]({ payload }) {
        const members = parsePayload(payload);
        const session = looks.sessions.get(preparer.settings.usualName(requiredName(members, "session")));
        if (!session || session.lastRole === "session-end") return undefined;
        link.expect();
        const client = typeof members.client === "number" ? members.client : undefined;
        looks.ask(session, { kind: "open", request: { ...session.requestAt(Date.now()), client } });
        await waitFor(session, WAIT_MS[session.lastRole]);
        return undefined;
      },
    },
    async lookAt(questions) {
      if (!link.isAttached || (questions.unsaved.length === 0 && !isSystemHome(paths))) return undefined;
      return inspected.safeParse(await link.ask(INSPECT, questions, CHANGES.inspectWaitMs).catch(() => {})).data;
    },
    signed(recorded) {
      const { channel, role, sessionId } = recorded.event;
      if (sessionId === undefined || !hostNamed(channel)) return;
      if (role === "session-start") link.expect();
      looks.follow(sessionId, recorded);
    },
    async answer({ event }) {
      const session = looks.sessions.get(event.sessionId ?? "");
      // Only then is it known whether the hook has to be asked for a recorder.
      await session?.restored;
      // At a session's start the hook has yet to start the recorder.
      if (session && event.role !== "session-start")
        await waitFor(session, WAIT_MS[event.role], (ask) => waitsFor(event, ask));
      return undefined;
    },
    forget: (ranges) => looks.forget(ranges),
    catchUp,
    status: () => ({ recorder: link.isAttached, recorderIsBehind: isBehind() }),
    async drain() {
      link.stopExpecting();
      await catchUp();
      // What is still unanswered becomes a gap.
      link.hangUp();
      await catchUp();
    },
  };
}
