import { setTimeout as sleep } from "node:timers/promises";
import { counted, jsonLine, print, styled } from "../../common/terminal.ts";
import { unsignedNotes } from "../../features/gaps/journal.ts";
import { changedToolsNotice } from "../../features/mcp/changes-view.ts";
import { tableHeading, tableRow } from "../../features/report/call-table.ts";
import { HOSTS } from "../../hosts/index.ts";
import { OWN_CHANNELS } from "../../hosts/recorded.ts";
import { STATUSES } from "../../receipt/types.ts";
import type { Database } from "../../store/database.ts";
import { extentOf } from "../../store/entries.ts";
import { type CallFilter, callsOf } from "../../store/views/calls.ts";
import type { Call } from "../../store/views/fold.ts";
import { defineCommand, withStore } from "../command.ts";
import type { Group } from "../help.ts";
import { PERIOD_OPTIONS, resolveSession, SESSION_OPTION, textOption, wholeNumber } from "../options.ts";

const SCREENFUL = 50;
const FOLLOW_EVERY_MS = 200;

type Format = (call: Call) => string;

async function printAll(database: Database, filter: CallFilter, format: Format): Promise<number> {
  let count = 0;
  for await (const page of callsOf(database, filter)) {
    await print(...page.map(format));
    count += page.length;
  }
  return count;
}

/** Counts one more than it prints, if there is more. */
async function printNewest(database: Database, filter: CallFilter, format: Format, limit: number): Promise<number> {
  const calls: Call[] = [];
  for await (const page of callsOf(database, filter, "newest-first", Math.min(limit + 1, 1024))) {
    if (calls.push(...page) > limit) break;
  }
  for (const call of calls.slice(0, limit).reverse()) await print(format(call));
  return calls.length;
}

/** Prints a call again whenever it gets another receipt. */
async function followFrom(database: Database, filter: CallFilter, format: Format, seen: number): Promise<never> {
  for (let after = seen; ; await sleep(FOLLOW_EVERY_MS)) {
    const { last } = await extentOf(database);
    if (last > after) await printAll(database, { ...filter, after, before: last + 1 }, format);
    after = last;
  }
}

export const group: Group = "read";

export default defineCommand({
  command: "list",
  describe: "List calls and events, oldest first",
  builder: (yargs) =>
    yargs
      .options({
        session: SESSION_OPTION,
        tool: textOption("A tool's name"),
        event: textOption("An event's name, as the list shows it, such as gap"),
        status: { choices: STATUSES, describe: "How the call stands" },
        channel: { choices: [...HOSTS.map(({ id }) => id), ...OWN_CHANNELS], describe: "Who reported it" },
        ...PERIOD_OPTIONS,
        limit: {
          alias: "n",
          type: "number",
          coerce: wholeNumber("--limit"),
          describe: `Only the newest so many. Default: ${SCREENFUL}, and all with --json`,
        },
        all: { alias: "a", type: "boolean", conflicts: "limit", describe: "All that match" },
        follow: { alias: "f", type: "boolean", describe: "Go on printing as receipts come" },
        json: { type: "boolean", describe: "Print JSON Lines" },
      })
      .example("$0 list --since 8h --status failure", "What failed overnight")
      .example("$0 list --tool Bash --all", "Every command"),
  handler: ({ session, tool, event, status, channel, since, until, limit, all, follow, json }) =>
    withStore(
      async (database, paths) => {
        const sessionId = session === undefined ? undefined : await resolveSession(database, session);
        const filter = { session: sessionId, tool, event, status, channel, since, until };
        const format = json ? jsonLine : tableRow;
        const most = limit ?? (all || json ? Number.POSITIVE_INFINITY : SCREENFUL);
        const { last } = await extentOf(database);
        const soFar = { ...filter, before: last + 1 };

        if (!json) await print(tableHeading());
        const count = await (Number.isFinite(most)
          ? printNewest(database, soFar, format, most)
          : printAll(database, soFar, format));
        if (follow) await followFrom(database, filter, format, last);
        if (json) return;
        if (count === 0) await print("Nothing matches.");
        if (count > most)
          await print(styled("dim", `Showing the newest ${most}. There are more: add --all, or --limit N.`));
        await print(...(await changedToolsNotice(database)));
        const unsigned = unsignedNotes(paths);
        if (unsigned > 0) await print(`${counted(unsigned, "gap")} not signed yet. See \`receipts daemon status\`.`);
      },
      () => {},
    ),
});
