import { counted, Progress } from "../../common/terminal.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import type { Database } from "../../store/database.ts";
import { extentOf } from "../../store/entries.ts";
import { callsAt } from "../../store/views/calls.ts";
import {
  type CallCounts,
  type ChangedFile,
  changedFiles,
  countByTool,
  countCalls,
  countSessions,
  type Gaps,
  gapsOf,
  type ToolCounts,
} from "../../store/views/counts.ts";
import type { Call } from "../../store/views/fold.ts";
import { type Egress, egressOf, notableOf, type Warning, warningsOf } from "../../store/views/judged.ts";
import { type Scope, timeSpanOf } from "../../store/views/scope.ts";
import { type Secret, secretsOf } from "../../store/views/secrets.ts";
import { unsignedNotes } from "../gaps/journal.ts";
import { type ChainCheck, checkInFull, checkScope } from "../verify/chain-check.ts";
import { REPORT_LIMITS } from "./limits.ts";

/** What was asked for. Times are ISO 8601. */
export interface Subject {
  since?: string;
  until?: string;
  session?: string;
  project?: string;
}

interface Figures extends CallCounts {
  sessions: number;
  tools: ToolCounts[];
  files: ChangedFile[];
  egress: Egress;
  warnings: Warning[];
  /** The latest calls that pushed, published or drew a warning, oldest first. */
  notable: Call[];
  secrets: Secret[];
  /** `unsigned` are noted in the journal, whatever their time and session. */
  gaps: Gaps & { unsigned: number };
  /** The time of the store's latest receipt, in the scope or not. */
  latest?: string;
}

/** As `--json` prints it. */
export interface Report extends Subject, Figures {
  chain: ChainCheck;
  notes: string[];
}

async function figuresOf(database: Database, paths: Paths, scope: Scope): Promise<Figures> {
  const [counts, sessions, tools, files, egress, warnings, notable, secrets, gaps, span] = await Promise.all([
    countCalls(database, scope),
    countSessions(database, scope),
    countByTool(database, scope),
    changedFiles(database, scope),
    egressOf(database, scope),
    warningsOf(database, scope),
    notableOf(database, scope, REPORT_LIMITS.notableCalls).then((latest) => callsAt(database, latest.reverse())),
    secretsOf(database, scope),
    gapsOf(database, scope),
    timeSpanOf(database),
  ]);
  const [unsigned, latest] = [unsignedNotes(paths), span && new Date(span.last).toISOString()];
  return { ...counts, sessions, tools, files, egress, warnings, notable, secrets, gaps: { ...gaps, unsigned }, latest };
}

/** `inFull` verifies the whole chain, however long that takes. */
export async function gather(
  database: Database,
  paths: Paths,
  wanted: Scope,
  inFull: boolean,
): Promise<Figures & { chain: ChainCheck }> {
  // What comes in from here on is left out, so that all figures are of the same receipts, and those are checked.
  const { last } = await extentOf(database);
  const scope = { ...wanted, before: last + 1 };
  const progress = new Progress();
  const onProgress = (done: number): void => progress.show(`Checking the chain: ${counted(done, "receipt")}`);
  const checking =
    inFull || last <= REPORT_LIMITS.fullyVerifiedReceipts
      ? checkInFull(paths, onProgress)
      : checkScope(paths, last <= REPORT_LIMITS.whollyHashedReceipts ? {} : scope, onProgress);
  const figuring = figuresOf(database, paths, scope).catch(async (error: unknown) => {
    const { flaw } = await checking;
    throw new Error(flaw ? `The chain does not hold, and no report can be made. ${flaw.message}` : messageOf(error));
  });
  const [figures, chain] = await Promise.all([figuring, checking]).finally(() => progress.clear());
  return { ...figures, chain };
}
