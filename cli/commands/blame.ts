import { jsonBlock, jsonLine, print } from "../../common/terminal.ts";
import { homePaths } from "../../emitter-sdk/paths.ts";
import { agentTraceOf, callsIn, jsonOfBlame, linesOfBlame, startBlame } from "../../features/blame/index.ts";
import { contentAt } from "../../store/views/calls.ts";
import { defineCommand, withStore } from "../command.ts";
import type { Group } from "../help.ts";

export const group: Group = "read";

export default defineCommand({
  command: "blame <file>",
  describe: "Show which agent, prompt and call wrote each line of a file",
  builder: (yargs) =>
    yargs
      .positional("file", { type: "string", demandOption: true })
      .options({
        json: { type: "boolean", describe: "Print JSON Lines, one for each line" },
        "agent-trace": { type: "boolean", conflicts: "json", describe: "Print a record in the Agent Trace format" },
      })
      .example("$0 blame src/total.js", "Beside git's own blame"),
  handler({ file, json, agentTrace }) {
    const blame = startBlame(homePaths(), file);
    return withStore(async (database) => {
      const blamed = await blame(database);
      if (agentTrace) return print(jsonBlock(await agentTraceOf(blamed)));
      const turns = json ? [] : callsIn(blamed).flatMap(({ turn }) => turn ?? []);
      const prompts = await contentAt(database, turns);
      const lines = json ? jsonOfBlame(blamed).map(jsonLine) : linesOfBlame(blamed, prompts);
      if (lines.length > 0) await print(lines.join("\n"));
    });
  },
});
