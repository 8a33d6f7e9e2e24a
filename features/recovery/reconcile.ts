import { daemonStatus, replaceIfOutdated, withDaemonIfNeeded } from "../../daemon/lifecycle/process.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { HOSTS } from "../../hosts/index.ts";
import { extentOf } from "../../store/entries.ts";
import { openStore } from "../../store/open.ts";
import { readSetups } from "../coverage/index.ts";
import { unsignedNotes } from "../gaps/index.ts";
import { NOTHING_ADDED } from "./added.ts";
import { Copies } from "./match/copies.ts";
import { Clients } from "./read/clients.ts";
import { Finder, type Source } from "./read/files.ts";
import { type Agent, type Job, noteProblem, type Reconciled, readAll } from "./run.ts";
import { Sender } from "./sender.ts";

export type { Job, Reconciled };

async function agentsOf(paths: Paths, job: Job): Promise<Agent[]> {
  const hosts = HOSTS.filter(({ id }) => id === (job.agent ?? id));
  const agents: Agent[] = [];
  for (const { id: agent, history: load } of hosts) {
    if (!load) continue;
    const [{ history }, setups] = [await load(), readSetups(paths, agent)];
    const places = [
      ...new Set(history.places(setups.flatMap(({ project, settings }) => (project === null ? settings : [])))),
    ];
    const clients = new Clients(places.flatMap((place) => history.processes?.(place) ?? []));
    agents.push({ agent, history, setups, places, clients });
  }
  return agents;
}

async function find(agents: Agent[], { only, also }: Job, report: Reconciled): Promise<Finder> {
  const finder = new Finder(({ message }) => noteProblem(report, "unreadableFiles", message));
  const sourceOf = ({ agent, history }: Agent): Source => ({ agent, history });
  for (const agent of only ? [] : agents)
    for (const place of agent.places) await finder.addPlace(place, sourceOf(agent));
  const [first, ...others] = agents.map(sourceOf);
  for (const path of only ?? (also === undefined ? [] : [also]))
    if (first) await finder.addNamed(path, [first, ...others]);
  return finder;
}

/** `ensureDaemon` is called before anything is added, and at once where the store is absent. */
async function run(paths: Paths, job: Job, ensureDaemon: () => Promise<unknown>): Promise<Reconciled> {
  const agents = await agentsOf(paths, job);
  const places = job.only ?? agents.flatMap((agent) => agent.places);
  const read = { transcripts: 0, bytes: 0, unreadableLines: 0, unreadableFiles: 0 };
  const report: Reconciled = { ...NOTHING_ADDED, places, ...read, problems: [] };
  const { sessions } = await find(agents, job, report);
  report.transcripts = sessions.reduce((sum, { files }) => sum + files.length, 0);
  if (sessions.length === 0) return report;

  const store = (await openStore(paths.store)) ?? (await ensureDaemon().then(() => openStore(paths.store)));
  if (!store) throw new Error(`The daemon has made no store at ${paths.store}. See \`receipts doctor\`.`);
  const { last: size } = await extentOf(store);
  const sender = new Sender(size, () => ensureDaemon().then(() => paths.emitSocket));
  let stuckNotes = 0;
  /** A call whose gap is only noted would be taken for one that no hook reported. */
  async function signNotes(): Promise<void> {
    if (unsignedNotes(paths) > stuckNotes) stuckNotes = await ensureDaemon().then(() => unsignedNotes(paths));
  }
  try {
    await readAll(sessions, job, { paths, store, agents, sender, copies: new Copies(store, size), signNotes }, report);
    return { ...report, ...sender.added };
  } finally {
    await sender.close();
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
  return status && replaceIfOutdated(paths, status).then(() => run(paths, job, () => daemonStatus(paths)));
}

/** As `reconcileIfRunning`, but starts a daemon if there is something to sign, and stops that one again. */
export function reconcile(paths: Paths, job: Job): Promise<Reconciled> {
  return withDaemonIfNeeded(paths, async (ensureDaemon) => {
    if (unsignedNotes(paths) > 0) await ensureDaemon();
    return run(paths, job, ensureDaemon);
  });
}
