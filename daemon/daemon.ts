import { setFlagsFromString } from "node:v8";
import { log } from "../common/log.ts";
import type { Paths } from "../emitter-sdk/paths.ts";
import { Database } from "../store/database.ts";
import { extentOf } from "../store/entries.ts";
import { Writer } from "../store/writer.ts";
import { Chain } from "./chain/chain.ts";
import { loadFingerprintKey } from "./chain/keys.ts";
import { ownEvent } from "./chain/own-event.ts";
import { type Resumed, resume } from "./chain/resume.ts";
import { LiveConfig } from "./config/live.ts";
import type { Daemon, Feature, Handler, StartFeature } from "./feature.ts";
import { type Modes, prepareHome } from "./lifecycle/home.ts";
import { recordOpening } from "./lifecycle/opening.ts";
import { Pipeline } from "./pipeline.ts";
import { Preparer } from "./prepare/preparer.ts";
import { Server } from "./server/server.ts";
import { lockForLife } from "./server/system.ts";
import { Sessions } from "./sessions/sessions.ts";

async function assemble(paths: Paths, modes: Modes, features: Feature[], stop: () => void): Promise<[Daemon, Resumed]> {
  const config = new LiveConfig(paths);
  const writer = await Writer.open(paths.store, modes.file);
  const store = await Database.open(paths.store, "read");
  const resumed = await resume(paths, await extentOf(store));
  const chain = new Chain(writer, resumed.tip);
  const sessions = new Sessions(store, chain, async (session) => {
    for (const feature of features) await feature.restore?.(session);
  });
  const preparer = new Preparer(config, {
    fingerprintKey: await loadFingerprintKey(paths.fingerprintKey),
    home: paths.home,
  });
  const pipeline = new Pipeline({ chain, config, features, preparer, sessions });
  return [{ paths, config, store, writer, chain, sessions, preparer, pipeline, features, stop }, resumed];
}

async function listen(daemon: Daemon, side: "requests" | "commands", path: string, mode: number): Promise<Server> {
  const handlers: Record<string, Handler> = Object.assign({}, ...daemon.features.map((feature) => feature[side]));
  const server = new Server(handlers, () => daemon.config.refresh());
  await server.listen(path, mode);
  return server;
}

async function shutDown({ features, pipeline, preparer, store, writer }: Daemon, servers: Server[]): Promise<void> {
  await Promise.all(servers.map((server) => server.drain()));
  for (const feature of features) await feature.drain?.();
  await pipeline.settled();
  await pipeline.record(ownEvent("daemon-stop"));
  for (const feature of features) await feature.close?.();
  preparer.close();
  await store.close();
  await writer.close();
}

/**
 * Node 20 has no middle tier of compiler, and optimizes a function only after thousands of calls: for the daemon, days of
 * an agent's work. Later versions have that tier, and not this flag.
 */
function optimizeSooner(): void {
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=8000");
}

/** Runs the daemon of a home in this process, until a signal or the `stop` command. The caller then exits. */
export async function runDaemon(paths: Paths, starters: readonly StartFeature[]): Promise<void> {
  const modes = prepareHome(paths);
  if (!lockForLife(paths.lock)) throw new Error(`A daemon is already running for ${paths.home}.`);

  let stop = (): void => {};
  const stopped = new Promise<void>((resolve) => (stop = resolve));
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, stop);
  // A log on a full disk must not end the daemon.
  process.stderr.on("error", () => {});

  const features: Feature[] = [];
  const [daemon, resumed] = await assemble(paths, modes, features, stop);
  await recordOpening(daemon, resumed);
  for (const start of starters) features.push(await start(daemon));
  for (const feature of features) await feature.ready?.();
  const servers = [
    await listen(daemon, "commands", paths.commandSocket, 0o600),
    await listen(daemon, "requests", paths.emitSocket, modes.socket),
  ];
  optimizeSooner();
  log(`Recording in ${paths.home}, as process ${process.pid}.`);

  await stopped;
  await shutDown(daemon, servers);
  log(`Stopped, with ${daemon.chain.durableSize} receipts.`);
}
