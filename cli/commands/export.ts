import { print, printable } from "../../common/terminal.ts";
import { extentOf, pagesOf, type StoredRow } from "../../store/entries.ts";
import { defineCommand, withStore } from "../command.ts";
import type { Group } from "../help.ts";

export const group: Group = "prove";

export default defineCommand({
  command: "export",
  describe: "Print every receipt as JSON Lines, oldest first",
  builder: (yargs) =>
    yargs
      .options({
        details: { type: "boolean", describe: "Print {receipt, details}. Details hold redacted commands and paths" },
      })
      .example("$0 export > receipts.jsonl", "Signed receipts, with no content in them"),
  handler: ({ details: withDetails }) =>
    withStore(
      async (database) => {
        const lineOf = ({ body, details }: StoredRow): string =>
          withDetails ? `{"receipt":${body},"details":${details}}` : body;
        for await (const page of pagesOf(database, 1, (await extentOf(database)).last)) {
          const lines = page.map(lineOf);
          await print(...(process.stdout.isTTY ? lines.map(printable) : lines));
        }
      },
      () => {},
    ),
});
