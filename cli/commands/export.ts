import { print, printable } from "../../common/terminal.ts";
import { exportedLines } from "../../features/bundles/index.ts";
import { defineCommand, withStore } from "../command.ts";
import type { Group } from "../help.ts";
import { LAYER_OPTIONS, layersIn } from "../options.ts";

export const group: Group = "prove";

export default defineCommand({
  command: "export",
  describe: "Print every receipt as JSON Lines, oldest first",
  builder: (yargs) =>
    yargs
      .options(LAYER_OPTIONS)
      .example("$0 export > receipts.jsonl", "Signed receipts, with no content in them")
      .example("$0 export --details", "Each line is {receipt, details}"),
  handler: (options) =>
    withStore(
      async (database) => {
        for await (const lines of exportedLines(database, layersIn(options))) {
          await print(...(process.stdout.isTTY ? lines.map(printable) : lines));
        }
      },
      () => {},
    ),
});
