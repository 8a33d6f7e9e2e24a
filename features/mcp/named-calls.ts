import type { Recorded } from "../../daemon/pipeline.ts";
import type { Prepared } from "../../daemon/prepare/job.ts";
import type { Database } from "../../store/database.ts";
import { latestMcpStarts } from "../../store/queries/mcp.ts";
import { HookedCalls, REMEMBERED_CALLS } from "./hooked-calls.ts";

const LOOK_BACK_RECEIPTS = 50_000;

/** Where the start of a proxy's call went. Its later events follow it. */
type Place = Pick<Prepared, "call" | "sessionId">;

/** Joins what the proxy sees of a call to what the agent's hook has reported: by its id, or else by its tool and input. */
export class NamedCalls {
  readonly #hooked = new HookedCalls();
  /** By the proxy's own session and id, oldest first. A start that was read back from the store has only the id. */
  readonly #places = new Map<string, Place>();

  static async read(database: Database): Promise<NamedCalls> {
    const calls = new NamedCalls();
    for (const { channel, time, state, ...start } of await latestMcpStarts(
      database,
      LOOK_BACK_RECEIPTS,
      REMEMBERED_CALLS,
    )) {
      const hooked = calls.#hooked.at(start.call);
      if (channel === "mcp") calls.#remember(` ${start.callId}`, { sessionId: start.session });
      if (!hooked && channel !== "mcp") calls.#hooked.add({ ...start, state, since: time });
      else if (hooked && channel === "mcp") hooked.hasProxy = true;
    }
    return calls;
  }

  /** Notes a hook's event. The agent waits for its hook, so a call is noted before the proxy can see it. */
  note({ event }: Recorded): undefined {
    const { role, sessionId: session, callId = null, tool = "", inputKey = null, facts } = event;
    if (session === undefined) return;
    if (event.closesCalls || role === "session-end") this.#hooked.dropOpenOf(session);
    if (facts.call === undefined || !facts.actions?.includes("mcp") || (role !== "start" && role !== "end")) return;
    const hasRun = facts.cause !== "denied" && facts.cause !== "invalid";
    const now = { state: !hasRun ? "dropped" : role === "start" ? "open" : "ran", since: Date.now() } as const;
    const known = this.#hooked.at(facts.call);
    const isJudged = role === "start" && hasRun;
    if (known) Object.assign(known, now);
    else this.#hooked.add({ call: facts.call, session, callId, tool, input: inputKey, isJudged, ...now });
  }

  /** Moves a proxy's event into the session, and the call, of the hook that has reported it. */
  route(event: Prepared): void {
    const { channel, role, callId, sessionId: session, tool = "", inputKey: input = null, facts } = event;
    if (channel !== "mcp" || callId === undefined || session === undefined) return;
    const id = facts.mcp?.during ?? callId;
    const place = this.#places.get(`${session} ${id}`) ?? this.#places.get(` ${id}`);
    const seen = { callId: id, input, session, tool };
    if (role !== "start" || id !== callId) {
      event.sessionId = place?.sessionId ?? this.#hooked.withId(seen)?.session ?? session;
      return;
    }
    const named = this.#hooked.withId(seen);
    // A start that the proxy repeats under an id of its own is a further round of the same call.
    const hooked = named ?? (place ? undefined : this.#hooked.withInput(seen));
    const found = hooked ? { sessionId: hooked.session, call: hooked.hasProxy ? undefined : hooked.call } : place;
    if (hooked) hooked.hasProxy = true;
    Object.assign(event, found);
    this.#remember(`${session} ${id}`, { sessionId: event.sessionId, call: named ? undefined : event.call });
  }

  /** Whether a hook has put this call, with these arguments, before the gate, and was not told to drop it. */
  wasJudged({ facts, inputKey }: Prepared): boolean {
    const hooked = this.#hooked.at(facts.call);
    return Boolean(hooked?.isJudged) && hooked?.input === inputKey;
  }

  #remember(name: string, place: Place): void {
    this.#places.delete(name);
    this.#places.set(name, place);
    if (this.#places.size <= REMEMBERED_CALLS) return;
    // Half go at once, since finding a map's first key gets slower with each that is deleted.
    for (const old of [...this.#places.keys()].slice(0, REMEMBERED_CALLS / 2)) this.#places.delete(old);
  }
}
