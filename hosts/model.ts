import type { Json, JsonObject } from "../receipt/json.ts";
import type { Channel, KeyRotation, Runtime, Status } from "../receipt/types.ts";

/** What an event is to its session, whichever host sent it. */
export type Role =
  /** A call that is about to run. Only these are judged. */
  | "start"
  /** How a call ended, or that it went on in the background. */
  | "end"
  /** An ending at second hand, which is recorded only if the call has none yet. */
  | "late-end"
  /** The ending of a call that went on in the background. Recorded only if that call is still open. */
  | "background-end"
  /** What the user typed. */
  | "prompt"
  /** Ends the session, and with it every call that is still open. */
  | "session-end"
  | "other";

/** What the reader of a transcript says of an event, so that the daemon can tell whether it is due. Never signed. */
export interface Sighting {
  /** When its result was written, in ISO 8601. */
  until: string;
  /** What to do if the chain has not heard of it: sign a gap and then add it, only add it, or neither. */
  ifUnknown: "gap" | "add" | "skip";
}

/** The part of an event that holds no content, and goes into the signed receipt. */
export interface EventHead {
  role: Role;
  channel: Channel;
  /** The host's name for the event, or one of ours. */
  name: string;
  status: Status;
  sessionId?: string;
  callId?: string;
  tool?: string;
  model?: string;
  /** When it happened, in ISO 8601, if that was not just now. */
  time?: string;
  /** Further facts for `issuer.runtime`. They are signed as they are. */
  facts?: Partial<Runtime>;
  keyRotation?: KeyRotation;
  sighting?: Sighting;
}

/** One thing that happened, before redaction. Every host's payload is adapted to this. */
export interface Event extends EventHead {
  input?: Json;
  output?: Json;
  error?: string;
  /** Digested, never kept. */
  prompt?: string;
  cwd?: string;
  permissionMode?: string;
  /** Redacted, cut and kept as `details.context`. */
  context?: JsonObject;
}
