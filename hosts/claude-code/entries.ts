// Our hooks as Claude Code's settings spell them. Copilot CLI and Cursor read those settings too, and drop `args`.
import { basename } from "node:path";
import { shellCommand, shellWord } from "../../common/shell-words.ts";
import type { JsonObject } from "../../receipt/json.ts";
import { homeOf, type NewHook } from "../hook-file.ts";
import { JsonHookFile } from "../json-hook-file.ts";

export const LOCAL_SETTINGS = "settings.local.json";

/** Copilot CLI reads a project's settings, denies a call whose hook fails, and runs `bash` in place of `command`. */
const SKIPPED_BY_COPILOT = { bash: "true" };

function commandOf(hook: NewHook): JsonObject {
  const [program = "", ...args] = hook.words;
  // Older clients have no `onFailure`, and block only on exit 2, which a missing or crashed hook does not give.
  if (hook.onFailure === "block") return { command: `${shellCommand(hook.words)} || exit 2`, onFailure: "block" };
  // With `args` the client starts no shell. That is safe only if the program alone is a command that does no harm.
  const needsShell = shellWord(program) !== program || homeOf(hook) === undefined;
  return needsShell ? { command: shellCommand(hook.words) } : { command: program, args };
}

function entryOf(hook: NewHook, isProjects: boolean): JsonObject {
  const { http, timeoutSeconds: timeout } = hook;
  if (!http) return { type: "command", ...commandOf(hook), timeout, ...(isProjects ? SKIPPED_BY_COPILOT : {}) };
  const headers = { Authorization: `Bearer $${http.tokenVariable}` };
  return { type: "http", url: http.url, headers, allowedEnvVars: [http.tokenVariable], timeout };
}

export function openHooks(path: string): JsonHookFile {
  const isProjects = basename(path) === LOCAL_SETTINGS;
  return new JsonHookFile(path, { hasGroups: true, entryOf: (hook) => entryOf(hook, isProjects) });
}
