import type { Prepared } from "../../daemon/prepare/job.ts";
import { hostNamed } from "../../hosts/index.ts";
import type { Database } from "../../store/database.ts";
import { latestMcpStarts, type StartedCall } from "../../store/queries/mcp.ts";

const REMEMBERED_CALLS = 8192;
const LOOK_BACK_RECEIPTS = 50_000;

function remember(calls: Map<string, StartedCall>, start: StartedCall): void {
  calls.delete(start.call);
  calls.set(start.call, start);
  if (calls.size <= REMEMBERED_CALLS) return;
  // Half go at once, since finding a map's first key gets slower with each that is deleted.
  for (const call of [...calls.keys()].slice(0, REMEMBERED_CALLS / 2)) calls.delete(call);
}

/** The MCP calls that hooks have announced, by their ids, which the proxy knows too. */
export class NamedCalls {
  readonly #byHook = new Map<string, StartedCall>();
  /** Open calls that started before any hook named them. Their endings stay with their starts. */
  readonly #unnamed = new Map<string, StartedCall>();

  static async read(database: Database): Promise<NamedCalls> {
    const calls = new NamedCalls();
    for (const start of await latestMcpStarts(database, LOOK_BACK_RECEIPTS, REMEMBERED_CALLS))
      remember(calls.#byHook, start);
    return calls;
  }

  /** Notes a hook's call, or moves a proxy's event into the session of the hook that has named its call. */
  route(event: Prepared): void {
    const { channel, role, callId: call, sessionId: session, facts } = event;
    if (call === undefined || session === undefined) return;
    if (hostNamed(channel) && facts.actions?.includes("mcp") && (role === "start" || !this.#byHook.has(call))) {
      const input = role === "start" ? event.details?.marks?.input : undefined;
      remember(this.#byHook, { call, session, input: input ?? null });
    }
    if (channel !== "mcp" || (role === "end" && this.#unnamed.delete(call))) return;
    const named = this.#byHook.get(event.facts.mcp?.during ?? call);
    if (named && !this.#unnamed.has(call)) event.sessionId = named.session;
    else if (role === "start") remember(this.#unnamed, { call, session, input: null });
  }

  /** Whether a hook has put this call, with these arguments, before the gate. */
  wasJudged({ callId = "", details }: Prepared): boolean {
    return this.#byHook.get(callId)?.input === (details?.marks?.input ?? "");
  }
}
