import { InputError } from "../../common/errors.ts";
import { startProxy } from "../../features/mcp/start-proxy.ts";
import { proxyOptions } from "../../mcp-proxy/options.ts";
import { defineCommand } from "../command.ts";
import type { Group } from "../help.ts";
import { textOption } from "../options.ts";

export const group: Group = "start";

export default defineCommand({
  command: "mcp",
  describe: "Run a stdio MCP server behind a proxy that records its calls",
  builder: (yargs) =>
    yargs
      .usage("Run a stdio MCP server behind a proxy that records its calls.\n\nUsage: $0 mcp [options] -- COMMAND...")
      .parserConfiguration({ "populate--": true, "parse-positional-numbers": false })
      .strict(false)
      .strictOptions()
      .options({
        name: textOption("The server's name in your client. Default: taken from the command"),
        "require-receipt": {
          type: "boolean",
          describe: "Hold each call until it has a receipt, and refuse it if it gets none",
        },
        start: { type: "boolean", describe: "Start the daemon when none answers, unless you have stopped it" },
      })
      .example("$0 mcp --name notes -- node notes.js", "What a client's configuration runs")
      .example("$0 setup mcp", "Put the proxy before the servers that you have"),
  handler({ _: words, "--": command, name, requireReceipt, start }) {
    const [program, ...rest] = Array.isArray(command) && words.length === 1 ? command.map(String) : [];
    if (!program)
      throw new InputError("Put the server's command after --, as in `receipts mcp --name notes -- node notes.js`.");
    if (name?.trim() === "") throw new InputError("The name is empty. Give the server's name in your client.");
    return startProxy(proxyOptions([program, ...rest], { name, requireReceipt, start }));
  },
});
