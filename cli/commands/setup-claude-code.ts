import { defineCommand, homePaths } from "../command.ts";
import { textOption } from "../options.ts";

const load = (): Promise<typeof import("../setup/claude-code.ts")> => import("../setup/claude-code.ts");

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
      })
      .example("$0 setup claude-code", "Record all of your sessions")
      .example("$0 setup claude-code --project .", "Record this project's"),
  async handler({ remove, ...options }) {
    const { removeFromClaudeCode, setUpClaudeCode } = await load();
    await (remove ? removeFromClaudeCode : setUpClaudeCode)(homePaths(), options);
  },
});
