// One run of `import` or `reconcile`: reads each session, compares it with the chain, and sends what is due.
import type { Paths } from "../../emitter-sdk/paths.ts";
import type { Database } from "../../store/database.ts";
import type { Setup } from "../coverage/index.ts";
import type { Added } from "./added.ts";
import { READING } from "./limits.ts";
import type { Copies } from "./match/copies.ts";
import { Planner } from "./match/planner.ts";
import { type ReadBefore, readBefore } from "./read/cache.ts";
import type { Clients } from "./read/clients.ts";
import type { SessionFiles, Source } from "./read/files.ts";
import { type Reading, SessionReader } from "./read/session.ts";
import type { Sender } from "./sender.ts";

export interface Job {
  /** `import` also adds what no hook was set up to report, and reads every file whatever it read before. */
  kind: "import" | "reconcile";
  /** The one agent whose transcripts to read. Default: all. */
  agent?: string;
  /** Files or folders to read in place of the clients' own. */
  only?: string[];
  /** A transcript to read as well, which may lie elsewhere. */
  also?: string;
  onProgress?: (bytes: number, totalBytes: number, added: Added) => void;
}

export interface Reconciled extends Added {
  /** Where transcripts were looked for. */
  places: string[];
  /** How many were found there, and how many bytes of them had to be read. */
  transcripts: number;
  bytes: number;
  unreadableLines: number;
  unreadableFiles: number;
  /** The first few of both, in words. They hold paths, so print them with `printable`. */
  problems: string[];
}

export interface Agent extends Source {
  setups: Setup[];
  places: string[];
  clients: Clients;
}

interface Tools {
  paths: Paths;
  store: Database;
  agents: Agent[];
  sender: Sender;
  copies: Copies;
  signNotes: () => Promise<void>;
}

export function noteProblem(report: Reconciled, kind: "unreadableFiles" | "unreadableLines", message: string): void {
  report[kind] += 1;
  if (report[kind] <= READING.namedProblems) report.problems.push(message);
}

async function readOne(session: SessionFiles, reading: Reading, tools: Tools, cache?: ReadBefore): Promise<void> {
  const [reader, planner] = [new SessionReader(session, reading), new Planner(tools.store, tools.copies)];
  for await (const items of reader.items()) {
    if (items.length === 0) continue;
    await tools.signNotes();
    await tools.sender.add(await planner.add(items));
  }
  await tools.sender.add(planner.finish());
  if (reader.isSettled) cache?.add(session, planner.sessions);
}

export async function readAll(sessions: SessionFiles[], job: Job, tools: Tools, report: Reconciled): Promise<void> {
  const { paths, store, sender } = tools;
  const agents = tools.agents.filter(({ agent }) => sessions.some((session) => session.agent === agent));
  const caches = new Map<string, ReadBefore>();
  for (const { agent, setups } of job.kind === "reconcile" && !job.only ? agents : []) {
    caches.set(agent, await readBefore(paths, store, agent, setups));
  }
  const unread = sessions.filter((session) => !caches.get(session.agent)?.has(session));
  const totalBytes = unread.flatMap(({ files }) => files).reduce((sum, { size }) => sum + size, 0);
  let nextProgress = 0;
  const listeners: Omit<Reading, "clients" | "setups"> = {
    uncovered: job.kind === "import" ? "add" : "skip",
    onBytes(bytes) {
      report.bytes += bytes;
      if (report.bytes < nextProgress) return;
      nextProgress = report.bytes + READING.chunkBytes;
      job.onProgress?.(report.bytes, Math.max(totalBytes, report.bytes), sender.added);
    },
    onBadLine: (message) => noteProblem(report, "unreadableLines", message),
    onBadFile: ({ message }) => noteProblem(report, "unreadableFiles", message),
  };
  for (const { agent, clients, setups } of agents) {
    for (const session of unread.filter((one) => one.agent === agent)) {
      await readOne(session, { ...listeners, clients, setups }, tools, caches.get(agent));
    }
  }
  await sender.flush();
  for (const cache of caches.values()) await cache.save();
}
