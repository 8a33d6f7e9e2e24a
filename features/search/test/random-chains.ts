// Stores of made-up receipts, written as the daemon would, with no daemon.
import { join } from "node:path";
import fc from "fast-check";
import { canonical } from "../../../receipt/canonical.ts";
import { digestOf } from "../../../receipt/digest.ts";
import { issue } from "../../../receipt/issue.ts";
import { Database } from "../../../store/database.ts";
import { SEGMENT_RECEIPTS } from "../../../store/search-index.ts";
import { rowOf, Writer } from "../../../store/writer.ts";
import { updateIndex } from "../build.ts";

const signer = { publicKey: new Uint8Array(32), sign: () => new Uint8Array(64) };
let stores = 0;

/** Four to a segment, so that a search crosses from one into the next. The last is never indexed. */
export const sequenceAt = (at: number) => (at * SEGMENT_RECEIPTS) / 4 + 1;

/** A receipt is of a call unless it has a `role`. Its `details` are erased if they are `null`. */
function rowsOf(receipts: any[]) {
  const calls = new Map<string, number>();
  return receipts.map(({ details, content, runtime, time, effects = {}, ...draft }, at) => {
    const key = draft.callId === undefined ? `${at}` : `${draft.sessionId} ${draft.callId}`;
    calls.set(key, calls.get(key) ?? sequenceAt(at));
    const role = draft.status === "pending" && !runtime?.ending ? "start" : "end";
    const ofCall = runtime?.role ? {} : { tool_name: "Bash", role, call: calls.get(key), actions: ["shell"] };
    const texts = {
      details: details === null ? "  " : canonical({ salt: "saltsalt", ...details }),
      content: content && JSON.stringify({ salt: "saltsalt", ...content }),
    };
    const hashes = { details_hash: digestOf(texts.details), content_hash: content && digestOf(texts.content) };
    const whole = {
      receiptId: "r",
      actionId: "a",
      risk: "high",
      actionType: "unknown",
      principal: "p",
      status: "success",
      ...draft,
    };
    const place = { chainId: "c", issuerId: "i", sequence: sequenceAt(at), previousHash: null };
    const issued = issue(
      { ...whole, runtime: { channel: "sdk", event: "call", ...ofCall, ...hashes, ...runtime } },
      { ...place, time: new Date(time ?? 1000 + at).toISOString() },
      signer,
    );
    return rowOf(issued, texts, undefined, effects);
  });
}

export interface TestStore {
  path: string;
  writer: Writer;
  /** Commits further receipts, and leaves the index to the triggers. */
  add: (...receipts: any[]) => Promise<void>;
}

/** `database` is a connection that can write, and the store is indexed. */
export async function withStoreOf(
  folder: string,
  first: any[],
  use: (database: Database, store: TestStore) => Promise<void>,
) {
  const path = join(folder, `${++stores}.db`);
  const writer = await Writer.open(path, 0o600);
  const all: any[] = [];
  const add = (...receipts: any[]) => {
    all.push(...receipts);
    return writer.commit(rowsOf(all).slice(-receipts.length), 0, { checkpoint: "", frontier: "" });
  };
  await add(...first);
  const database = await Database.open(path, "write");
  await database.exec("PRAGMA synchronous = OFF");
  await updateIndex(database);
  await use(database, { path, writer, add }).finally(() => Promise.all([database.close(), writer.close()]));
}

export const maybe = <Value>(...values: Value[]) => fc.constantFrom(undefined, ...values);

const someSession = fc.constantFrom("s1", "s2", "s3");
/** Few times, so that many are the same, and in no order, as after an import. */
const someTime = fc.integer({ min: 1000, max: 1012 });
const somePlace = fc.nat(100);
const sighting = (fingerprint: string) => ({ fingerprint, kind: "token", place: "input.command" });

const someCall = fc
  .record({
    id: fc.uuid(),
    sessionId: someSession,
    agent: fc.constantFrom("claude-code", "codex"),
    tool: fc.constantFrom("Bash", "bash", "Edit"),
    command: fc.constantFrom("cat red/fish", "cd red && cat fish", "cat blue/fish", "echo red hen"),
    egress: maybe(["network"], ["push", "push-force"]),
    hosts: maybe(["a.example"], ["A.example", "b.example"]),
    secrets: maybe(undefined, ["one"], ["one", "two"]),
    isErased: maybe(undefined, undefined, true),
    receipts: fc.array(
      fc.record({
        witness: fc.constantFrom("hook", "mcp", "transcript"),
        status: fc.constantFrom("pending", "pending", "success", "failure"),
        isUnobserved: fc.boolean(),
        verdict: maybe(
          { decision: "pass", shadow: true },
          { decision: "ask", shadow: true, rule: "one" },
          { decision: "deny", shadow: false, rule: "two" },
        ),
        place: somePlace,
        time: someTime,
      }),
      { minLength: 1, maxLength: 4 },
    ),
  })
  .map(({ id, sessionId, agent, tool, command, egress, hosts, secrets, isErased, receipts }) =>
    receipts.map(({ witness, status, isUnobserved, verdict, ...when }) => ({
      ...when,
      sessionId,
      callId: id,
      status,
      runtime: {
        channel: witness === "hook" ? agent : witness,
        agent: witness === "transcript" ? agent : undefined,
        tool_name: tool,
        egress,
        secrets: secrets?.length,
        ...(status === "pending" && (isUnobserved ? { ending: "unobserved" } : { verdict })),
      },
      details: isErased
        ? null
        : { input: { command }, cwd: "/work", hosts: egress && hosts, marks: { secrets: secrets?.map(sighting) } },
    })),
  );

const someEvent = fc
  .record({ sessionId: someSession, cause: maybe("unreachable", "timeout"), place: fc.nat(30), time: someTime })
  .map(({ cause, ...rest }) => [
    cause === undefined
      ? { ...rest, runtime: { channel: "codex", event: "typed", role: "prompt" } }
      : {
          ...rest,
          status: "failure",
          runtime: {
            channel: "daemon",
            event: "gap",
            role: "other",
            missed: { channel: "codex", call_ids: [], cause },
          },
        },
  ]);

/** The receipts of all calls and events are mixed. */
export const someChain = fc
  .array(fc.oneof({ arbitrary: someCall, weight: 2 }, someEvent), { minLength: 4, maxLength: 20, size: "max" })
  .map((groups: any[][]) => {
    const receipts = groups.flat().sort((one, other) => one.place - other.place);
    // What is read from a transcript makes up for the first gap of its session.
    return receipts.map((receipt) => {
      const gap = receipts.findIndex((it) => it.runtime.missed && it.sessionId === receipt.sessionId);
      const recovers = receipt.runtime.channel === "transcript" && gap >= 0 ? [sequenceAt(gap)] : undefined;
      return { ...receipt, runtime: { ...receipt.runtime, recovers } };
    });
  });
