// Where Codex keeps hooks and settings, and how it spells a hook.
import { join } from "node:path";
import { shellCommand } from "../../common/shell-words.ts";
import type { JsonObject } from "../../receipt/json.ts";
import type { Project } from "../agent.ts";
import type { NewHook } from "../hook-file.ts";
import { JsonHookFile } from "../json-hook-file.ts";
import { codexFolder } from "./folder.ts";

/** An administrator's. */
export const REQUIREMENTS = "/etc/codex/requirements.toml";
export const MANAGED_HOOKS = "/etc/codex/hooks.json";

/** Codex warns at every start of a longer one. */
const SESSION_END_SECONDS = 3;

const folderOf = (project: Project): string => (project === null ? codexFolder() : join(project, ".codex"));

export const hookPath = (project: Project): string => join(folderOf(project), "hooks.json");
export const hookPaths = (project: Project): string[] => [hookPath(null), hookPath(project), MANAGED_HOOKS];
export const configPath = (project: Project): string => join(folderOf(project), "config.toml");

/** Weakest first. */
export function configPaths(project: Project): string[] {
  return ["/etc/codex/config.toml", configPath(null), configPath(project), REQUIREMENTS];
}

/** A shell runs the command. Exit 2 blocks also where `onFailure` is not known. */
function entryOf({ event, words, timeoutSeconds, onFailure }: NewHook): JsonObject {
  const timeout = event === "SessionEnd" ? SESSION_END_SECONDS : timeoutSeconds;
  if (onFailure !== "block") return { type: "command", command: shellCommand(words), timeout };
  return { type: "command", command: `${shellCommand(words)} || exit 2`, timeout, onFailure };
}

export function openHooks(path: string): JsonHookFile {
  return new JsonHookFile(path, { hasGroups: true, entryOf });
}
