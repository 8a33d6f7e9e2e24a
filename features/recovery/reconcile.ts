import { join } from "node:path";
import { daemonStatus, replaceIfOutdated, withDaemonIfNeeded } from "../../daemon/lifecycle/process.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import type { Database } from "../../store/database.ts";
import { openStore } from "../../store/open.ts";
import { readSetups, type Setup } from "../coverage/index.ts";
import { unsignedNotes } from "../gaps/journal.ts";
import { Clients } from "./clients.ts";
import type { Added } from "./feature.ts";
import { clientFolders, type SessionFiles, sessionsIn } from "./files.ts";
import { READING } from "./limits.ts";
import { readBefore } from "./read-before.ts";
import { type Reading, readSession } from "./read-session.ts";
import { Recorder } from "./recorder.ts";

export interface Job {
  /** `import` also adds the calls that no hook was set up to report, and reads every file whatever it read before. */
  kind: "import" | "reconcile";
  /** Files or folders to read in place of the client's folders. */
  only?: string[];
  /** A transcript to read as well, which may lie elsewhere. */
  also?: string;
  onProgress?: (bytes: number, totalBytes: number, added: Added) => void;
}

export interface Reconciled extends Added {
  /** Where transcripts were looked for. */
  places: string[];
  /** How many files were found there, and how many bytes of them had to be read. */
  transcripts: number;
  bytes: number;
  unreadableLines: number;
  unreadableFiles: number;
  /** The first few of both, in words. They hold paths, so print them with `printable`. */
  problems: string[];
}

type Tools = Pick<Reading, "clients" | "recorder" | "setups"> & { paths: Paths; store: Database };

function noteProblem(report: Reconciled, kind: "unreadableFiles" | "unreadableLines", message: string): void {
  report[kind] += 1;
  if (report[kind] <= READING.namedProblems) report.problems.push(message);
}

async function readAll(sessions: SessionFiles[], job: Job, tools: Tools, report: Reconciled): Promise<void> {
  const { paths, store, setups, recorder } = tools;
  const before = job.kind === "reconcile" && !job.only ? await readBefore(paths, store, setups) : undefined;
  const unread = sessions.filter((session) => !before?.has(session));
  const totalBytes = unread.flatMap(({ files }) => files).reduce((sum, { size }) => sum + size, 0);
  let nextProgress = 0;
  const reading: Reading = {
    ...tools,
    uncovered: job.kind === "import" ? "add" : "skip",
    onBytes(bytes) {
      report.bytes += bytes;
      if (report.bytes < nextProgress) return;
      nextProgress = report.bytes + READING.chunkBytes;
      job.onProgress?.(report.bytes, totalBytes, recorder.added);
    },
    onBadLine: (message) => noteProblem(report, "unreadableLines", message),
    onBadFile: ({ message }) => noteProblem(report, "unreadableFiles", message),
  };
  const settled = new Set(sessions);
  for (const session of unread) if (!(await readSession(session, reading))) settled.delete(session);
  await recorder.flush();
  await before?.save([...settled]);
  Object.assign(report, recorder.added);
}

function findSessions({ only, also }: Job, setups: Setup[]): [SessionFiles[], Reconciled] {
  const places = only ?? clientFolders(setups).map((folder) => join(folder, "projects"));
  const added = { calls: 0, endings: 0, gaps: 0, recovered: 0 };
  const read = { transcripts: 0, bytes: 0, unreadableLines: 0, unreadableFiles: 0 };
  const report: Reconciled = { ...added, places, ...read, problems: [] };
  const onProblem = ({ message }: Error): void => noteProblem(report, "unreadableFiles", message);
  const sessions = sessionsIn(also === undefined ? places : [...places, also], onProblem);
  report.transcripts = sessions.reduce((sum, { files }) => sum + files.length, 0);
  return [sessions, report];
}

/** `ensureDaemon` is called before anything is added, and at once where the store is absent. */
async function run(paths: Paths, job: Job, ensureDaemon: () => Promise<void>): Promise<Reconciled> {
  const setups = readSetups(paths);
  const clients = new Clients(clientFolders(setups));
  const [sessions, report] = findSessions(job, setups);
  if (sessions.length === 0) return report;

  const store = (await openStore(paths.store)) ?? (await ensureDaemon().then(() => openStore(paths.store)));
  if (!store) throw new Error(`The daemon has made no store at ${paths.store}. See \`receipts doctor\`.`);
  const recorder = new Recorder(store, () => ensureDaemon().then(() => paths.emitSocket));
  try {
    await readAll(sessions, job, { paths, store, setups, clients, recorder }, report);
    return report;
  } finally {
    await recorder.close();
    await store.close();
  }
}

/** Adds what the transcripts have and the chain lacks. With no daemon running it does nothing, and gives `undefined`. */
export async function reconcileIfRunning(
  paths: Paths,
  job: Job = { kind: "reconcile" },
): Promise<Reconciled | undefined> {
  // To answer this, the daemon signs the notes that wait in its journal.
  const status = await daemonStatus(paths);
  return status && replaceIfOutdated(paths, status).then(() => run(paths, job, async () => {}));
}

/** As `reconcileIfRunning`, but starts a daemon if there is something to sign, and stops that one again. */
export function reconcile(paths: Paths, job: Job): Promise<Reconciled> {
  return withDaemonIfNeeded(paths, async (ensureDaemon) => {
    if (unsignedNotes(paths) > 0) await ensureDaemon();
    return run(paths, job, ensureDaemon);
  });
}
