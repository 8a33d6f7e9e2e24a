import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../../common/errors.ts";
import { jsonLine, print } from "../../common/terminal.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import { homePaths, type Paths } from "../../emitter-sdk/paths.ts";
import { reconcileIfRunning } from "../../features/recovery/reconcile.ts";
import { gather, type Report } from "../../features/report/gather.ts";
import { inMarkdown, inTerminal } from "../../features/report/layouts.ts";
import { REPORT_LIMITS } from "../../features/report/limits.ts";
import { outlineOf } from "../../features/report/outline.ts";
import type { Database } from "../../store/database.ts";
import { sessionsStartingWith } from "../../store/views/calls.ts";
import { type Scope, sessionsWorkingIn } from "../../store/views/scope.ts";
import { defineCommand, withStore } from "../command.ts";
import type { Group } from "../help.ts";
import { JSON_OPTION, PERIOD_OPTIONS, resolveSession, SESSION_OPTION, textOption } from "../options.ts";

const iso = (time: number | undefined): string | undefined =>
  time === undefined ? time : new Date(time).toISOString();

/** A report of nothing, for a mistyped id, would read as a quiet night. */
async function knownSession(database: Database, text: string): Promise<string> {
  const session = await resolveSession(database, text);
  if ((await sessionsStartingWith(database, session)).length > 0) return session;
  throw new InputError(`There is no session ${text}. See \`receipts list\`.`);
}

function sessionsOfProject(database: Database, folder: string, scope: Scope): Promise<string[]> {
  return sessionsWorkingIn(database, existsSync(folder) ? [folder, realpathSync(folder)] : [folder], scope);
}

/** Gives what a reader has to know about it. A report changes nothing else, so no daemon is started for this. */
async function reconcileFirst(paths: Paths): Promise<string[]> {
  const consequence = "so any calls that only a transcript has are missing";
  try {
    const reconciled = await reconcileIfRunning(paths);
    return reconciled?.problems ?? [`The daemon is not running, ${consequence}. Run "receipts reconcile" to add them.`];
  } catch (error) {
    return [`Transcripts could not be reconciled, ${consequence}: ${messageOf(error)}`];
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
        project: textOption("Only the sessions that worked in this folder or below it"),
        verify: { type: "boolean", describe: "Check the whole chain, as `verify --full` does, however large it is" },
        markdown: { type: "boolean", conflicts: "json", describe: "Print Markdown" },
        json: JSON_OPTION,
      })
      .example("$0 report --since 12h", "What happened overnight")
      .example("$0 report --project . --since 7d --markdown", "This project's week"),
  async handler({ since: from, until, all, session: sessionStart, project: folder, verify = false, markdown, json }) {
    const isDefault = !all && until === undefined && sessionStart === undefined;
    const since = from ?? (isDefault ? Date.now() - REPORT_LIMITS.defaultPeriodMs : undefined);
    if (since !== undefined && until !== undefined && since >= until)
      throw new InputError("--since must be before --until.");
    const notes = await reconcileFirst(homePaths());

    await withStore(async (database, paths) => {
      const session = sessionStart === undefined ? undefined : await knownSession(database, sessionStart);
      const project = folder === undefined ? undefined : resolve(folder);
      const scope: Scope = { since, until, session };
      if (project !== undefined) scope.session = await sessionsOfProject(database, project, scope);
      const subject = { since: iso(since), until: iso(until), session, project };
      const report: Report = { ...subject, ...(await gather(database, paths, scope, verify)), notes };
      if (!report.chain.valid) process.exitCode = 1;
      await print(...(json ? [jsonLine(report)] : (markdown ? inMarkdown : inTerminal)(outlineOf(report))));
    });
  },
});
