import { setTimeout as sleep } from "node:timers/promises";
import { counted, jsonLine, Progress, print, styled } from "../../common/terminal.ts";
import { unsignedNotes } from "../../features/gaps/journal.ts";
import { changedToolsNotice } from "../../features/mcp/changes-view.ts";
import { tableHeading, tableRow } from "../../features/report/call-table.ts";
import { find } from "../../features/search/find.ts";
import type { Search } from "../../features/search/search.ts";
import type { Database } from "../../store/database.ts";
import { extentOf } from "../../store/entries.ts";
import { pagesOfCalls, wordsOf } from "../../store/views/calls.ts";
import { checkShown, defineCommand, withStoreOrFile } from "../command.ts";
import { FILTER_OPTIONS, FILTER_PARSING, LIMIT_OPTIONS, limitIn, searchIn } from "../filters.ts";
import type { Group } from "../help.ts";
import { FROM_OPTIONS, resolveSession } from "../options.ts";

const FOLLOW_EVERY_MS = 200;

type Format = "table" | "json";

/** `newest` are first receipts, newest first. Returns all the receipts that it has told of. */
async function printCalls(database: Database, newest: number[], format: Format): Promise<number[]> {
  const shown: number[] = [];
  for await (const page of pagesOfCalls(database, newest.toReversed())) {
    const words = format === "table" ? await wordsOf(database, page) : undefined;
    await print(...page.map((call) => (words ? tableRow(call, words.get(call.sequence)) : jsonLine(call))));
    shown.push(...page.flatMap((call) => call.sequences));
  }
  return shown;
}

/** Prints a call again whenever it gets another receipt. */
async function followFrom(database: Database, search: Search, format: Format, seen: number): Promise<never> {
  for (let after = seen; ; await sleep(FOLLOW_EVERY_MS)) {
    const { last } = await extentOf(database);
    if (last > after) await printCalls(database, await find(database, { ...search, after, before: last + 1 }), format);
    after = last;
  }
}

export const group: Group = "read";

export default defineCommand({
  command: "list",
  describe: "List and search calls and events, oldest first",
  builder: (yargs) =>
    yargs
      .parserConfiguration(FILTER_PARSING)
      .options({
        ...FILTER_OPTIONS,
        ...FROM_OPTIONS,
        ...LIMIT_OPTIONS,
        follow: { alias: "f", type: "boolean", conflicts: "from", describe: "Go on printing as receipts come" },
        json: { type: "boolean", describe: "Print JSON Lines" },
      })
      .example("$0 list --since 8h --status failure", "What failed overnight")
      .example("$0 list --path src/tax.js", "What touched a file")
      .example("$0 list --grep 'npm install' --project .", "What was installed here"),
  handler: ({ limit, all, follow, json, ...given }) =>
    withStoreOrFile(
      given,
      async (database, source) => {
        const search = searchIn(given);
        if (search.session !== undefined) search.session = await resolveSession(database, search.session);
        const format = json ? "json" : "table";
        const most = limitIn({ limit, all, json });
        const { last } = await extentOf(database);
        const progress = new Progress();
        const onRead = (calls: number): void => progress.show(`Searching: ${counted(calls, "call")} read`);
        const found = await find(database, { ...search, before: last + 1 }, { limit: most && most + 1, onRead });
        progress.clear();
        // A program that reads all gets them in the order of the chain, in which nothing comes before what it has seen.
        if (json && most === undefined) found.sort((one, other) => other - one);

        if (!json) await print(tableHeading());
        await checkShown(source, { sequences: await printCalls(database, found.slice(0, most), format) });
        if (follow) await followFrom(database, search, format, last);
        if (json) return;
        if (found.length === 0) await print("Nothing matches.");
        if (found.length > (most ?? found.length))
          await print(styled("dim", `Showing the newest ${most}. There are more: add --all, or --limit N.`));
        if ("file" in source) return;
        await print(...(await changedToolsNotice(database)));
        const unsigned = unsignedNotes(source);
        if (unsigned > 0) await print(`${counted(unsigned, "gap")} not signed yet. See \`receipts daemon status\`.`);
      },
      () => {},
    ),
});
