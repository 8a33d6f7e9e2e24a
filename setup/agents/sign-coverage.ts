import { daemonStatus, withDaemon } from "../../daemon/lifecycle/process.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import { isSystemHome, type Paths } from "../../emitter-sdk/paths.ts";
import { hasFleet, undeliveredIn } from "../../features/outbox/index.ts";
import { counted } from "../../receipt/text.ts";
import { say } from "../say.ts";

export async function warnOfUndelivered(paths: Paths): Promise<void> {
  for (const { section, receipts } of await undeliveredIn(paths)) {
    await say(
      `Warning: [${section}] still lacks ${counted(receipts, "receipt")}. \`receipts daemon start\` sends them.`,
    );
  }
}

/**
 * Has a change of the hooks signed now, which a daemon does before it gives its status. One that is down signs it at
 * its next start. After a removal there may be none, so where a fleet waits for the news it is started for a moment.
 */
export async function signCoverage(paths: Paths): Promise<void> {
  try {
    if ((await daemonStatus(paths)) || isSystemHome(paths) || !hasFleet(paths)) return;
    await withDaemon(paths, async () => {});
    await warnOfUndelivered(paths);
  } catch (error) {
    await say(`Warning: this change has no receipt yet. ${messageOf(error)}`);
  }
}
