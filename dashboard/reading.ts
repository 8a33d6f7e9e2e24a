import type { Paths } from "../emitter-sdk/paths.ts";
import type { Database } from "../store/database.ts";
import { openStore } from "../store/open.ts";
import type { ChainWatch } from "./chain-watch.ts";

export class HttpError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** What an answer to the page is made from. */
export interface Context {
  paths: Paths;
  chain: ChainWatch;
  unsignedGaps: () => number;
  /** The page no longer waits for it. */
  signal: AbortSignal;
}

/** A connection for one job: so jobs run side by side, and a store that appears or is restored later is seen. */
export async function reading<Result>(paths: Paths, use: (database: Database) => Promise<Result>): Promise<Result> {
  const database = await openStore(paths.store);
  if (!database) throw new HttpError(404, "Nothing is recorded yet.");
  try {
    return await use(database);
  } finally {
    await database.close();
  }
}
