import { isAlive } from "../../../daemon/lifecycle/process.ts";
import type { ClientProcess } from "../../../hosts/transcript/history.ts";
import { READING } from "../limits.ts";

/** Which sessions were running when this was made, which must be before any transcript is read. */
export class Clients {
  readonly #now = Date.now();
  /** By session: when its earliest live process started. */
  readonly #running = new Map<string, number>();
  readonly #died = new Set<string>();

  constructor(listed: ClientProcess[]) {
    for (const { pid, sessionId, startedAt } of listed) {
      if (!isAlive(pid)) this.#died.add(sessionId);
      else this.#running.set(sessionId, Math.min(startedAt, this.#running.get(sessionId) ?? startedAt));
    }
  }

  isRunning(session: string): boolean {
    return this.#running.has(session);
  }

  /** Whether the process that made a call at this time is gone, so that no hook will report on it any more. */
  hasEnded(session: string, time: number): boolean {
    const otherwise = this.#died.has(session) ? this.#now : this.#now - READING.inFlightMs;
    return time < (this.#running.get(session) ?? otherwise);
  }
}
