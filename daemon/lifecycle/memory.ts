import { logFault } from "../../common/log.ts";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import type { Daemon, Feature } from "../feature.ts";
import { returnFreedMemory } from "../server/system.ts";
import type { Sessions } from "../sessions/sessions.ts";

/** By then the workers have ended. */
const QUIET_MS = LIMITS.workerIdleMs + 10_000;

/** V8 shrinks an idle heap only some of the time. The inspector is Node's one way to make it, and opens no port. */
async function giveBackMemory(): Promise<void> {
  const { Session } = await import("node:inspector/promises");
  const session = new Session();
  session.connect();
  await session.post("HeapProfiler.collectGarbage");
  // Not from inside the inspector's own callback.
  await new Promise(setImmediate);
  session.disconnect();
  returnFreedMemory();
}

/** Shrinks the daemon again after a busy spell. That slows its next calls, so a small one is left alone. */
export function memory(
  { chain, writer, watchdog }: Pick<Daemon, "chain" | "writer" | "watchdog">,
  sessions: Sessions,
): Feature {
  async function shrink(): Promise<void> {
    if (process.memoryUsage.rss() <= LIMITS.idleDaemonBytes) return;
    sessions.shrinkTo(0);
    await writer.dropCache();
    await giveBackMemory();
  }

  watchdog.on("tick", () => sessions.shrinkTo());
  const quiet = setTimeout(() => void shrink().catch((error) => logFault("Freeing memory", error)), QUIET_MS).unref();
  chain.on("commit", () => quiet.refresh());
  return { close: () => clearTimeout(quiet) };
}
