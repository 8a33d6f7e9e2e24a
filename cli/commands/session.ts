import { jsonBlock, print } from "../../common/terminal.ts";
import { linesOfStory, readStory } from "../../features/sessions/index.ts";
import { checkShown, defineCommand, withStoreOrFile } from "../command.ts";
import type { Group } from "../help.ts";
import { FROM_OPTIONS, JSON_OPTION, sessionOrLatest } from "../options.ts";

export const group: Group = "read";

export default defineCommand({
  command: "session [id]",
  describe: "Tell a session turn by turn: prompt, calls, changes, checks, commits and reply",
  builder: (yargs) =>
    yargs
      .positional("id", { type: "string", describe: "The session's id, or the start of it. Default: the latest" })
      .options({
        all: { alias: "a", type: "boolean", describe: "Cut no text or list short" },
        json: JSON_OPTION,
        ...FROM_OPTIONS,
      })
      .example("$0 session", "What the agent did last"),
  handler: ({ id, all, json, from, key }) =>
    withStoreOrFile({ from, key, tellsChanges: true }, async (database, source) => {
      const session = await sessionOrLatest(database, id);
      const story = await readStory(database, session);
      await print(json ? jsonBlock(story) : linesOfStory(story, all).join("\n"));
      await checkShown(source, { session });
    }),
});
