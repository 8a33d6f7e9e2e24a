import { accessSync, constants, statSync } from "node:fs";
import { InputError, unreadable } from "../../common/errors.ts";
import { homePaths } from "../../emitter-sdk/paths.ts";
import { AGENT_OPTION, reconcileAndTell } from "../../features/recovery/outcome.ts";
import { defineCommand } from "../command.ts";
import type { Group } from "../help.ts";
import { JSON_OPTION } from "../options.ts";

function checkReadable(path: string): void {
  try {
    accessSync(path, constants.R_OK);
  } catch (error) {
    throw unreadable(path, error);
  }
  const stats = statSync(path);
  if (!stats.isFile() && !stats.isDirectory()) throw new InputError(`${path} is neither a file nor a folder.`);
}

export const group: Group = "start";

export default defineCommand({
  command: "import [paths..]",
  describe: "Add past work from your agents' transcripts",
  builder: (yargs) =>
    yargs
      .positional("paths", { type: "string", array: true, describe: "Transcripts, or folders of them. Default: all" })
      .options({ agent: AGENT_OPTION, json: JSON_OPTION })
      .example("$0 import", "Everything that your agents still have")
      .example("$0 import --agent codex", "One agent")
      .example("$0 import ~/.claude/projects/-home-dev-shop", "One project"),
  async handler({ paths = [], agent, json }) {
    for (const path of paths) checkReadable(path);
    await reconcileAndTell(homePaths(), { kind: "import", agent, only: paths.length > 0 ? paths : undefined }, json);
  },
});
