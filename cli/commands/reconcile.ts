import { constants, getPriority, setPriority } from "node:os";
import { homePaths } from "../../emitter-sdk/paths.ts";
import { startRecorder } from "../../features/changes/index.ts";
import { AGENT_OPTION, reconcileAndTell } from "../../features/recovery/outcome.ts";
import { type Job, reconcileIfRunning } from "../../features/recovery/reconcile.ts";
import { defineCommand } from "../command.ts";
import type { Group } from "../help.ts";
import { JSON_OPTION, textOption } from "../options.ts";

export const group: Group = "start";

export default defineCommand({
  command: "reconcile",
  describe: "Recover what the hooks missed from your agents' transcripts",
  builder: (yargs) =>
    yargs
      .options({
        agent: AGENT_OPTION,
        transcript: textOption("A transcript to read as well, if it lies outside its agent's folder"),
        quiet: {
          type: "boolean",
          describe: "As hooks run it: at low priority, silently, and only if the daemon is up",
        },
        json: JSON_OPTION,
      })
      .conflicts("quiet", "json"),
  async handler({ agent, transcript, quiet, json }) {
    const job: Job = { kind: "reconcile", agent, also: transcript || undefined };
    if (!quiet) return reconcileAndTell(homePaths(), job, json);
    await startRecorder(homePaths());
    setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
    await reconcileIfRunning(homePaths(), job);
  },
});
