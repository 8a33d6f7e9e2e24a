import type { Paths } from "../../emitter-sdk/paths.ts";
import type { JsonObject } from "../../receipt/json.ts";

export const EVENTS = [
  "SessionStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "PostToolBatch",
  "SubagentStart",
  "SubagentStop",
  "ConfigChange",
  "Stop",
  "SessionEnd",
];

/** Above the hook's own longest wait, so that it is the hook that gives up, and leaves a gap note. */
const TIMEOUT_SECONDS = 60;

/** How the hooks are to be set up. */
export interface Wiring {
  /** SessionStart starts the daemon, since no service manager does. */
  start: boolean;
  enforce: boolean;
}

/** Our hooks in Claude Code's settings, by event. */
export type Entries = Map<string, JsonObject[]>;

function commandEntry(paths: Paths, event: string, { start, enforce }: Wiring): JsonObject {
  const args = ["--home", paths.home];
  if (event === "SessionStart" && start) args.push("--start");
  if (event === "SessionStart" || event === "SessionEnd") args.push("--reconcile");
  // With `args` the host uses no shell, so that no path needs quoting.
  const entry = { type: "command", command: paths.hook, args, timeout: TIMEOUT_SECONDS };
  return event === "PreToolUse" && enforce ? { ...entry, onFailure: "block" } : entry;
}

export function entriesFor(paths: Paths, wiring: Wiring): Entries {
  return new Map(EVENTS.map((event) => [event, [commandEntry(paths, event, wiring)]]));
}

export function argumentsOf(entry: JsonObject): string[] {
  return Array.isArray(entry.args) ? entry.args.filter((word) => typeof word === "string") : [];
}

/** The home that an entry records in, if setup wrote the entry. */
export function homeOf(entry: JsonObject): string | undefined {
  const [flag, home] = argumentsOf(entry);
  return flag === "--home" && entry.command === `${home}/bin/receipts-hook` ? home : undefined;
}

export function isOurs(entry: JsonObject): boolean {
  return homeOf(entry) !== undefined;
}
