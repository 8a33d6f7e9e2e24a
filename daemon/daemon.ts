import { log } from "../common/log.ts";
import type { Paths } from "../emitter-sdk/paths.ts";
import type { Range } from "../receipt/types.ts";
import { Database } from "../store/database.ts";
import { extentOf } from "../store/entries.ts";
import { Writer } from "../store/writer.ts";
import { Chain } from "./chain/chain.ts";
import { loadFingerprintKey } from "./chain/keys.ts";
import { resume } from "./chain/resume.ts";
import { configChanges } from "./config/changes.ts";
import { LiveConfig } from "./config/live.ts";
import type { Daemon, Feature, StartFeature } from "./feature.ts";
import { Approvals } from "./gate/approvals.ts";
import { Gate } from "./gate/gate.ts";
import { Repositories } from "./gate/repositories.ts";
import { Intake } from "./intake.ts";
import { control } from "./lifecycle/control.ts";
import { type Modes, prepareHome } from "./lifecycle/home.ts";
import { memory } from "./lifecycle/memory.ts";
import { logUpgrade, recordClosing, recordOpening, type StartFacts } from "./lifecycle/opening.ts";
import { Watchdog } from "./lifecycle/watchdog.ts";
import { Pipeline, prepare } from "./pipeline.ts";
import { Preparer } from "./prepare/preparer.ts";
import { Recording } from "./recording.ts";
import { Server } from "./server/server.ts";
import { lockForLife } from "./server/system.ts";
import { Sessions } from "./sessions/sessions.ts";

/** Opens the store, goes on with its chain, and records the daemon's start. */
async function assemble(
  paths: Paths,
  modes: Modes,
  features: Feature[],
  stop: () => void,
  startFacts?: StartFacts,
): Promise<Daemon> {
  const config = new LiveConfig(paths);
  const writer = await Writer.open(paths.store, modes.file, logUpgrade());
  const store = await Database.open(paths.store, "read");
  const resumed = await resume(paths, await extentOf(store));
  const watchdog = new Watchdog(paths);
  const chain = new Chain(writer, resumed.tip, watchdog.check);
  const sessions = new Sessions(store, chain);
  const fingerprintKey = await loadFingerprintKey(paths.fingerprintKey);
  const preparer = new Preparer(prepare, config, { fingerprintKey, home: paths.home });
  const approvals = await Approvals.read(store);
  const intake = new Intake({ preparer, sessions, repositories: new Repositories(), features });
  const pipeline = new Pipeline({ intake, gate: new Gate(preparer, approvals), chain, features });
  const recording = new Recording({ config, pipeline, features });

  async function catchUp(): Promise<void> {
    for (const feature of features) await feature.catchUp?.();
  }
  async function forget(ranges: Range[]): Promise<void> {
    sessions.forget(ranges);
    approvals.forget(ranges);
    for (const feature of features) await feature.forget?.(ranges);
  }
  const daemon = {
    paths,
    config,
    store,
    writer,
    chain,
    preparer,
    pipeline,
    recording,
    watchdog,
    catchUp,
    forget,
    stop,
  };
  await recordOpening(daemon, resumed, startFacts);
  features.push(
    { requests: recording.requests, commands: { approve: (request) => approvals.grant(request, pipeline) } },
    configChanges(daemon),
    control(daemon, features),
    memory(daemon, sessions),
  );
  return daemon;
}

async function shutDown(daemon: Daemon, features: Feature[], servers: Server[]): Promise<void> {
  const { pipeline, preparer, store, writer, watchdog } = daemon;
  watchdog.check();
  await Promise.all(servers.map((server) => server.drain()));
  for (const feature of features) await feature.drain?.();
  await pipeline.settled();
  await recordClosing(daemon);
  for (const feature of features) await feature.close?.();
  watchdog.close();
  preparer.close();
  await store.close();
  await writer.close();
}

/** Runs the daemon of a home in this process, until a signal or the `stop` command. The caller then exits. */
export async function runDaemon(
  paths: Paths,
  starters: readonly StartFeature[],
  startFacts?: StartFacts,
): Promise<void> {
  const modes = prepareHome(paths);
  if (!lockForLife(paths.lock)) throw new Error(`A daemon is already running for ${paths.home}.`);

  let stop = (): void => {};
  const stopped = new Promise<void>((resolve) => (stop = resolve));
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, stop);
  // A log on a full disk must not end the daemon.
  process.stderr.on("error", () => {});

  const features: Feature[] = [];
  const daemon = await assemble(paths, modes, features, stop, startFacts);
  for (const start of starters) features.push(await start(daemon));
  for (const feature of features) await feature.ready?.();
  const serverFor = (side: "requests" | "commands", path: string, mode: number): Server =>
    new Server({ path, mode }, Object.assign({}, ...features.map((feature) => feature[side])), () =>
      daemon.config.refresh(),
    );
  const servers = [
    serverFor("commands", paths.commandSocket, 0o600),
    serverFor("requests", paths.emitSocket, modes.socket),
  ];
  for (const server of servers) {
    await server.listen();
    daemon.watchdog.on("tick", () => server.keepListening());
  }
  log(`Recording in ${paths.home}, as process ${process.pid}.`);

  await stopped;
  await shutDown(daemon, features, servers);
  log(`Stopped, with ${daemon.chain.durableSize} receipts.`);
}
