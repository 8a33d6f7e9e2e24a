// What the fleet's commands share: the reader's settings, its state, and how a machine is named.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../common/errors.ts";
import { poll } from "../../common/poll.ts";
import type { ConnectionSettings } from "../../daemon/config/destinations.ts";
import { readConfig } from "../../daemon/config/parse.ts";
import { isLocked, lockForLife } from "../../daemon/server/system.ts";
import { homePaths } from "../../emitter-sdk/paths.ts";
import { FLEET } from "./limits.ts";
import type { Machine } from "./machine.ts";
import { ReaderState } from "./sql/reader-state.ts";

const LOCK_POLL_MS = 100;

export function readerSettings(): ConnectionSettings {
  const path = homePaths().config;
  const config = readConfig(path);
  const settings = config.fleet_reader ?? config.fleet;
  if (settings) return settings;
  throw new InputError(`Name the server in ${path}:\n[fleet_reader]\nservers = ["tls://nats.example.com:4222"]`);
}

/** Runs `use` as the only command on this home's state. */
export async function withReaderState<Result>(
  use: (state: ReaderState, machines: Map<string, Machine>) => Promise<Result>,
): Promise<Result> {
  const { state: folder } = homePaths();
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const lock = join(folder, "fleet.lock");
  const take = (): boolean => (!existsSync(lock) || !isLocked(lock)) && lockForLife(lock);
  if (!(await poll(take, LOCK_POLL_MS, FLEET.lockWaitMs)))
    throw new Error("Another `receipts fleet` is still running.");
  const state = await ReaderState.open(join(folder, "fleet.db"));
  try {
    return await use(state, await state.machines());
  } finally {
    await state.close();
  }
}

export function machineNamed(machines: Map<string, Machine>, name: string): Machine {
  const machine = machines.get(name) ?? [...machines.values()].find((candidate) => candidate.name === name);
  if (!machine) throw new InputError(`No machine has the name or id ${name}. See \`receipts fleet\`.`);
  return machine;
}
