import { poll } from "../common/poll.ts";
import type { Paths } from "../emitter-sdk/paths.ts";
import { indexVersion } from "../features/search/version.ts";
import { Database } from "../store/database.ts";
import { segmentsToIndex } from "../store/search-index.ts";

/** Waits until the running daemon of a home has indexed all that it will. */
export async function untilIndexed({ store }: Paths): Promise<void> {
  const database = await Database.open(store, "read");
  await poll(async () => (await segmentsToIndex(database, indexVersion())).length === 0, 200);
  await database.close();
}
