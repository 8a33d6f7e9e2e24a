import { runDaemon } from "../daemon/daemon.ts";
import { leaveStoreReadable } from "../daemon/lifecycle/home.ts";
import { homePaths } from "../emitter-sdk/paths.ts";
import { coverageAtStart } from "../features/coverage/feature.ts";
import { reportFailure } from "./failure.ts";
import { FEATURES } from "./features.ts";

export async function run(): Promise<void> {
  try {
    await runDaemon(homePaths(), FEATURES, coverageAtStart);
    leaveStoreReadable(homePaths());
  } catch (error) {
    reportFailure(error);
  }
}
