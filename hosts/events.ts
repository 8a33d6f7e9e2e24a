// The parts from which each adapter makes its events.
import { LIMITS } from "../emitter-sdk/limits.ts";
import { isObject, type Json, type JsonObject } from "../receipt/json.ts";
import { type Event, type Host, kindOfEvent } from "./model.ts";
import type { Outcome } from "./outcomes.ts";
import { optionalName, requiredName, textOrNothing } from "./payload.ts";

/** For one kind of event. `base` has what all of a payload's events share. */
export type Adapter = (payload: JsonObject, base: Event) => Event[];

export type Call = Pick<Event, "callId" | "input"> & { tool: string };

export function modelNamed(name: Json | undefined): string | undefined {
  return textOrNothing(name)?.slice(0, LIMITS.nameLength);
}

export function eventNamed(channel: string, events: Host["events"], name: string, more: Partial<Event>): Event {
  const { role, onlyIf } = kindOfEvent(events, name);
  return Object.assign<Event, Partial<Event>>({ role, onlyIf, channel, name, status: "success" }, more);
}

/** From the members that most agents have in common. */
export function usualEvent(
  channel: string,
  events: Host["events"],
  payload: JsonObject,
  session = "session_id",
): Event {
  return eventNamed(channel, events, requiredName(payload, "hook_event_name"), {
    sessionId: requiredName(payload, session),
    model: modelNamed(payload.model),
    facts: { agent_id: optionalName(payload, "agent_id"), agent_type: optionalName(payload, "agent_type") },
    cwd: textOrNothing(payload.cwd),
    permissionMode: textOrNothing(payload.permission_mode),
  });
}

export function usualCall(payload: JsonObject): Call {
  const tool = optionalName(payload, "tool_name") ?? "unknown";
  return { callId: optionalName(payload, "tool_use_id"), tool, input: payload.tool_input };
}

/** `Object.assign`, here and below, since Node 20 takes ten times as long over a spread that adds members. */
export function startOf(base: Event, call: Call, describe: Host["describe"]): Event {
  const start: Partial<Event> = { status: "pending", awaitsVerdict: true };
  return Object.assign({}, base, call, describe(call.tool, call.input), start);
}

export function endingOf(base: Event, call: Call, describe: Host["describe"], outcome: Outcome): Event {
  return ended(Object.assign({}, base, call, describe(call.tool, call.input, outcome.output)), outcome);
}

/** The ending of a call that is still running, from an event that has only its id. */
export function endingOfOpenCall(base: Event, callId: string, outcome: Outcome): Event {
  return ended({ ...base, callId, onlyIf: "open" }, outcome);
}

function ended(event: Event, { status, facts, output, error }: Outcome): Event {
  return Object.assign(event, { role: "end", status, facts: Object.assign({}, event.facts, facts), output, error });
}

/** An event of the session's life, of which these members are kept. */
export function lifecycle(...kept: string[]): Adapter {
  return (payload, base) => {
    const context = kept.length > 0 ? Object.fromEntries(kept.map((key) => [key, payload[key]])) : undefined;
    return [{ ...base, context }];
  };
}

/** Nothing is known of its members, so they are digested. */
export const digested: Adapter = (payload, base) => [{ ...base, role: "other", output: payload }];

/** A subagent's prompts and turns are no turns of the session that it works for, and it closes none of its calls. */
export function ofSubagent(event: Event): Event {
  const isOfCall = event.role === "start" || event.role === "end";
  return isOfCall ? event : { ...event, role: "other", closesCalls: undefined, reply: undefined };
}

export function byName(adapters: Record<string, Adapter>, otherwise: Adapter = digested): Adapter {
  const table = new Map(Object.entries(adapters));
  return (payload, base) => (table.get(base.name) ?? otherwise)(payload, base);
}

/** The object in a text, or an empty one. For what an agent writes as JSON inside its JSON. */
export function objectInText(text: Json | undefined): JsonObject {
  try {
    const value: unknown = typeof text === "string" ? JSON.parse(text) : text;
    return isObject(value) ? value : {};
  } catch {
    return {};
  }
}
