import { existsSync } from "node:fs";
import { Database } from "./database.ts";
import { upkeep } from "./entries.ts";
import { formatOf } from "./schema.ts";

/** Opens a store of any format for reading, whether or not its daemon runs. `undefined` where nothing has been recorded. */
export async function openStore(path: string): Promise<Database | undefined> {
  if (!existsSync(path)) return undefined;
  const database = await Database.open(path, "read");
  try {
    const format = await formatOf(database, path);
    if (format === 1) await (await import("./migrate.ts")).readAsCurrentFormat(database);
    if (format > 0) return database;
  } catch (error) {
    await database.close();
    throw error;
  }
  await database.close();
  return undefined;
}

/** Whether this connection has temporary tables, which took long to fill, in place of those of an older format. */
export const isOfOlderFormat = (database: Database): boolean => upkeep.has(database);

export type Connections = [Database, ...Database[]];

/** Adds a second connection to the same store where that is cheap, so that two queries can run at once. */
export async function withConnections<Result>(
  database: Database,
  use: (connections: Connections) => Promise<Result>,
): Promise<Result> {
  const { file } = (await database.first<{ file: string }>("PRAGMA database_list")) ?? {};
  if (!file || isOfOlderFormat(database)) return use([database]);
  const other = await Database.open(file, "read");
  try {
    return await use([database, other]);
  } finally {
    await other.close();
  }
}
