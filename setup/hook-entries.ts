import type { Paths } from "../emitter-sdk/paths.ts";
import { hookUrl } from "../features/http/limits.ts";
import { TOKEN_VARIABLE } from "../features/http/token.ts";
import { homeOfLessonsEntry, lessonsEntries } from "../features/lessons/project/setup.ts";
import type { JsonObject } from "../receipt/json.ts";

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
  lessons: boolean;
  /** Set for HTTP hooks. */
  port: number | undefined;
}

/** Our hooks in Claude Code's settings, by event. */
export type Entries = Map<string, JsonObject[]>;

/** With `args` the host uses no shell, so that no path needs quoting. */
function commandEntry(paths: Paths, ...flags: string[]): JsonObject {
  return { type: "command", command: paths.hook, args: ["--home", paths.home, ...flags], timeout: TIMEOUT_SECONDS };
}

function httpEntry(port: number): JsonObject {
  const headers = { Authorization: `Bearer $${TOKEN_VARIABLE}` };
  return { type: "http", url: hookUrl(port), headers, allowedEnvVars: [TOKEN_VARIABLE], timeout: TIMEOUT_SECONDS };
}

function recordingEntry(paths: Paths, event: string, { start, enforce, port }: Wiring): JsonObject {
  if (event === "SessionStart" && start) return commandEntry(paths, "--start", "--reconcile");
  if (event === "SessionStart" || event === "SessionEnd") return commandEntry(paths, "--reconcile");
  if (event === "PreToolUse" && enforce) return { ...commandEntry(paths), onFailure: "block" };
  return port === undefined ? commandEntry(paths) : httpEntry(port);
}

export function entriesFor(paths: Paths, wiring: Wiring): Entries {
  const entries: Entries = new Map(EVENTS.map((event) => [event, [recordingEntry(paths, event, wiring)]]));
  for (const [event, entry] of wiring.lessons ? lessonsEntries(paths, wiring) : []) entries.get(event)?.push(entry);
  return entries;
}

export function argumentsOf(entry: JsonObject): string[] {
  return Array.isArray(entry.args) ? entry.args.filter((word) => typeof word === "string") : [];
}

/** The home that a command hook records in, if setup wrote it. */
export function homeOf(entry: JsonObject): string | undefined {
  const [flag, home] = argumentsOf(entry);
  return flag === "--home" && entry.command === `${home}/bin/receipts-hook` ? home : undefined;
}

export const startsDaemon = (entry: JsonObject): boolean =>
  homeOf(entry) !== undefined && argumentsOf(entry).includes("--start");

export const isLessonsEntry = (entry: JsonObject): boolean => homeOfLessonsEntry(entry) !== undefined;

export function isHttpEntry({ type, allowedEnvVars }: JsonObject): boolean {
  return type === "http" && Array.isArray(allowedEnvVars) && allowedEnvVars.includes(TOKEN_VARIABLE);
}

export function isOurs(entry: JsonObject): boolean {
  return homeOf(entry) !== undefined || isHttpEntry(entry) || isLessonsEntry(entry);
}
