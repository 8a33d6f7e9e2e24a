import { homePaths } from "../../emitter-sdk/paths.ts";
import { defineCommand } from "../command.ts";
import { textOption } from "../options.ts";

const load = (): Promise<typeof import("../../setup/mcp/set-up.ts")> => import("../../setup/mcp/set-up.ts");

export default defineCommand({
  command: "mcp [target]",
  describe: "Put the recording proxy before a client's stdio MCP servers",
  builder: (yargs) =>
    yargs
      .positional("target", {
        type: "string",
        describe: "An agent, another client that setup knows, or a file. Default: every client",
      })
      .options({
        project: textOption("This project's files, not the user's"),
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
