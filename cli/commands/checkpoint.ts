import { print, printable } from "../../common/terminal.ts";
import { extentOf } from "../../store/entries.ts";
import { defineCommand, withStore } from "../command.ts";
import type { Group } from "../help.ts";

export const group: Group = "prove";

export default defineCommand({
  command: "checkpoint",
  describe: "Print the signed checkpoint, to keep where the agent can't write",
  builder: (yargs) => yargs.example("$0 checkpoint > monday.txt", "Later: receipts verify --checkpoint monday.txt"),
  handler: () =>
    withStore(async (database) => {
      const { head } = await extentOf(database);
      if (!head) throw new Error("The store has no checkpoint. Run `receipts verify`.");
      await print(...head.checkpoint.trimEnd().split("\n").map(printable));
    }),
});
