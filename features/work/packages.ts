import type { Database } from "../../store/database.ts";
import type { Filter } from "../../store/views/filter.ts";
import { commandsWith } from "../../store/views/work.ts";
import { INSTALLING_TEXTS, type Package, packagesInstalledBy } from "../commands/index.ts";

export interface InstalledPackage extends Package {
  calls: number;
  last_sequence: number;
}

/** Those that a command named, in a call that succeeded. Latest first. */
export async function packagesOf(database: Database, filter: Filter): Promise<InstalledPackage[]> {
  const packages = new Map<string, InstalledPackage>();
  for (const { command, count, last } of await commandsWith(database, filter, INSTALLING_TEXTS)) {
    for (const one of packagesInstalledBy(command)) {
      const key = `${one.manager} ${one.name}`;
      const { calls = 0, last_sequence: known = 0 } = packages.get(key) ?? {};
      packages.set(key, { ...one, calls: calls + count, last_sequence: Math.max(known, last) });
    }
  }
  return [...packages.values()].sort((one, other) => other.last_sequence - one.last_sequence);
}
