// Where Copilot CLI keeps hooks and settings, and how it spells a hook.
import { readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { shellCommand } from "../../common/shell-words.ts";
import type { JsonObject } from "../../receipt/json.ts";
import type { Project } from "../agent.ts";
import type { NewHook } from "../hook-file.ts";
import { JsonHookFile } from "../json-hook-file.ts";
import { copilotFolder } from "./folder.ts";

export const MANAGED_SETTINGS: string = join(
  process.platform === "darwin" ? "/Library/Application Support/GitHubCopilot" : "/etc/github-copilot",
  "managed-settings.json",
);

const POLICY_FOLDER = "/etc/github-copilot/policy.d";

export const managedHookPath = (uid: number): string => join(POLICY_FOLDER, `tool-receipts-${uid}.json`);

/** Every file of the folder is read, so ours is one of its own. */
export function hookPath(project: Project): string {
  return join(project === null ? copilotFolder() : join(project, ".github"), "hooks", "tool-receipts.json");
}

export function hookPaths(project: Project): string[] {
  const ours = [hookPath(null), hookPath(project)];
  const others = [...ours.map((path) => dirname(path)), POLICY_FOLDER].flatMap((folder) => {
    const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
    return names.filter((name) => name.endsWith(".json")).map((name) => join(folder, name));
  });
  return [...ours, ...others];
}

export const userSettingsPath = (): string => join(copilotFolder(), "settings.json");

/** Weakest first. It reads a project's settings for Claude Code too. */
export function projectSettingsPaths(project: Project): string[] {
  return [".claude", ".github/copilot"].flatMap((folder) =>
    project === null ? [] : ["settings.json", "settings.local.json"].map((name) => join(project, folder, name)),
  );
}

/** `exec` starts no shell. But a call is denied if its hook is missing, which only a shell can pass over. */
function entryOf({ words, timeoutSeconds: timeoutSec, onFailure }: NewHook): JsonObject {
  const [exec = "", ...args] = words;
  if (onFailure === "run") return { type: "command", command: `${shellCommand(words)} || exit 0`, timeoutSec };
  return { type: "command", exec, args, timeoutSec };
}

export function openHooks(path: string): JsonHookFile {
  return new JsonHookFile(path, { hasGroups: false, preamble: { version: 1 }, entryOf });
}
