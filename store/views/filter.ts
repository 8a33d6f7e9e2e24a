// What a view asks for. A figure is the number of calls that a filter selects, and its list is those calls.
import { type EgressClass, STATUSES } from "../../receipt/types.ts";

/** The host of an egress that names none, and the fingerprint of a secret whose details are gone. */
export const UNKNOWN = "(unknown)";

/** `unobserved` are those of the pending calls that are over. */
export const CALL_STATUSES = [...STATUSES, "unobserved"] as const;
export const GAP_STATES = ["any", "open", "recovered"] as const;

/** Selects the calls, and the events that are no calls, that meet all of it. Any receipt of a call can meet a part. */
export interface Filter {
  /** Milliseconds since 1970: it began at `since` or later, and before `until`. */
  since?: number;
  until?: number;
  /** Sequences, both excluded: it has a receipt between them. */
  after?: number;
  before?: number;
  session?: string | string[];
  /** Leaves out the events that are no calls. */
  calls?: true;
  agent?: string;
  /** In any letter case, as `event` and `host` are. */
  tool?: string;
  event?: string;
  channel?: string;
  /** Of the call as a whole. It selects an event that is no call only together with `event`. */
  status?: (typeof CALL_STATUSES)[number];
  egress?: EgressClass | "any";
  host?: string;
  /** A rule asked about it or denied it. */
  warned?: true;
  rule?: string;
  decision?: "ask" | "deny";
  /** That verdict was answered, and not only recorded. */
  enforced?: true;
  /** The start of a fingerprint, or `any`. */
  secret?: string;
  gap?: (typeof GAP_STATES)[number];
  /** Of a gap. */
  cause?: string;
}
