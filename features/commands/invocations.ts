// Recorded commands are read when they are looked at, and not when they are recorded: so old receipts can be searched
// too, a better reader helps all of them, and nothing is added to a receipt or to the hook's path.
import { HOME_FOLDER, resolvePath } from "../../daemon/policy/places.ts";
import { type Reading, readCommand } from "../../daemon/policy/shell/walk.ts";
import type { Call } from "../../store/views/fold.ts";

export type RecordedCall = Pick<Call, "actions" | "cwd" | "found">;

/** The folder of a call, or a name for one that is not known. */
export const folderOf = ({ cwd }: RecordedCall): string => cwd ?? "$PWD";

/** The programs that a call's shell commands run. Nothing is run, and no file is read. */
export function readingsOf(call: RecordedCall): Reading[] {
  const home = HOME_FOLDER.exec(folderOf(call))?.[0];
  return (call.actions ?? []).flatMap((action) => {
    if (action.kind !== "shell") return [];
    if (action.command === undefined || action.language) return [{ invocations: [], problem: "it can't be read" }];
    return [readCommand(action.command, resolvePath(folderOf(call), action.cwd ?? "."), home ? { HOME: home } : {})];
  });
}
