// The MCP calls that agents' hooks have reported lately, among which the proxy's calls are looked for.
import type { McpStart, McpState } from "../../store/queries/mcp.ts";
import { isSameTool } from "./tool-names.ts";

export const REMEMBERED_CALLS = 8192;
/** The proxy reports in the background, so its start can come after the hook's ending. */
const PROXY_LAG_MS = 60_000;

export interface HookedCall extends McpStart {
  state: McpState;
  /** When it came into that state. */
  since: number;
  hasProxy?: boolean;
}

/** What the proxy knows of a call. */
type Seen = Pick<McpStart, "callId" | "input" | "session" | "tool">;

const hasJustRun = ({ state, since }: HookedCall): boolean => state === "ran" && Date.now() - since < PROXY_LAG_MS;

/** An open call may yet be denied without a word, and is then tried again. So of those the latest is taken. */
function likeliest(calls: HookedCall[]): HookedCall | undefined {
  return calls.find(hasJustRun) ?? calls.findLast(({ state }) => state === "open");
}

export class HookedCalls {
  #bySequence = new Map<number, HookedCall>();
  /** By id, and by the fingerprint of the arguments. */
  #byName = new Map<string, HookedCall[]>();

  at(call: number | undefined): HookedCall | undefined {
    return call === undefined ? undefined : this.#bySequence.get(call);
  }

  add(call: HookedCall): void {
    if (this.#bySequence.size >= REMEMBERED_CALLS) {
      const kept = [...this.#bySequence.values()].slice(REMEMBERED_CALLS / 2);
      [this.#bySequence, this.#byName] = [new Map(), new Map()];
      for (const one of kept) this.add(one);
    }
    this.#bySequence.set(call.call, call);
    for (const name of [call.callId && `id ${call.callId}`, call.input && `input ${call.input}`]) {
      if (name && !this.#byName.get(name)?.push(call)) this.#byName.set(name, [call]);
    }
  }

  dropOpenOf(session: string): void {
    for (const call of this.#bySequence.values()) {
      if (call.session === session && call.state === "open") call.state = "dropped";
    }
  }

  /** Some models reuse an id, in one session and across them, so the rest has to tell which call it is. */
  withId({ callId, input, session }: Seen): HookedCall | undefined {
    const named = this.#byName.get(`id ${callId}`) ?? [];
    const inSession = named.filter((call) => call.session === session);
    const all = inSession.length > 0 ? inSession : named;
    const unseen = all.filter(({ hasProxy }) => !hasProxy);
    return likeliest(unseen.filter((call) => call.input === input)) ?? likeliest(unseen) ?? all.at(-1);
  }

  withInput({ input, tool }: Seen): HookedCall | undefined {
    const named = this.#byName.get(`input ${input}`) ?? [];
    const mayBeIt = (call: HookedCall): boolean => !call.hasProxy && (call.state === "open" || hasJustRun(call));
    return likeliest(named.filter((call) => mayBeIt(call) && isSameTool(call.tool, tool)));
  }
}
