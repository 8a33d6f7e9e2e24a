import { InputError } from "../../common/errors.ts";
import { print, type Style, styled } from "../../common/terminal.ts";
import { readDiff } from "../../features/sessions/index.ts";
import { entryAt } from "../../store/entries.ts";
import { checkShown, defineCommand, withStoreOrFile } from "../command.ts";
import type { Group } from "../help.ts";
import { FROM_OPTIONS, SESSION_OPTION, sessionOrLatest, wholeNumber } from "../options.ts";

const STYLES: Record<string, Style> = { "+": "green", "-": "red", "@": "cyan", "#": "yellow", d: "bold" };

function coloured(line: string): string {
  const style = STYLES[line.charAt(0)];
  return style ? styled(style, line) : line;
}

export const group: Group = "read";

export default defineCommand({
  command: "diff [sequence]",
  describe: "Show what a call or a session changed, as a unified diff",
  builder: (yargs) =>
    yargs
      .positional("sequence", {
        type: "number",
        coerce: wholeNumber("The sequence"),
        describe: "Any receipt of the call",
      })
      .options({ session: SESSION_OPTION, ...FROM_OPTIONS })
      .example("$0 diff", "What the latest session changed")
      .example("$0 diff 42", "What this call changed"),
  handler: ({ sequence, session, from, key }) =>
    withStoreOrFile({ from, key, tellsChanges: true }, async (database, source) => {
      const entry = sequence === undefined ? undefined : await entryAt(database, sequence);
      if (sequence !== undefined && !entry) throw new Error(`There is no receipt ${sequence}. See \`receipts list\`.`);
      const id =
        entry && session === undefined ? entry.receipt.issuer.session_id : await sessionOrLatest(database, session);
      if (entry && id !== entry.receipt.issuer.session_id)
        throw new InputError(`Receipt ${sequence} is not of session ${id}.`);
      let isEmpty = true;
      for await (const lines of readDiff(database, id ?? "", entry)) {
        await print(lines.map(coloured).join("\n"));
        isEmpty = false;
      }
      if (isEmpty)
        process.stderr.write(`No change is recorded for ${entry ? `receipt ${sequence}` : "this session's calls"}.\n`);
      await checkShown(source, { session: id ?? "" });
    }),
});
