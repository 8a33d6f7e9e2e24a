// Whether a check passed on exactly one tree.
import type { Database } from "../../store/database.ts";
import type { SessionLook } from "../../store/queries/review.ts";
import { entriesOfCalls } from "../../store/views/calls.ts";
import { type Check, standingFailures, tellSession } from "../sessions/index.ts";

export interface TreeCheck extends Pick<Check, "call" | "kinds" | "result"> {
  session_id: string;
  /** `null` where its details are erased, sealed or left out. */
  command: string | null;
}

export interface TreeChecks {
  /** `hidden`: one passed, but another failed, and it can't be seen what that ran or on which tree. */
  result: "passed" | "failed" | "hidden" | "unknown" | "none";
  /** Oldest first. */
  checks: TreeCheck[];
}

function resultOf(shown: Check[], hidesFailure: boolean): TreeChecks["result"] {
  if (standingFailures(shown).length > 0) return "failed";
  if (!shown.some(({ result }) => result === "passed")) return shown.length > 0 ? "unknown" : "none";
  return hidesFailure ? "hidden" : "passed";
}

/** `looks` are in order, and include all those whose details are gone. */
export async function checksOn(database: Database, tree: string, looks: SessionLook[]): Promise<TreeChecks> {
  const [shown, checks]: [Check[], TreeCheck[]] = [[], []];
  const candidates = looks.filter(({ found }) => !found || found.checked === tree);
  for (const { check: sequence, session, found } of candidates) {
    if (sequence === undefined) continue;
    const { session_id: owner, turns } = tellSession(await entriesOfCalls(database, [sequence]));
    const [call, check] = [turns[0]?.calls[0], found && turns[0]?.checks[0]];
    if (call?.sequence !== sequence || owner !== session) continue;
    if (check) {
      shown.push(check);
      checks.push({
        session_id: session,
        call: sequence,
        command: check.command,
        kinds: check.kinds,
        result: check.result,
      });
    } else if ((!found || call.details) && call.status === "failure") {
      checks.push({ session_id: session, call: sequence, command: null, kinds: [], result: "unknown" });
    }
  }
  return { result: resultOf(shown, checks.length > shown.length), checks };
}
