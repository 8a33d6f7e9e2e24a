// What every agent does, in no agent's words. A session has turns. A turn starts with a prompt, and has calls.
// A call has a start, an ending and actions. Only the folders beside this file know what an agent calls these things.

import type { Json, JsonObject } from "../receipt/json.ts";
import type { KeyRotation, Role, Runtime, Status } from "../receipt/types.ts";
import type { History } from "./transcript/history.ts";

/** One thing that a call does. A patch has one for each file. A path may be relative to the event's `cwd`. */
export type Action =
  /** `cwd` is where it runs, if that is not the event's. No `language` means a POSIX shell's. */
  | { kind: "shell"; command?: string; cwd?: string; language?: "powershell" }
  /** With `only`, it shows the lines that match `pattern`, or the names of files, and no whole file. `glob` picks the files. */
  | { kind: "read"; path: string; pattern?: string; glob?: string; only?: "matches" | "names" }
  /** `text` is the new content, or what an edit adds. It is judged, and never kept. */
  | { kind: "write"; path: string; effect: "create" | "replace" | "edit" | "delete"; text?: string }
  /** `body` is what else it sends, and is never kept. `path` is a file that it sends. `url` is empty if not known. */
  | { kind: "fetch"; url: string; body?: string; path?: string }
  /** Of the web. */
  | { kind: "search"; query: string }
  /** What the call does is the server's business. Its input is the tool's arguments. */
  | { kind: "mcp"; server?: string; tool?: string }
  | { kind: "subagent"; description?: string }
  | { kind: "other" };

/** The part of an event that holds no content. */
export interface EventHead {
  role: Role;
  /** The id of the source that sent it, or `daemon`. */
  channel: string;
  /** The host's name for the event, or one of ours. */
  name: string;
  status: Status;
  sessionId?: string;
  /** The host's id for the call. It is a hint: some hosts have none, and some models reuse one. */
  callId?: string;
  tool?: string;
  model?: string;
  /** When it happened, in ISO 8601, if that was not just now. */
  time?: string;
  /** Further facts for `issuer.runtime`. They are signed as they are. */
  facts?: Partial<Runtime>;
  keyRotation?: KeyRotation;
  /**
   * For an ending at second hand. `not-ended`: it counts only if its call has no ending yet.
   * `open`: it counts only if its call is known, and still running.
   */
  onlyIf?: "not-ended" | "open";
  /** No call that is still open will get an ending after this event. True of every session's end. */
  closesCalls?: boolean;
  /** At a turn's end: a subagent is still at work, and its end will bring another. */
  awaitsSubagent?: boolean;
  /** Its sender waits for the verdict on this start, and stops the call if told to. */
  awaitsVerdict?: boolean;
  inTranscript?: InTranscript;
}

/** How the reader of a transcript has placed an event among the receipts. The daemon checks it before it signs. */
export interface InTranscript {
  /** The call that it adds to, if the chain has that already. */
  call?: number;
  /** The gaps that it makes up for. */
  recovers: number[];
  /** A hook should have reported it, and no receipt or gap names it. */
  isUnreported: boolean;
  /** When its result was written, in milliseconds since 1970. */
  until: number;
  /** The reader had seen the chain up to this sequence. */
  after: number;
}

/** One thing that happened, before redaction. */
export interface Event extends EventHead {
  actions?: Action[];
  /** The call's arguments, as the host spells them. */
  input?: Json;
  /** The arguments that say what happened, where the others hold content and are only digested. Default: all. */
  keptArguments?: ReadonlySet<string>;
  output?: Json;
  error?: string;
  /** What the user typed, and at a turn's end what the agent answered. Both are kept only as content. */
  prompt?: string;
  reply?: string;
  /** Further members of its content, such as a diff. They are redacted and cut. */
  content?: JsonObject;
  cwd?: string;
  permissionMode?: string;
  /** Redacted, cut and kept as `details.context`. */
  context?: JsonObject;
}

/** How a call ended, as far as there is evidence. */
export interface CallEnding {
  status: Status;
  facts: Pick<Runtime, "background" | "cause" | "ending">;
}

export const UNOBSERVED: CallEnding = { status: "pending", facts: { ending: "unobserved" } };

/** What the daemon has to say about an event. With nothing to say, the user's own rules decide. */
export interface Answer {
  /** The call must not run, or not before a person has agreed. */
  verdict?: { decision: "ask" | "deny"; reason: string };
  /** For the model. */
  context?: string;
  /** For the user. */
  notice?: string;
}

/** Whatever sends events: an agent's hook, the MCP proxy, the library, or the reader of transcripts. */
export interface Source {
  /** The kind of the frames that carry its payloads. */
  id: string;
  /** Pure, since it may run in a worker. `name` is the event's, where the frame has to give it. */
  adapt: (payload: JsonObject, name?: string) => Event[];
}

/** What is known of a kind of event from its name alone, which is all that a gap note has. */
export type EventKind = Pick<EventHead, "role" | "onlyIf">;

/** A coding agent. Its id is the channel of its receipts. */
export interface Host extends Source {
  /** As people write it. */
  name: string;
  events: Readonly<Record<string, EventKind>>;
  /** What a call of a tool does, and which of its arguments to keep. Transcripts are read with it too. */
  describe: (tool: string, input: Json | undefined, output?: Json) => Pick<Event, "actions" | "keptArguments">;
  /** What its hook prints. `undefined` for nothing. */
  reply: (answer: Answer, event: EventHead) => Json | undefined;
  /** If not, `ask` is answered as a denial that names `receipts approve`. */
  canAsk: boolean;
  /** The variable in which its hooks get the folder where the session began, if an event's `cwd` can leave that. */
  projectVariable?: string;
  /** Loads the reader of its own record of past sessions, if it keeps one that has calls and their results. */
  history?: () => Promise<{ history: History }>;
  /** The files that set its hooks, or can switch them off. */
  protectedPaths: RegExp[];
}

export function kindOfEvent(events: Host["events"], name: string): EventKind {
  return (Object.hasOwn(events, name) ? events[name] : undefined) ?? { role: "other" };
}
