import type { Database } from "../../store/database.ts";
import { hiddenLooks, type SessionLook } from "../../store/queries/review.ts";
import { Clone } from "./clone.ts";
import { looksFor, matchRange } from "./match.ts";
import { readRange } from "./range.ts";

/** Another project may have had the very same change, and its sessions must not end up in this one's bundle. */
async function looksInThisProject(clone: Clone, looks: SessionLook[]): Promise<SessionLook[]> {
  const placeOf = ({ session, found }: SessionLook): string => `${session}\0${found?.root}`;
  const known = await clone.commitsAmong([...new Set(looks.flatMap(({ found }) => found?.head ?? []))]);
  const [root] = await clone.ask("rev-parse", "--show-toplevel");
  const isHere = ({ found }: SessionLook): boolean => !found || found.root === root || known.has(found.head ?? "?");
  const places = new Set(looks.filter(isHere).map(placeOf));
  return looks.filter((look) => places.has(placeOf(look)));
}

/** The sessions that wrote, committed or checked what a range has. Throws if there is none. */
export async function sessionsBehind(database: Database, folder: string, spelling: string): Promise<string[]> {
  const clone = await Clone.at(folder);
  const range = await readRange(clone, spelling);
  const { sessions } = await matchRange(clone, range, await looksInThisProject(clone, await looksFor(database, range)));
  if (sessions.length > 0) return sessions;
  const hint =
    (await hiddenLooks(database)).length > 0 ? " Changes whose details are erased or sealed can't be matched." : "";
  throw new Error(`No recorded session is behind the commits of ${spelling}.${hint}`);
}
