import { codeOf } from "../../../emitter-sdk/errors.ts";
import { CHANGES } from "../limits.ts";
import type { SessionRequest } from "../protocol.ts";

export interface Session {
  id: string;
  /** The repositories that it has had a first look at, each with that look. */
  roots: Map<string, Promise<unknown>>;
  heardAt: number;
  hasStart: boolean;
  client?: number;
  clientGoneAt?: number;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

function longestSilence({ client, clientGoneAt, hasStart }: Session): number {
  const { clientAlive, clientGone, clientUnknown, neverStarted } = CHANGES.silenceMs;
  if (client !== undefined) return clientGoneAt === undefined ? clientAlive : clientGone;
  return hasStart ? clientUnknown : neverStarted;
}

/** The sessions that are open. */
export class Sessions {
  readonly all = new Map<string, Session>();
  #onAbandoned: ((ids: string[]) => void) | undefined;

  hear({ session: id, hasStart = false, client, time }: SessionRequest): Session {
    const session: Session = this.all.get(id) ?? { id, roots: new Map(), heardAt: 0, hasStart };
    this.all.set(id, session);
    // If the session goes on without it, that process was not its agent.
    if (time > (session.clientGoneAt ?? time)) session.client = session.clientGoneAt = undefined;
    if (client !== undefined && client > 1) [session.client, session.clientGoneAt] = [client, undefined];
    session.heardAt = Date.now();
    session.hasStart ||= hasStart;
    return session;
  }

  /** Resolves once there are sessions that are over without having said so. */
  nextAbandoned(): Promise<string[]> {
    return new Promise((resolve) => (this.#onAbandoned = resolve));
  }

  findAbandoned(now = Date.now()): void {
    for (const session of this.all.values())
      if (session.client !== undefined && !isAlive(session.client)) session.clientGoneAt ??= now;
    const over = [...this.all.values()].filter((session) => now - session.heardAt > longestSilence(session));
    if (over.length > 0) this.#onAbandoned?.(over.slice(0, CHANGES.sessions).map(({ id }) => id));
  }
}
