import type { Database } from "../../store/database.ts";
import { hiddenLooks } from "../../store/queries/review.ts";
import { inSameProject } from "../blame/index.ts";
import { Clone } from "./clone.ts";
import { looksFor, matchRange } from "./match.ts";
import { readRange } from "./range.ts";

/** The sessions that wrote, committed or checked what a range has. Throws if there is none. */
export async function sessionsBehind(database: Database, folder: string, spelling: string): Promise<string[]> {
  const clone = await Clone.at(folder);
  const range = await readRange(clone, spelling);
  const [root = folder] = await clone.ask("rev-parse", "--show-toplevel");
  // Another project may have had the very same change, and its sessions must not end up in this one's bundle.
  const { sessions } = await matchRange(clone, range, await inSameProject(await looksFor(database, range), root));
  if (sessions.length > 0) return sessions;
  const hint =
    (await hiddenLooks(database)).length > 0 ? " Changes whose details are erased or sealed can't be matched." : "";
  throw new Error(`No recorded session is behind the commits of ${spelling}.${hint}`);
}
