import { ownEvent } from "../../daemon/chain/own-event.ts";
import type { Settings } from "../../daemon/prepare/settings.ts";
import type { GapNote } from "../../emitter-sdk/gap-journal.ts";
import type { Event } from "../../hosts/model.ts";

/** One receipt for one missed event, in that event's session. It belongs to no call, since it is no outcome. */
export function gapEvent(note: Omit<GapNote, "id">, settings: Settings): Event {
  const name = (text: string): string | undefined => (text.trim() ? settings.name(text) : undefined);
  const missed = {
    call_ids: note.calls.flatMap((call) => name(call) ?? []),
    cause: name(note.cause) ?? "unknown",
    channel: name(note.channel) ?? "unknown",
    event: name(note.event),
    tool_name: name(note.tool),
  };
  return ownEvent("gap", { status: "failure", sessionId: name(note.session), time: note.time, facts: { missed } });
}
