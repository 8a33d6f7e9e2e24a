// What the chain has last said of this machine's hooks and mode, and the receipts that bring that up to date.
import { join } from "node:path";
import * as z from "zod";
import { readIfPresent } from "../../common/files.ts";
import { updateFile } from "../../common/replace-file.ts";
import { isSystemHome, type Paths } from "../../emitter-sdk/paths.ts";
import type { CoverageFacts } from "../../receipt/types.ts";

const hooksSchema = z.object({
  agent: z.string(),
  scope: z.enum(["project", "user", "managed"]),
  state: z.enum(["on", "off", "unchecked", "removed"]),
});

/** `hooks` has a member for each setup that there has been. */
const signedSchema = z.object({ mode: z.string(), hooks: z.record(z.string(), hooksSchema) });

export type Hooks = z.infer<typeof hooksSchema>;
export type Signed = z.infer<typeof signedSchema>;

const fileOf = (paths: Paths): string => join(paths.private, "coverage.json");

/** `undefined` where the chain has said nothing yet, or the file is damaged. */
export function readSigned(paths: Paths): Signed | undefined {
  try {
    return signedSchema.parse(JSON.parse(readIfPresent(fileOf(paths)) ?? ""));
  } catch {
    return undefined;
  }
}

export async function saveSigned(paths: Paths, signed: Signed): Promise<void> {
  await updateFile(fileOf(paths), JSON.stringify(signed));
}

const isRecording = ({ state }: Hooks): boolean => state === "on" || state === "unchecked";

export function factsOf(paths: Paths, { mode, hooks }: Signed): CoverageFacts {
  const agentsWhere = (test: (one: Hooks) => boolean): string[] | undefined => {
    const agents = Object.values(hooks).flatMap((one) => (test(one) ? one.agent : []));
    return agents.length > 0 ? [...new Set(agents)].sort() : undefined;
  };
  return {
    agents: agentsWhere(isRecording) ?? [],
    managed: agentsWhere((one) => isRecording(one) && one.scope === "managed"),
    mode,
    off: agentsWhere(({ state }) => state === "off"),
    system: isSystemHome(paths) || undefined,
    unchecked: agentsWhere(({ state }) => state === "unchecked"),
  };
}

/** Whether work that `before` recorded now goes unrecorded. Hooks of a wider scope record it too. */
export function isLost(before: Hooks | undefined, after: Hooks, { hooks }: Signed): boolean {
  const width = ({ scope }: Hooks): number => hooksSchema.shape.scope.options.indexOf(scope);
  const coversIt = (other: Hooks): boolean =>
    other.agent === after.agent && isRecording(other) && width(other) > width(after);
  return before !== undefined && isRecording(before) && !isRecording(after) && !Object.values(hooks).some(coversIt);
}
