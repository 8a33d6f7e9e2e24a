// Where Gemini CLI keeps its settings, and how it spells a hook.
import { join } from "node:path";
import { shellCommand } from "../../common/shell-words.ts";
import type { JsonObject } from "../../receipt/json.ts";
import type { Project } from "../agent.ts";
import { isLessonsHook, type NewHook } from "../hook-file.ts";
import { JsonHookFile } from "../json-hook-file.ts";
import { geminiFolder } from "./folder.ts";

const SYSTEM_FOLDER = process.platform === "darwin" ? "/Library/Application Support/GeminiCli" : "/etc/gemini-cli";

export const SYSTEM_SETTINGS: string = join(SYSTEM_FOLDER, "settings.json");

/** The client blocks on exit 2 or more, as a missing program gives, but only if there is text on stderr. */
const AND_BLOCK = "|| { echo 'receipts: no call runs unjudged.' >&2; exit 2; }";
const AND_GO_ON = "|| exit 1";

export function hookPath(project: Project): string {
  return join(project === null ? geminiFolder() : join(project, ".gemini"), "settings.json");
}

/** Weakest first. */
export function settingsPaths(project: Project): string[] {
  return [
    process.env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(SYSTEM_FOLDER, "system-defaults.json"),
    hookPath(null),
    hookPath(project),
    process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || SYSTEM_SETTINGS,
  ];
}

function entryOf(hook: NewHook): JsonObject {
  return {
    type: "command",
    name: isLessonsHook(hook) ? "receipts-lessons" : "receipts",
    command: `${shellCommand(hook.words)} ${hook.onFailure === "block" ? AND_BLOCK : AND_GO_ON}`,
    timeout: hook.timeoutSeconds * 1000,
  };
}

export function openHooks(path: string): JsonHookFile {
  return new JsonHookFile(path, { hasGroups: true, comments: true, entryOf });
}
