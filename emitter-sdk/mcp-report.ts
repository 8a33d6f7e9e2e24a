// What the MCP proxy tells the daemon. Both sides import this, and it imports nothing.

export const CALL_METHODS = ["tools/call", "resources/read", "prompts/get"] as const;
/** What a server may ask of its client that gets a receipt. */
export const ASKING_METHODS = ["sampling/createMessage", "elicitation/create"] as const;
export const RECORDED_METHODS = [...CALL_METHODS, ...ASKING_METHODS] as const;

/** The names of the receipts that say which definitions of tools are accepted. */
export const TOOLS_PINNED = "tools-pinned";
export const TOOL_CHANGED = "tool-changed";
export const TOOLS_ACCEPTED = "tools-accepted";

export const PHASES = [
  /** The message is the request. */
  "start",
  /** The message is the response. */
  "answered",
  /** The message, if any, has `params.reason`. */
  "cancelled",
  /** The proxy refused the call. The message is `{error: {code, message}}`, whatever form the client got. */
  "denied",
  "disconnected",
  /** The call is over for the proxy, which has not seen its outcome. */
  "unobserved",
  /** The message is a request that the server put inside a result. Its answer has no id to be matched by. */
  "asked",
] as const;

export type RecordedMethod = (typeof RECORDED_METHODS)[number];
export type Phase = (typeof PHASES)[number];

/** Which proxy a report is from. */
export interface ReportSource {
  /** The session that the request names, or else the client's process. A hook that has named a call overrides it. */
  session: string;
  /** What the user calls the server. */
  name: string;
  /** What the server calls itself. */
  serverName?: string;
  serverVersion?: string;
  cwd?: string;
}

/** The payload of an `mcp` frame. It also has `message`: a JSON-RPC message, byte for byte as it passed. */
export interface CallReport extends ReportSource {
  phase: Phase;
  method: RecordedMethod;
  /** The client's own id for the call, which a hook may know too, or else a random one. */
  call: string;
  tool?: string;
  /** The call during which a server asked. */
  during?: string;
}

/** The payload of an `mcp-tools` frame. It also has `pages`: responses to `tools/list`. */
export interface ListingReport extends ReportSource {
  /** A digest of the server's command line. */
  command: string;
  isComplete: boolean;
}

/** The reply to a start, if the gate stops the call. */
export type Stopped = { reason: string };

const LONGEST_NAME = 256;

/** A name that is too long is replaced, not cut: the redactor would not know half a secret. */
export function boundedName(name: string): string {
  return name.length <= LONGEST_NAME ? name : `[a name of ${name.length} characters]`;
}

/** An MCP tool's name in receipts and in the policy. */
export function qualifiedName(server: string, tool: string): string {
  return `mcp__${server}__${tool}`;
}
