// What the hook and the MCP proxy must know of an agent. It is compiled into the hook, so each agent's hook.ts imports only this file.

/**
 * The strings at the top of a payload, and those at the agent's `nestedMembers`, by their keys joined with dots.
 * An array adds no key, and may give several strings. Long strings are cut.
 */
export type PayloadStrings = Map<string, string[]>;

/** What a gap note and `reconcile` need of an event. A name that is not known is empty. */
export interface EventNames {
  session: string;
  event: string;
  tool: string;
  calls: string[];
  transcript: string;
}

/** An event that got no receipt. */
export interface MissedEvent {
  event: string;
  /** For the user. The hook has written it to stderr. */
  line: string;
  /** The event is a call that must not run, since the policy is enforced. */
  blocks: boolean;
}

export interface HookExit {
  stdout: string;
  code: number;
}

export interface AgentHook {
  /** The agent's name in `setup`, its folder in hosts/, and its channel in a receipt. */
  id: string;
  /** As people call it. */
  title: string;
  nestedMembers: string[];
  namesIn: (payload: PayloadStrings) => EventNames;
  /** Whether it sent this payload to the default agent's hook, having found that in the other's settings. */
  isSenderOf: (payload: PayloadStrings) => boolean;
  /** Whether the agent reports a start in the middle of a session, as after it has shortened its context. */
  isMidSession?: (payload: PayloadStrings) => boolean;
  exitFor: (missed: MissedEvent) => HookExit;
  /**
   * For an event that lacks something which the transcript has: that line, or else "". The hook adds it to the payload
   * as `TRANSCRIPT_LINE`. `undefined` says that the client has yet to write it, and the hook then waits a moment.
   */
  lineToAdd?: (event: string, payload: PayloadStrings, lastLineWith: (text: string) => string) => string | undefined;
  /** The members of an MCP request's `_meta` that have its hooks' ids. `session` counts only beside `signature`. */
  mcpMeta?: { call: string; session: string; signature: string };
}

export const TRANSCRIPT_LINE = "receipts_transcript_line";

export const EXIT_FAILED = 1;
export const EXIT_BLOCKED = 2;

export function textAt(payload: PayloadStrings, member: string): string {
  return payload.get(member)?.[0] ?? "";
}

export function textsAt(payload: PayloadStrings, member: string): string[] {
  return payload.get(member) ?? [];
}

/** The members that most agents have in common. */
export function usualNames(payload: PayloadStrings): EventNames {
  return {
    session: textAt(payload, "session_id"),
    event: textAt(payload, "hook_event_name"),
    tool: textAt(payload, "tool_name"),
    calls: textsAt(payload, "tool_use_id"),
    transcript: textAt(payload, "transcript_path"),
  };
}

/** For an agent that reads only the exit code and stderr of a hook that fails. */
export function silentExit(missed: MissedEvent): HookExit {
  return { stdout: "", code: missed.blocks ? EXIT_BLOCKED : EXIT_FAILED };
}
