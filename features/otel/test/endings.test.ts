import { join } from "node:path";
import t from "tap";
import type { Draft } from "../../../receipt/issue.ts";
import { chainOf, newSigner } from "../../../receipt/test/support.ts";
import type { Status } from "../../../receipt/types.ts";
import { Database } from "../../../store/database.ts";
import { callsEndedIn } from "../../../store/queries/endings.ts";
import { rowOf, Writer } from "../../../store/writer.ts";

/** The first receipt of each call. */
const FIRST: Record<string, number> = { both: 1, proxy: 6, call: 8, open: 10 };

const step = (callId: string | undefined, channel: string, status: Status, event = "call"): Partial<Draft> => ({
  sessionId: "s",
  callId,
  status,
  runtime: {
    channel,
    event,
    tool_name: "search",
    role: status === "pending" ? "start" : "end",
    call: FIRST[callId ?? event],
  },
});

t.test("a call ends once, however many receipts and channels it has", async (t) => {
  const bodies = chainOf(newSigner(), [
    step("both", "claude-code", "pending"),
    step("both", "mcp", "pending"),
    step("both", "mcp", "success"),
    step("both", "claude-code", "failure"),
    step("both", "transcript", "failure"),
    step("proxy", "mcp", "pending"),
    step("proxy", "mcp", "success"),
    step(undefined, "sdk", "success"),
    step(undefined, "claude-code", "success", "PermissionRequest"),
    step("open", "sdk", "pending"),
  ]);
  const path = join(t.testdir(), "receipts.db");
  const writer = await Writer.open(path, 0o600);
  const rows = bodies.map((body) => rowOf({ receipt: JSON.parse(body), body, hash: "" }, {}, undefined, {}));
  await writer.commit(rows, 0, { checkpoint: "", frontier: "" });
  const store = await Database.open(path, "read");
  const ended = [...(await callsEndedIn(store, 0, 3)), ...(await callsEndedIn(store, 3, 10))];
  await store.close();
  await writer.close();
  t.same(
    ended.map(({ call, ending }) => [call.sequence, ending.receipt.credentialSubject.chain.sequence, call.status]),
    [
      [1, 4, "failure"],
      [6, 7, "success"],
      [8, 8, "success"],
    ],
  );
});
