// A client lists itself in `sessions/PID.json`, and removes that when it exits.
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { objectInText } from "../../events.ts";
import type { ClientProcess } from "../../transcript/history.ts";

/** A process id means nothing here if it is that of a container, or of another machine that shares the folder. */
function isLocal(domain: unknown): boolean {
  if (typeof domain !== "string") return true;
  if (!domain.startsWith("linux:")) return process.platform !== "linux";
  return domain === `linux:${readFileSync("/etc/machine-id", "utf8").trim()}:${readlinkSync("/proc/self/ns/pid")}`;
}

export function processesIn(folder: string): ClientProcess[] {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /^\d+\.json$/.test(name)) : [];
  return names.flatMap((name) => {
    try {
      const { pid, sessionId, startedAt, pidDomain } = objectInText(readFileSync(join(folder, name), "utf8"));
      if (typeof pid !== "number" || typeof sessionId !== "string" || typeof startedAt !== "number") return [];
      return Number.isInteger(pid) && pid > 0 && isLocal(pidDomain) ? [{ pid, sessionId, startedAt }] : [];
    } catch {
      // Just removed: its session counts as one of which nothing is known.
      return [];
    }
  });
}
