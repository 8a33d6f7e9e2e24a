// What the library's caller gives and gets.

interface InSession {
  sessionId: string;
  model?: string;
  cwd?: string;
  agentId?: string;
  agentType?: string;
}

export type ToolKind =
  "shell" | "read" | "write" | "delete" | "patch" | "fetch" | "search" | "mcp" | "subagent" | "other";

export interface ToolCall extends InSession {
  tool: string;
  /** What the tool does. `input` must then say to what: by a `command`, `path`, `patch`, `url` or `query`. */
  kind?: ToolKind;
  /** Joins the receipts of one call, such as a `pending` one and its ending. */
  callId?: string;
  input?: unknown;
  output?: unknown;
  error?: string | Error;
  /** Default: `failure` if there is an `error` or a `cause`, else `success`. */
  status?: "success" | "failure" | "pending";
  /** Why it failed, where the tool itself reported no error. */
  cause?: "denied" | "invalid" | "cancelled";
  /** With `pending`: you won't run the call if its verdict has a `reason`. Without this, every verdict is a shadow one. */
  enforce?: boolean;
}

/** What the user asked for. It begins a turn. */
export interface Prompt extends InSession {
  prompt: string;
}

/** What the agent answered. It ends the turn. */
export interface Reply extends InSession {
  reply: string;
}

export interface Verdict {
  decision: "pass" | "ask" | "deny";
  /** It only says what would have happened. */
  shadow: boolean;
  rule?: string;
  /** The receipt of the untrusted result that the call draws on. */
  taint?: { sequence: number };
  /** The receipt of the approval that let the call through. */
  approval?: { sequence: number };
  /** Present only if the call must not run. It is worded for the model and the user. */
  reason?: string;
}

export interface Acknowledgement {
  sequence: number;
  /** What the next receipt has as its `previous_receipt_hash`. */
  hash: string;
  /** Of a call that is `pending`. */
  verdict?: Verdict;
}
