import { type AgentHook, type EventNames, type PayloadStrings, silentExit, textsAt } from "../agent-hook.ts";

/** Each name is in one place for a call of the plugin's functions, and in another for an event. */
const SESSION = ["rootSessionID", "input.sessionID", "event.properties.sessionID"];
const TOOL = ["input.tool", "event.properties.part.tool"];
const CALL = ["input.callID", "event.properties.part.callID"];
const EVENT = ["event.type"];

function namesIn(payload: PayloadStrings): EventNames {
  const all = (members: string[]): string[] => members.flatMap((member) => textsAt(payload, member));
  const first = (members: string[]): string => all(members)[0] ?? "";
  return { session: first(SESSION), event: first(EVENT), tool: first(TOOL), calls: all(CALL), transcript: "" };
}

/** It is our plugin that runs the hook, and decides what a failure means for the call. */
export const OPENCODE: AgentHook = {
  id: "opencode",
  title: "OpenCode",
  nestedMembers: [...SESSION, ...TOOL, ...CALL, ...EVENT],
  namesIn,
  isSenderOf: () => false,
  exitFor: silentExit,
};
