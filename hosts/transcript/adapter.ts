import { Refusal } from "../../common/errors.ts";
import { isObject, type Json, type JsonObject } from "../../receipt/json.ts";
import { type FailureCause, STATUSES, type Status } from "../../receipt/types.ts";
import { hostNamed } from "../index.ts";
import type { Event, Host, InTranscript, Source } from "../model.ts";
import { oneOf, optionalName, optionalText, requiredName } from "../payload.ts";

const CAUSES = ["denied", "invalid", "cancelled"] as const satisfies FailureCause[];
const IF_UNKNOWN = ["gap", "add", "skip"] as const satisfies InTranscript["ifUnknown"][];

/** A call, or a prompt, as a process of the user's read it from a transcript. Times are milliseconds since 1970. */
export type Found = {
  /** The id of the agent whose transcript it is. */
  agent: string;
  sessionId: string;
  time: number;
  /** When its result was written. */
  until: number;
  ifUnknown: InTranscript["ifUnknown"];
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
  /** The subagent that the call started. */
  subagentId?: string;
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

function promptEventOf({ events }: Host): string {
  return Object.keys(events).find((name) => events[name]?.role === "prompt") ?? "prompt";
}

function adaptFound(found: JsonObject): Event {
  const callId = optionalName(found, "callId");
  const status = oneOf(found, "status", STATUSES);
  const background = status === "pending" && found.background === true;
  const host = hostNamed(requiredName(found, "agent"));
  if (!host) throw new Refusal("bad-event", "The event's agent is not one that this daemon knows.");
  const tool = callId === undefined ? undefined : requiredName(found, "tool");
  const subagentId = optionalName(found, "subagentId");
  return {
    role: callId === undefined ? "prompt" : "end",
    channel: "transcript",
    name: callId === undefined ? promptEventOf(host) : "call",
    status,
    sessionId: requiredName(found, "sessionId"),
    callId,
    tool,
    ...(tool === undefined ? {} : host.describe(tool, found.input, found.output)),
    model: optionalName(found, "model"),
    time: timeOf(found, "time"),
    inTranscript: { until: timeOf(found, "until"), ifUnknown: oneOf(found, "ifUnknown", IF_UNKNOWN) },
    facts: {
      agent: host.id,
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
    context:
      found.incomplete === true
        ? { incomplete: true }
        : subagentId === undefined
          ? undefined
          : { subagent_id: subagentId },
  };
}

/** How many calls one request may hold. They are signed in one piece, so few enough that no hook notices. */
export const FOUND_AT_ONCE = 128;

/** `{ found: Found[] }`. */
function adapt({ found }: JsonObject): Event[] {
  if (Array.isArray(found) && found.length <= FOUND_AT_ONCE && found.every(isObject)) return found.map(adaptFound);
  throw new Refusal("bad-event", `The event's found is not a list of at most ${FOUND_AT_ONCE} objects.`);
}

export const transcripts: Source = { id: "transcript", adapt };
