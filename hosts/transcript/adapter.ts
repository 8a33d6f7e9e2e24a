import { Refusal } from "../../common/errors.ts";
import { isObject, type Json, type JsonObject } from "../../receipt/json.ts";
import { type FailureCause, STATUSES, type Status } from "../../receipt/types.ts";
import { subagentIn } from "../claude-code/adapter.ts";
import type { Event, Sighting } from "../model.ts";
import { oneOf, optionalName, optionalText, requiredName } from "../payload.ts";

const CAUSES = ["denied", "invalid", "cancelled"] as const satisfies FailureCause[];
const IF_UNKNOWN = ["gap", "add", "skip"] as const satisfies Sighting["ifUnknown"][];

/** A call, or a prompt, as a process of the user's read it from a transcript. Times are milliseconds since 1970. */
export type Found = {
  sessionId: string;
  time: number;
  /** When its result was written. */
  until: number;
  ifUnknown: Sighting["ifUnknown"];
  status: Status;
  cause?: FailureCause;
  background?: true;
  /** Absent for a prompt. */
  callId?: string;
  tool?: string;
  model?: string;
  agentId?: string;
  agentType?: string;
  cwd?: string;
  permissionMode?: string;
  input?: Json;
  output?: Json;
  error?: string;
  prompt?: string;
  /** Some of its content was past the limits of an event, and is left out. */
  incomplete?: true;
};

const YEAR_10000 = Date.UTC(10_000, 0);

/** Whether a receipt can carry this time. */
export function isTime(time: unknown): time is number {
  return typeof time === "number" && time >= 0 && time < YEAR_10000;
}

function timeOf(found: JsonObject, key: string): string {
  const time = found[key];
  if (isTime(time)) return new Date(time).toISOString();
  throw new Refusal("bad-event", `The event's ${key} is not a time in milliseconds since 1970.`);
}

function adaptFound(found: JsonObject): Event {
  const callId = optionalName(found, "callId");
  const status = oneOf(found, "status", STATUSES);
  const background = status === "pending" && found.background === true;
  return {
    role: callId === undefined ? "other" : "end",
    channel: "transcript",
    name: callId === undefined ? "UserPromptSubmit" : "call",
    status,
    sessionId: requiredName(found, "sessionId"),
    callId,
    tool: callId === undefined ? undefined : requiredName(found, "tool"),
    model: optionalName(found, "model"),
    time: timeOf(found, "time"),
    sighting: { until: timeOf(found, "until"), ifUnknown: oneOf(found, "ifUnknown", IF_UNKNOWN) },
    facts: {
      agent_id: optionalName(found, "agentId"),
      agent_type: optionalName(found, "agentType"),
      background: background || undefined,
      cause: found.cause === undefined ? undefined : oneOf(found, "cause", CAUSES),
      ending: status === "pending" && !background ? "unobserved" : undefined,
    },
    input: found.input,
    output: found.output,
    error: optionalText(found, "error"),
    prompt: optionalText(found, "prompt"),
    cwd: optionalText(found, "cwd"),
    permissionMode: optionalText(found, "permissionMode"),
    context: found.incomplete === true ? { incomplete: true } : subagentIn(found.output),
  };
}

/** How many calls one request may hold. They are signed in one piece, so few enough that no hook notices. */
export const FOUND_AT_ONCE = 128;

/** `{ found: Found[] }`. */
export function adaptTranscript({ found }: JsonObject): Event[] {
  if (Array.isArray(found) && found.length <= FOUND_AT_ONCE && found.every(isObject)) return found.map(adaptFound);
  throw new Refusal("bad-event", `The event's found is not a list of at most ${FOUND_AT_ONCE} objects.`);
}
