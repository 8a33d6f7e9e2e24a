import { print, printable } from "../../common/terminal.ts";
import { exportedLines } from "../../features/bundles/index.ts";
import { defineCommand, withStore } from "../command.ts";
import type { Group } from "../help.ts";

export const group: Group = "prove";

export default defineCommand({
  command: "export",
  describe: "Print every receipt as JSON Lines, oldest first",
  builder: (yargs) =>
    yargs
      .options({
        details: {
          type: "boolean",
          default: false,
          describe: "Print {receipt, details}. Details hold redacted commands and paths",
        },
      })
      .example("$0 export > receipts.jsonl", "Signed receipts, with no content in them"),
  handler: ({ details: withDetails }) =>
    withStore(
      async (database) => {
        for await (const lines of exportedLines(database, withDetails)) {
          await print(...(process.stdout.isTTY ? lines.map(printable) : lines));
        }
      },
      () => {},
    ),
});
