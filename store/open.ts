import { existsSync } from "node:fs";
import { Database } from "./database.ts";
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
