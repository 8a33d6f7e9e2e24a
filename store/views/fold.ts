import type { Action } from "../../hosts/model.ts";
import { actionsOf, agentOf, kindsOf, type PlacedEntry, roleOf } from "../../hosts/recorded.ts";
import type { Json } from "../../receipt/json.ts";
import {
  type ActionKind,
  type Details,
  type Entry,
  type Role,
  type Runtime,
  type Status,
  sequenceOf,
} from "../../receipt/types.ts";

/** What views show: the receipts of one call folded together, or one event that is no call. */
export type Call = Omit<Runtime, "actions" | "channel" | "content_hash" | "details_hash" | "role" | "session_count"> &
  Pick<Details, "context" | "cwd" | "error" | "hosts"> & {
    /** Of its first receipt. */
    sequence: number;
    sequences: number[];
    time: string;
    ended_at?: string;
    session_id?: string;
    correlation_id?: string;
    status: Status;
    /** Who reported it. A call that both the hook and the MCP proxy saw has two witnesses. */
    channels: string[];
    /** Of an event that is no call, or of the receipt that says how the call stands. */
    role: Role;
    kinds?: ActionKind[];
    /** Absent where its details are erased or sealed. */
    actions?: Action[];
    /** Its witnesses saw different arguments. */
    disagreement?: true;
    /** Some of it was read from a transcript afterwards, and not observed. */
    reconstructed?: true;
    /** Of a look of the workspace recorder. */
    found?: Details["workspace"];
    /** Of a gap: the call that has made up for it. */
    recovered_by?: number;
    /** Why its details are not shown. A file of evidence has them only if its sender chose so. */
    details?: "erased" | "sealed" | "left out";
    input?: Json;
  };

const channelOf = (entry: Entry): string => entry.receipt.issuer.runtime.channel;
const statusOf = (entry: Entry): Status => entry.receipt.credentialSubject.outcome.status;

/** The receipt that says how the call stands. The agent's side has the last word over the proxy's. */
function standingOf(entries: Entry[], first: Entry): Entry {
  const endings = entries.filter((entry) => statusOf(entry) !== "pending");
  return (
    endings.findLast((entry) => channelOf(entry) !== "mcp") ??
    endings.at(-1) ??
    entries.findLast((entry) => entry.receipt.issuer.runtime.ending) ??
    entries.findLast((entry) => entry.receipt.issuer.runtime.background) ??
    first
  );
}

function witnessesDisagree(entries: Entry[]): boolean {
  const inputKeys = (isProxy: boolean): string[] =>
    entries.flatMap((entry) => ((channelOf(entry) === "mcp") === isProxy ? (entry.details?.marks?.input ?? []) : []));
  const [proxy, others] = [inputKeys(true), inputKeys(false)];
  return proxy.length > 0 && others.length > 0 && new Set([...proxy, ...others]).size > 1;
}

/** `first` and `later` are in the order of the chain. */
export function fold(first: PlacedEntry, later: PlacedEntry[] = []): Call {
  const entries = [first, ...later];
  const standing = standingOf(entries, first);
  const { receipt } = standing;
  // Where several receipts say the same thing, the earliest is shown: what was about to run, and how that was judged.
  const runtime: Runtime = Object.assign({}, ...entries.map((entry) => entry.receipt.issuer.runtime).reverse());
  const details: Partial<Details> = Object.assign({}, ...entries.map((entry) => entry.details).reverse());
  const { channel: _channel, content_hash: _content, details_hash: _hash, session_count: _count, ...facts } = runtime;
  const { event, ending, cause, background } = receipt.issuer.runtime;
  const channels = [...new Set(entries.map(channelOf))];
  const lacking = entries.find((entry) => entry.receipt.issuer.runtime.details_hash && !entry.details);
  const kinds = entries.map((entry) => kindsOf(entry.receipt)).find(({ length }) => length > 0);
  const verdicts = entries.flatMap((entry) => entry.receipt.issuer.runtime.verdict ?? []);
  const hasEnded = standing !== first && statusOf(standing) !== "pending";
  return {
    sequence: sequenceOf(first.receipt),
    sequences: entries.map((entry) => sequenceOf(entry.receipt)),
    time: first.receipt.credentialSubject.action.timestamp,
    ended_at: hasEnded ? receipt.credentialSubject.action.timestamp : undefined,
    session_id: first.receipt.issuer.session_id,
    correlation_id: first.receipt.credentialSubject.correlation_id,
    status: statusOf(standing),
    channels,
    ...facts,
    call: first.call ?? facts.call,
    turn: first.turn ?? facts.turn,
    agent: entries.map((entry) => agentOf(entry.receipt.issuer.runtime)).find((agent) => agent !== undefined),
    role: roleOf(receipt),
    kinds,
    actions: entries.map(actionsOf).find(({ length }) => length > 0),
    mcp: facts.mcp && Object.assign({}, ...entries.map((entry) => entry.receipt.issuer.runtime.mcp)),
    verdict: verdicts.find((verdict) => verdict.decision !== "pass") ?? verdicts[0],
    event,
    ending,
    cause,
    background,
    disagreement: witnessesDisagree(entries) || undefined,
    reconstructed: channels.includes("transcript") || undefined,
    details: details.sealed ? "sealed" : lacking && (lacking.isLeftOut ? "left out" : "erased"),
    input: details.input,
    error: standing.details?.error,
    cwd: details.cwd,
    hosts: details.hosts,
    context: details.context,
    found: details.workspace,
  };
}
