// What the fleet's commands share: the reader's settings, its ledger, and how a machine is named.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../common/errors.ts";
import type { ConnectionSettings } from "../../daemon/config/destinations.ts";
import { readConfig } from "../../daemon/config/parse.ts";
import { lockForLife } from "../../daemon/server/system.ts";
import { homePaths } from "../../emitter-sdk/paths.ts";
import type { Machine } from "./machine.ts";
import { FleetLedger } from "./sql/ledger.ts";

export function readerSettings(): ConnectionSettings {
  const path = homePaths().config;
  const config = readConfig(path);
  const settings = config.fleet_reader ?? config.fleet;
  if (settings) return settings;
  throw new InputError(`Name the server in ${path}:\n[fleet_reader]\nservers = ["tls://nats.example.com:4222"]`);
}

/** Runs `use` as the only command on this home's ledger. */
export async function withLedger<Result>(
  use: (ledger: FleetLedger, machines: Map<string, Machine>) => Promise<Result>,
): Promise<Result> {
  const { state } = homePaths();
  mkdirSync(state, { recursive: true, mode: 0o700 });
  if (!lockForLife(join(state, "fleet.lock"))) throw new Error("Another `receipts fleet` is running. Wait for it.");
  const ledger = await FleetLedger.open(join(state, "fleet.db"));
  try {
    return await use(ledger, await ledger.machines());
  } finally {
    await ledger.close();
  }
}

export function machineNamed(machines: Map<string, Machine>, name: string): Machine {
  const machine = machines.get(name) ?? [...machines.values()].find((candidate) => candidate.name === name);
  if (!machine) throw new InputError(`No machine has the name or id ${name}. See \`receipts fleet\`.`);
  return machine;
}
