import type { Event } from "../../hosts/model.ts";

/** An event of the daemon's own channel, which no emitter can claim. */
export function ownEvent(name: string, rest: Partial<Event> = {}): Event {
  return { role: "other", channel: "daemon", name, status: "success", ...rest };
}
