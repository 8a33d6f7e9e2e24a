import { homePaths } from "../../emitter-sdk/paths.ts";
import type { SetupOptions } from "../../setup/claude-code.ts";
import { defineCommand } from "../command.ts";
import { textOption } from "../options.ts";

async function setUp({ remove, ...options }: SetupOptions & { remove?: boolean }): Promise<void> {
  if (remove) await (await import("../../setup/leave.ts")).removeFromClaudeCode(homePaths(), options);
  else await (await import("../../setup/claude-code.ts")).setUpClaudeCode(homePaths(), options);
}

export default defineCommand({
  command: "claude-code",
  describe: "Add the hooks to Claude Code's settings, and start the daemon",
  builder: (yargs) =>
    yargs
      .options({
        project: textOption("Record only the project in this folder"),
        start: {
          type: "boolean",
          default: true,
          describe: "Keep the daemon running. With --no-start, that is up to you",
        },
        print: { type: "boolean", describe: "Print the hooks as JSON, and change nothing", conflicts: "remove" },
        remove: { type: "boolean", describe: "Take the hooks out again. Receipts are kept" },
        enforce: { type: "boolean", describe: "Stop the calls that the policy objects to, until --no-enforce" },
        lessons: { type: "boolean", describe: "Learn from verified work, until --no-lessons" },
        http: { type: "boolean", describe: "Use HTTP hooks, which spawn nothing, until --no-http" },
      })
      .example("$0 setup claude-code", "Record all of your sessions")
      .example("$0 setup claude-code --project .", "Record this project's"),
  handler: (options) => setUp(options),
});
