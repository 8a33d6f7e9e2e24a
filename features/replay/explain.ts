import { Repositories } from "../../daemon/gate/repositories.ts";
import { type Inspection, inspect } from "../../daemon/policy/inspect.ts";
import type { Surroundings } from "../../daemon/policy/surroundings.ts";
import { type Traced, traceCall } from "../../daemon/policy/tools.ts";

/** The name that the user's rules know a shell by, in the agent that most of them are written for. */
const TOOL = "Bash";

/** What a shell command would do, with the repositories that it asks about as they are now. */
export async function inspectCommand(
  command: string,
  around: Surroundings,
): Promise<{ traced: Traced; inspection: Inspection }> {
  const traceWith = (repositoryOf: Surroundings["repositoryOf"]): Traced =>
    traceCall(
      { tool: TOOL, actions: [{ kind: "shell", command }] },
      { ...around, repositoryOf },
      (folder) => repositoryOf(folder).branch,
    );
  const folders: string[] = [];
  traceWith((folder) => {
    folders.push(folder);
    return {};
  });
  const known = await new Repositories().lookAt(folders);
  const traced = traceWith((folder) => known[folder] ?? {});
  return { traced, inspection: inspect(TOOL, traced, around) };
}
