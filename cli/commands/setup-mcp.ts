import { homePaths } from "../../emitter-sdk/paths.ts";
import { defineCommand } from "../command.ts";
import { textOption } from "../options.ts";

const load = (): Promise<typeof import("../../setup/mcp/setup.ts")> => import("../../setup/mcp/setup.ts");

export default defineCommand({
  command: "mcp [target]",
  describe: "Put the recording proxy before a client's stdio MCP servers",
  builder: (yargs) =>
    yargs
      .positional("target", {
        type: "string",
        describe: "claude-code, claude-desktop, cursor or a file. Default: all three clients",
      })
      .options({
        project: textOption("This project's .mcp.json and .cursor/mcp.json, not the user's files"),
        shared: { type: "boolean", describe: "Write no path of this machine. Default: for a project's file" },
        start: { type: "boolean", default: true, describe: "Start the daemon. --no-start leaves it be" },
        print: { type: "boolean", describe: "Print what would change, and write nothing" },
        remove: { type: "boolean", describe: "Take the proxy out again" },
      })
      .example("$0 setup mcp", "Every client that you have")
      .example("$0 setup mcp --project .", "The servers that this project shares")
      .example("$0 setup mcp servers.json --remove", "Undo it in one file"),
  async handler(options) {
    await (await load()).setUpMcp(homePaths(), options);
  },
});
