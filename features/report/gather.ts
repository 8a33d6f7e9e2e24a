import type { Paths } from "../../emitter-sdk/paths.ts";
import type { Database } from "../../store/database.ts";
import { extentOf } from "../../store/entries.ts";
import { withConnections } from "../../store/open.ts";
import { callsAt, newestOf, placeOf } from "../../store/views/calls.ts";
import { count } from "../../store/views/figures.ts";
import type { Filter } from "../../store/views/filter.ts";
import {
  type Activity,
  activityOf,
  type Egress,
  egressOf,
  type Gaps,
  gapsOf,
  type Warning,
  warningsOf,
} from "../../store/views/findings.ts";
import type { Call } from "../../store/views/fold.ts";
import { timeSpanOf } from "../../store/views/scope.ts";
import { type Secret, secretsOf } from "../../store/views/secrets.ts";
import { countSessions, hasUnwatchedCalls, latestSessions } from "../../store/views/session-list.ts";
import type { Evidence } from "../evidence/index.ts";
import { unsignedNotes } from "../gaps/index.ts";
import {
  type ChangedFile,
  type Commits,
  commitsMadeBy,
  filesChangedBy,
  type InstalledPackage,
  packagesOf,
  type TitledSession,
  titledSessions,
} from "../work/index.ts";
import { checkOfFile, checkOfStore, type ReportCheck } from "./check.ts";
import { REPORT_LIMITS, ROWS } from "./limits.ts";

/** What was asked for. Times are ISO 8601. */
export interface Subject {
  since?: string;
  until?: string;
  session?: string;
  project?: string;
  agent?: string;
  from?: string;
}

interface Figures extends Activity {
  /** Over, with no evidence of how they ended. */
  unobserved: number;
  sessions: number;
  /** Last active first. Their figures are of each whole session. */
  latest_sessions: TitledSession[];
  files: ChangedFile[];
  /** The workspace recorder did not see all calls, so what those changed is not known. */
  unwatched_commands: boolean;
  commits: Commits;
  packages: InstalledPackage[];
  egress: Egress;
  warnings: Warning[];
  /** The latest calls that pushed, published or drew a warning, oldest first. */
  notable: Call[];
  secrets: Secret[];
  /** The calls that had a secret, and whose details no longer say which. */
  erased_secrets: number;
  /** `unsigned` are noted in the journal, whatever their time and session. */
  gaps: Gaps & { unsigned: number };
  /** The time of the store's latest receipt, in the period or not. */
  latest?: string;
}

/** As `--json` prints it. */
export interface Report extends Subject, Figures {
  chain: ReportCheck;
  notes: string[];
}

const NOTABLE: Filter[] = [{ egress: "push" }, { egress: "publish" }, { warned: true }];

async function notableOf(database: Database, filter: Filter): Promise<Call[]> {
  const most = REPORT_LIMITS.notableCalls;
  const lists = await Promise.all(NOTABLE.map((kind) => newestOf(database, { ...filter, ...kind }, most)));
  const calls = await callsAt(database, [...new Set(lists.flat())]);
  return calls.sort((one, other) => placeOf(one)[0] - placeOf(other)[0] || one.sequence - other.sequence).slice(-most);
}

type Part = (database: Database) => Promise<Partial<Figures>>;

/** Is told the receipts of the calls and commits that a report lists. */
type OnQuoted = (sequences: number[]) => void;

/** What a check waits for comes first, and then the slowest. Together they give every member of `Figures`. */
function partsOf(filter: Filter, unsigned: number, onQuoted?: OnQuoted): Part[] {
  return [
    async (database) => {
      const commits = await commitsMadeBy(database, filter, REPORT_LIMITS.judgedCommits);
      const notable = await notableOf(database, filter);
      const listed = commits.latest.slice(0, ROWS.commits);
      onQuoted?.([...notable.flatMap((call) => call.sequences), ...listed.map((commit) => commit.sequence)]);
      return { commits, notable };
    },
    async (database) => ({ files: await filesChangedBy(database, filter) }),
    (database) => activityOf(database, filter),
    async (database) => ({ packages: await packagesOf(database, filter) }),
    async (database) => ({ egress: await egressOf(database, filter) }),
    async (database) => ({
      sessions: await countSessions(database, filter),
      latest_sessions: await titledSessions(database, await latestSessions(database, filter, ROWS.sessions)),
      unwatched_commands: await hasUnwatchedCalls(database, filter),
    }),
    async (database) => ({
      unobserved: await count(database, { ...filter, status: "unobserved" }),
      warnings: await warningsOf(database, filter),
      ...(await secretsOf(database, filter).then(({ secrets, erased }) => ({ secrets, erased_secrets: erased }))),
      gaps: { ...(await gapsOf(database, filter)), unsigned },
      latest: await timeSpanOf(database).then((span) => span && new Date(span.last).toISOString()),
    }),
  ];
}

/** Which part takes longest depends on the store, so each connection takes the next that is left. */
function figuresOf(database: Database, filter: Filter, unsigned: number, onQuoted?: OnQuoted): Promise<Figures> {
  const left = partsOf(filter, unsigned, onQuoted).entries();
  const done: Partial<Figures>[] = [];
  const work = async (connection: Database): Promise<void> => {
    for (const [at, part] of left) done[at] = await part(connection);
  };
  return withConnections(database, async (connections) => {
    const working = connections.map(work);
    // No connection may be closed under a query.
    await Promise.all(working).finally(() => Promise.allSettled(working));
    return Object.assign({}, ...done);
  });
}

/** `inFull` verifies a store's whole chain, however long that takes. */
export async function gather(
  database: Database,
  source: Paths | Evidence,
  wanted: Filter,
  inFull: boolean,
): Promise<Figures & { chain: ReportCheck }> {
  if ("file" in source) return { ...(await figuresOf(database, wanted, 0)), chain: checkOfFile(source) };
  // Calls that begin from here on are left out, so that all figures are of the same ones, and those are checked.
  const filter = { ...wanted, before: (await extentOf(database)).last + 1 };
  let onQuoted: OnQuoted = () => {};
  const quoted = new Promise<number[]>((resolve) => {
    onQuoted = resolve;
  });
  const figuring = figuresOf(database, filter, unsignedNotes(source), onQuoted);
  const figured = figuring.catch(() => onQuoted([]));
  const [chain] = await Promise.all([checkOfStore(database, source, filter, quoted, inFull), figured]);
  const figures = await figuring.catch((error: unknown) => {
    throw chain.flaw ? new Error(`The chain does not hold, and no report can be made. ${chain.flaw.message}`) : error;
  });
  return { ...figures, chain };
}
