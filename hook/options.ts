import { existsSync } from "node:fs";
import { defaultHome, homeOfProgram, pathsOf } from "../emitter-sdk/paths.ts";
import type { AgentHook } from "../hosts/agent-hook.ts";
import { AGENTS, DEFAULT_AGENT } from "../hosts/agents.ts";

export const USAGE =
  "Usage: receipts-hook [--home DIR] [--host AGENT] [--event NAME] [--start | --restart] [--reconcile] [--enforce] < EVENT";

export interface Options {
  home: string;
  agent: AgentHook;
  /** The event's name, where the payload does not have it. */
  event: string;
  /** Start the daemon if none answers. */
  start: boolean;
  /** The same, unless a person stopped it. */
  restart: boolean;
  /** Afterwards, look for missed calls in the background. */
  reconcile: boolean;
  /** The event is a call, which must not run without a receipt. */
  enforce: boolean;
  /** False if an argument was not understood. */
  valid: boolean;
}

const SWITCHES = ["--start", "--restart", "--reconcile", "--enforce"];
const WITH_VALUES = ["--home", "--host", "--event"];

/** Some agents drop a hook's arguments, so a hook that setup installed also knows its home by where it lies. */
function ownHome(): string {
  const home = homeOfProgram(process.execPath);
  return home !== "" && existsSync(pathsOf(home).private) ? home : defaultHome();
}

export function parseOptions(words: string[]): Options {
  const given = new Map<string, string>();
  let valid = true;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    if (SWITCHES.includes(word)) given.set(word, "");
    else if (WITH_VALUES.includes(word) && (words[index + 1] ?? "") !== "") given.set(word, words[++index] ?? "");
    else valid = false;
  }
  const id = given.get("--host") ?? DEFAULT_AGENT.id;
  const agent = AGENTS.find((candidate) => candidate.id === id);
  return {
    home: given.get("--home") ?? ownHome(),
    agent: agent ?? DEFAULT_AGENT,
    event: given.get("--event") ?? "",
    start: given.has("--start"),
    restart: given.has("--restart"),
    reconcile: given.has("--reconcile"),
    enforce: given.has("--enforce"),
    valid: valid && agent !== undefined,
  };
}
