import { InputError } from "../../common/errors.ts";
import { counted, print } from "../../common/terminal.ts";
import { parseTime } from "../../common/time.ts";
import { command, withDaemon } from "../../daemon/lifecycle/process.ts";
import { homePaths } from "../../emitter-sdk/paths.ts";
import type { Forgotten } from "../../features/erasure/index.ts";
import type { Database } from "../../store/database.ts";
import { entryAt } from "../../store/entries.ts";
import type { Forgettable } from "../../store/queries/sessions.ts";
import { sessionsStartingWith } from "../../store/views/calls.ts";
import { defineCommand, withStore } from "../command.ts";
import type { Group } from "../help.ts";
import { resolveSession, SESSION_OPTION, single, textOption, wholeNumber } from "../options.ts";

/** A name that matches nothing is an error, so that nobody takes a typing mistake for an erasure. */
async function checked(database: Database, what: Forgettable): Promise<Forgettable> {
  if ("sequence" in what && !(await entryAt(database, what.sequence)))
    throw new Error(`There is no receipt ${what.sequence}.`);
  if (!("session" in what)) return what;
  const session = await resolveSession(database, what.session);
  if ((await sessionsStartingWith(database, session)).length === 0) throw new Error(`There is no session ${session}.`);
  return { session };
}

export const group: Group = "prove";

export default defineCommand({
  command: "forget [sequence]",
  describe: "Erase the details of a call, a session or a period for good. The chain still verifies",
  builder: (yargs) =>
    yargs
      .positional("sequence", {
        type: "number",
        coerce: wholeNumber("The sequence"),
        describe: "Any receipt of the call",
      })
      .options({
        session: SESSION_OPTION,
        before: {
          ...textOption("Everything before this time: 90d or 2027-01-31"),
          coerce: (text: string) => parseTime(single(text)),
        },
      })
      .example("$0 forget 42", "A secret slipped into this call")
      .example("$0 forget --before 90d", "All that is older than 90 days"),
  async handler({ sequence, session, before }) {
    const [named, ...more]: Forgettable[] = [
      ...(sequence === undefined ? [] : [{ sequence }]),
      ...(session === undefined ? [] : [{ session }]),
      ...(before === undefined ? [] : [{ before }]),
    ];
    if (!named || more.length > 0) throw new InputError("Name one thing to forget: a sequence, --session or --before.");
    const what = await withStore((database) => checked(database, named));
    const paths = homePaths();
    const { erased, tampered } = await withDaemon(paths, () => command<Forgotten>(paths, "forget", what));
    await print(
      erased === 0 ? "There were no details left to erase." : `Erased the details of ${counted(erased, "receipt")}.`,
    );
    if (tampered > 0) {
      await print(
        `Those of ${counted(tampered, "receipt")} had been edited. That is signed, and \`receipts verify\` still fails.`,
      );
    }
  },
});
