import { accessSync, constants, statSync } from "node:fs";
import { InputError } from "../../daemon/errors.ts";
import { defineCommand, homePaths } from "../command.ts";
import { JSON_OPTION, unreadable } from "../options.ts";
import { reconcileAndTell } from "../transcripts/outcome.ts";

function checkReadable(path: string): void {
  try {
    accessSync(path, constants.R_OK);
  } catch (error) {
    throw unreadable(path, error);
  }
  const stats = statSync(path);
  if (!stats.isFile() && !stats.isDirectory()) throw new InputError(`${path} is neither a file nor a folder.`);
}

export default defineCommand({
  command: "import [paths..]",
  describe: "Add past work from Claude Code's transcripts",
  builder: (yargs) =>
    yargs
      .positional("paths", { type: "string", array: true, describe: "Transcripts, or folders of them. Default: all" })
      .options({ json: JSON_OPTION })
      .example("$0 import", "Everything that Claude Code still has")
      .example("$0 import ~/.claude/projects/-home-dev-shop", "One project"),
  async handler({ paths = [], json }) {
    for (const path of paths) checkReadable(path);
    await reconcileAndTell(homePaths(), { kind: "import", only: paths.length > 0 ? paths : undefined }, json);
  },
});
