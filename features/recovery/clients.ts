// Which sessions are still running. A client lists itself in `sessions/PID.json`, and removes that when it exits.
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { isAlive } from "../../daemon/lifecycle/process.ts";
import { READING } from "./limits.ts";

const listingSchema = z.object({
  pid: z.int().positive(),
  sessionId: z.string(),
  startedAt: z.number(),
  pidDomain: z.string().optional(),
});
type Listing = z.infer<typeof listingSchema>;

/** A process id means nothing here if it is that of a container, or of another machine that shares the folder. */
function isLocal({ pidDomain }: Listing): boolean {
  if (!pidDomain?.startsWith("linux:")) return process.platform !== "linux" || pidDomain === undefined;
  return pidDomain === `linux:${readFileSync("/etc/machine-id", "utf8").trim()}:${readlinkSync("/proc/self/ns/pid")}`;
}

function listingsIn(folder: string): Listing[] {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^\d+\.json$/.test(name)) : [];
  return names.flatMap((name) => {
    try {
      const listing = listingSchema.parse(JSON.parse(readFileSync(join(folder, name), "utf8")));
      return isLocal(listing) ? [listing] : [];
    } catch {
      // Half written, or just removed: its session counts as one of which nothing is known.
      return [];
    }
  });
}

/** The clients as they stood when this was made, which must be before any transcript is read. */
export class Clients {
  readonly #now = Date.now();
  /** By session: when its earliest live process started. */
  readonly #running = new Map<string, number>();
  readonly #died = new Set<string>();

  constructor(clientFolders: string[]) {
    for (const { pid, sessionId, startedAt } of clientFolders.flatMap((one) => listingsIn(join(one, "sessions")))) {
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
