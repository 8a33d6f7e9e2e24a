import { Refusal } from "../../common/errors.ts";
import { isObject, type Json, type JsonObject } from "../../receipt/json.ts";
import { type FailureCause, STATUSES, type Status } from "../../receipt/types.ts";
import { hostNamed } from "../index.ts";
import type { Event, Host, InTranscript, Source } from "../model.ts";
import { oneOf, optionalName, optionalText, requiredName } from "../payload.ts";

const CAUSES = ["denied", "invalid", "cancelled"] as const satisfies FailureCause[];
const ROLES = ["end", "prompt", "turn-end"] as const;

/** A call, a prompt or a reply, as a process of the user's read it from a transcript. */
export type Found = Partial<InTranscript> & {
  /** `end` for a call. */
  role: (typeof ROLES)[number];
  /** The id of the agent whose transcript it is. */
  agent: string;
  sessionId: string;
  /** Milliseconds since 1970. */
  time: number;
  until: number;
  status: Status;
  cause?: FailureCause;
  background?: true;
  callId?: string;
  tool?: string;
  model?: string;
  agentId?: string;
  agentType?: string;
  cwd?: string;
  input?: Json;
  output?: Json;
  error?: string;
  /** Of a prompt or a reply. */
  text?: string;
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

function timeOf(found: JsonObject, key: string): number {
  const time = found[key];
  if (isTime(time)) return time;
  throw new Refusal("bad-event", `The event's ${key} is not a time in milliseconds since 1970.`);
}

const isSequence = (value: Json | undefined): value is number => Number.isSafeInteger(value);

function placeOf(found: JsonObject): InTranscript {
  const { call, recovers, isUnreported, after } = found;
  return {
    call: isSequence(call) ? call : undefined,
    recovers: Array.isArray(recovers) ? recovers.filter(isSequence) : [],
    isUnreported: isUnreported === true,
    until: timeOf(found, "until"),
    after: isSequence(after) ? after : 0,
  };
}

function callIn(found: JsonObject, host: Host, event: Event): Event {
  const tool = requiredName(found, "tool");
  const background = event.status === "pending" && found.background === true;
  const subagentId = optionalName(found, "subagentId");
  Object.assign(event.facts ?? {}, {
    background: background || undefined,
    cause: found.cause === undefined ? undefined : oneOf(found, "cause", CAUSES),
    ending: event.status === "pending" && !background ? "unobserved" : undefined,
  });
  return Object.assign(event, host.describe(tool, found.input, found.output), {
    callId: requiredName(found, "callId"),
    tool,
    input: found.input,
    output: found.output,
    error: optionalText(found, "error"),
    context: event.context ?? (subagentId === undefined ? undefined : { subagent_id: subagentId }),
  });
}

/** A prompt or a reply has the name of the event in which a hook would have reported it. */
function nameOf(role: Found["role"], { events }: Host): string {
  return role === "end" ? "call" : (Object.keys(events).find((name) => events[name]?.role === role) ?? role);
}

function adaptFound(found: JsonObject): Event {
  const host = hostNamed(requiredName(found, "agent"));
  if (!host) throw new Refusal("bad-event", "The event's agent is not one that this daemon knows.");
  const role = oneOf(found, "role", ROLES);
  const event: Event = {
    role,
    channel: "transcript",
    name: nameOf(role, host),
    status: oneOf(found, "status", STATUSES),
    sessionId: requiredName(found, "sessionId"),
    model: optionalName(found, "model"),
    time: new Date(timeOf(found, "time")).toISOString(),
    inTranscript: placeOf(found),
    facts: { agent: host.id, agent_id: optionalName(found, "agentId"), agent_type: optionalName(found, "agentType") },
    cwd: optionalText(found, "cwd"),
    context: found.incomplete === true ? { incomplete: true } : undefined,
  };
  if (role === "end") return callIn(found, host, event);
  return Object.assign(event, { [role === "prompt" ? "prompt" : "reply"]: optionalText(found, "text") });
}

/** How many calls one request may hold. They are signed in one piece, so few enough that no hook notices. */
export const FOUND_AT_ONCE = 128;

/** `{ found: Found[] }`. */
function adapt({ found }: JsonObject): Event[] {
  if (Array.isArray(found) && found.length <= FOUND_AT_ONCE && found.every(isObject)) return found.map(adaptFound);
  throw new Refusal("bad-event", `The event's found is not a list of at most ${FOUND_AT_ONCE} objects.`);
}

export const transcripts: Source = { id: "transcript", adapt };
