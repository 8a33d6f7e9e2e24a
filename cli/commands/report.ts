import { InputError } from "../../common/errors.ts";
import { wordsFor } from "../../common/failure-words.ts";
import { jsonLine, print } from "../../common/terminal.ts";
import { homePaths, type Paths } from "../../emitter-sdk/paths.ts";
import { reconcileIfRunning } from "../../features/recovery/reconcile.ts";
import { gather, inMarkdown, inTerminal, outlineOf, REPORT_LIMITS, type Report } from "../../features/report/index.ts";
import { filterOf } from "../../features/search/index.ts";
import type { Database } from "../../store/database.ts";
import { sessionsStartingWith } from "../../store/views/calls.ts";
import { defineCommand, withStoreOrFile } from "../command.ts";
import { AGENT_OPTION, PROJECT_OPTION } from "../filters.ts";
import type { Group } from "../help.ts";
import { FROM_OPTIONS, JSON_OPTION, PERIOD_OPTIONS, resolveSession, SESSION_OPTION } from "../options.ts";

const iso = (time: number | undefined): string | undefined =>
  time === undefined ? time : new Date(time).toISOString();

/** A report of nothing, for a mistyped id, would read as a quiet night. */
async function knownSession(database: Database, text: string): Promise<string> {
  const session = await resolveSession(database, text);
  if ((await sessionsStartingWith(database, session)).length > 0) return session;
  throw new InputError(`There is no session ${text}. See \`receipts list\`.`);
}

/** Gives what a reader has to know about it. A report changes nothing else, so no daemon is started for this. */
async function reconcileFirst(paths: Paths): Promise<string[]> {
  const consequence = "so any calls that only a transcript has are missing";
  try {
    const reconciled = await reconcileIfRunning(paths);
    return reconciled?.problems ?? [`The daemon is not running, ${consequence}. Run "receipts reconcile" to add them.`];
  } catch (error) {
    return [`Transcripts could not be reconciled, ${consequence}: ${wordsFor(error)}`];
  }
}

export const group: Group = "read";

export default defineCommand({
  command: "report",
  describe: "Sum up what agents did: by default in the last 24 hours",
  builder: (yargs) =>
    yargs
      .options({
        ...PERIOD_OPTIONS,
        all: { alias: "a", type: "boolean", conflicts: ["since", "until"], describe: "All time" },
        session: SESSION_OPTION,
        project: PROJECT_OPTION,
        agent: AGENT_OPTION,
        ...FROM_OPTIONS,
        verify: { type: "boolean", describe: "Check the whole chain, as `verify --full` does, however large it is" },
        markdown: { type: "boolean", conflicts: "json", describe: "Print Markdown" },
        json: JSON_OPTION,
      })
      .example("$0 report --since 12h", "What happened overnight")
      .example("$0 report --project . --since 7d --markdown", "This project's week"),
  async handler({
    until,
    all,
    session: sessionStart,
    project,
    agent,
    from,
    key,
    verify = false,
    markdown,
    json,
    ...given
  }) {
    const isDefault = !all && [until, sessionStart, from].every((option) => option === undefined);
    const since = given.since ?? (isDefault ? Date.now() - REPORT_LIMITS.defaultPeriodMs : undefined);
    if (since !== undefined && until !== undefined && since >= until)
      throw new InputError("--since must be before --until.");
    const notes = from === undefined ? await reconcileFirst(homePaths()) : [];

    await withStoreOrFile({ from, key, tellsChanges: true }, async (database, source) => {
      const session = sessionStart === undefined ? undefined : await knownSession(database, sessionStart);
      const filter = await filterOf(database, { since, until, session, project, agent });
      const subject = { since: iso(since), until: iso(until), session, project, agent, from };
      const report: Report = { ...subject, ...(await gather(database, source, filter, verify)), notes };
      if (!report.chain.valid) process.exitCode = 1;
      await print(...(json ? [jsonLine(report)] : (markdown ? inMarkdown : inTerminal)(outlineOf(report))));
    });
  },
});
