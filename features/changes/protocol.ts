// What the daemon and the workspace recorder say to each other. The recorder connects, and from then on the daemon asks.
import type { WriteScope } from "../../daemon/prepare/write-scope.ts";
import type { WorkspaceDetails, WorkspaceFacts, WrittenLines } from "../../receipt/types.ts";

/** The channel of the recorder's receipts, and their event. */
export const WORKSPACE = "workspace";

/** The recorder's one request. The daemon keeps the connection, or refuses since it has a recorder already. */
export const ATTACH = "recorder";
/** Is answered with `{ needed }`: whether to start one. */
export const IS_NEEDED = "recorder-needed";

/** Times are milliseconds since 1970. */
export interface SessionRequest {
  session: string;
  time: number;
  folder?: string;
  /** The session's start was seen, so its end will probably be too. */
  hasStart?: boolean;
  /** The process of its agent. */
  client?: number;
}

export interface CallRequest extends SessionRequest {
  call: number;
  scope: WriteScope;
  /** When its start was signed or, where no start was seen, the event before its ending. */
  startedAt: number;
  /** The call does not run until this request is answered, or its wait is up. */
  isHeld?: boolean;
  /** `unseen`: it ended at some earlier time. `refused`: it never ran. */
  ending?: "seen" | "unseen" | "background" | "refused";
}

export interface Requests {
  /** Takes a first look at the session's folder, unless that has been done. */
  open: SessionRequest;
  /** Looks at all of the session's repositories. */
  prompt: SessionRequest;
  /** Is answered once the call can run without its changes being taken for earlier ones. */
  before: CallRequest;
  after: CallRequest;
  close: SessionRequest;
}

/** One receipt for each of `sessions`. */
export interface Finding {
  sessions: string[];
  time: number;
  facts: Omit<WorkspaceFacts, "commits" | "files">;
  details: WorkspaceDetails;
  /** Not yet redacted. */
  diff?: string;
  lines?: WrittenLines[];
}

export const MISS_CAUSES = ["late", "no-git", "too-many-files", "failed"] as const;
export type MissCause = (typeof MISS_CAUSES)[number];

export interface Reply {
  /** All that has been found since the last reply, whichever request led to it, in order. */
  findings: Finding[];
  /** Why what this request was to see may not have been seen. */
  missed?: { cause: MissCause; fault: string };
}

/** The gate's `Questions`, answered with a `Repository` for each path. */
export const INSPECT = "inspect";

/** A standing request, answered with `{ sessions }` once some are over without having said so. */
export const ABANDONED = "abandoned";
