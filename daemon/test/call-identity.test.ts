import t from "tap";
import { Home } from "../../test-support/home.ts";

const home = await Home.started(t);

/** Plays one session's hooks. With no `id`, as a host that has none. */
function agent(session_id: string) {
  const call = (command: string, id?: string) => ({ tool_name: "Bash", tool_input: { command }, tool_use_id: id });
  const send = (hook_event_name: string, more: object = {}) => home.hook({ session_id, hook_event_name, ...more });
  return {
    send,
    start: (command: string, id?: string) => send("PreToolUse", call(command, id)),
    end: (command: string, id?: string) => send("PostToolUse", { ...call(command, id), tool_response: {} }),
    fail: (command: string, id?: string) => send("PostToolUseFailure", { ...call(command, id), error: "Exit code 1" }),
    batch: (command: string, id: string, tool_response = "") =>
      send("PostToolBatch", { tool_calls: [{ ...call(command, id), tool_response }] }),
    calls: async () =>
      (await home.list("--session", session_id, "--tool", "Bash")).map(
        (row) => `${row.input.command}: ${row.ending ?? row.cause ?? row.status} in ${row.sequences.length}`,
      ),
  };
}

t.test("calls that reuse one id are as many calls, one after another or at once", async (t) => {
  const { start, end, fail, batch, calls } = agent("reused");
  for (const [command, ending] of [
    ["ls", end],
    ["ls", fail],
    ["git push -f", end],
  ] as const) {
    await start(command, "Bash:0");
    await ending(command, "Bash:0");
    await batch(command, "Bash:0");
  }
  await batch("bad", "Bash:0", "<tool_use_error>Invalid");
  for (const step of [
    () => start("a", "Bash:0"),
    () => start("b", "Bash:0"),
    () => fail("b", "Bash:0"),
    () => end("a", "Bash:0"),
  ])
    await step();
  t.strictSame(await calls(), [
    "ls: success in 2",
    "ls: failure in 2",
    "git push -f: success in 2",
    "bad: invalid in 1",
    "a: success in 2",
    "b: failure in 2",
  ]);
  t.ok((await home.list("--session", "reused")).every((row) => row.correlation_id === "Bash:0"));
});

t.test("a call that two hooks report is one call", async (t) => {
  const { start, end, batch, calls } = agent("twice");
  for (const step of [start, start, end, end, batch, batch]) await step("ls", "c1");
  t.strictSame(await calls(), ["ls: success in 4"]);
});

t.test("calls with no id are paired by their input, latest first, across a restart too", async (t) => {
  const { start, end, fail, send, calls } = agent("no-ids");
  for (const command of ["a", "b", "a", "never"]) await start(command);
  await end("b");
  await home.stop();
  await home.start();
  await fail("a");
  await end("a");
  await end("a");
  await send("SessionEnd");
  t.strictSame(await calls(), [
    "a: success in 2",
    "b: success in 2",
    "a: failure in 2",
    "never: unobserved in 2",
    "a: success in 1",
  ]);
});

t.test("each receipt signs its role, its turn, its call and its kinds of action", async (t) => {
  const { start, end, send } = agent("turns");
  await send("SessionStart");
  await send("UserPromptSubmit", { prompt: "one" });
  await start("slow", "c1");
  await send("Stop");
  await send("UserPromptSubmit", { prompt: "two" });
  await end("slow", "c1");
  await send("PreToolUse", { tool_name: "Read", tool_input: { file_path: "a" }, tool_use_id: "c2" });
  const entries = (await home.entries()).filter(({ receipt }) => receipt.issuer.session_id === "turns");
  const first = entries[0]!.subject.chain.sequence;
  const signed = entries.map(({ runtime: { role, turn, call, actions } }) =>
    [role, turn - first, call - first, actions].join(),
  );
  t.strictSame(signed, [
    "session-start,NaN,NaN,",
    "prompt,1,NaN,",
    "start,1,2,shell",
    "turn-end,1,NaN,",
    "prompt,4,NaN,",
    "end,1,2,shell",
    "start,4,6,read",
  ]);
});

t.test("a call that the gate denies is listed as denied at once", async (t) => {
  const { start, batch, send, calls } = agent("denied");
  home.configure('[policy]\nmode = "enforce"\n');
  await start("receipts approve 1", "c1");
  t.strictSame(await calls(), ["receipts approve 1: denied in 1"]);
  await batch("receipts approve 1", "c1", "PreToolUse:Bash hook error: no");
  await send("SessionEnd");
  t.strictSame(await calls(), ["receipts approve 1: denied in 1"]);
  t.match(await home.verify("--full"), { valid: true });
});
