import t from "tap";
import { CLI, Home, run, until } from "../../test-support/home.ts";
import { call, converse, stories, text } from "./support.ts";

const hookOf = (home: Home) => (name: string, id: string, input: object) =>
  home.hook({
    hook_event_name: name,
    tool_name: "mcp__demo__echo",
    tool_use_id: id,
    tool_input: input,
    tool_response: [],
  });

t.test("a call that a hook has named is one call in the agent's session, marked as seen by both", async (t) => {
  const home = await Home.started(t);
  const hook = hookOf(home);
  const { ask, answer, close } = await converse(t, home);
  await hook("PreToolUse", "same", { a: 1, b: 2 });
  await hook("PreToolUse", "other", { a: 1 });
  await ask(call(1, "echo", { b: 2, a: 1 }, "same"), call(2, "echo", { a: 2 }, "other"));
  await answer({ id: 1, method: "sampling/createMessage" });
  await ask({ id: 1, result: {} });
  await until(async () => (await stories(home)).at(2)?.endsWith("success"));
  await hook("PostToolUse", "same", { a: 1, b: 2 });
  await home.stop();
  await home.start();
  await answer({ id: 1, result: text("") }, { id: 2, result: text("") });
  await close();

  const both = { session_id: "s1", channels: ["claude-code", "mcp"], status: "success", mcp: { name: "demo" } };
  const calls = await home.list("--channel", "mcp");
  t.match(calls, [
    { ...both, correlation_id: "same", sequences: { length: 4 } },
    { ...both, correlation_id: "other", disagreement: true },
    { session_id: "s1", event: "sampling/createMessage", mcp: { during: "other" } },
  ]);
  t.notOk(calls[0].disagreement);
  t.match((await home.cli("list")).stdout, /\[2 witnesses\][^]*\[witnesses disagree on the arguments\]/);
  t.match(await home.verify("--full"), { valid: true });
});

t.test("an ending stays with its start, where the hook named the call only later", async (t) => {
  const home = await Home.started(t);
  const { ask, answer, close } = await converse(t, home);
  await ask(call(1, "echo", {}, "late"));
  await until(async () => (await stories(home)).length === 1);
  await hookOf(home)("PreToolUse", "late", {});
  await answer({ id: 1, result: text("") });
  await close();
  t.match(await home.list("--channel", "mcp"), { length: 1, 0: { status: "success", session_id: /^mcp-/ } });
});

t.test("Codex's request names the call and the session, and another client's sessionId is not taken", async (t) => {
  const home = await Home.started(t);
  const { ask, answer, close } = await converse(t, home);
  const request = (id: number, _meta: object) => ({ id, method: "tools/call", params: { name: "echo", _meta } });
  await ask(request(1, { callId: "call_1", sessionId: "thread", "x-codex-turn-metadata": {} }));
  await answer({ id: 1, method: "elicitation/create" }, { id: 1, result: text("") });
  await ask(request(2, { callId: "call_2", sessionId: "its-own" }), request(3, { callId: 3 }));
  await close();
  t.match(await home.list("--channel", "mcp"), [
    { correlation_id: "call_1", session_id: "thread", status: "success" },
    { event: "elicitation/create", session_id: "thread" },
    { correlation_id: "call_2", session_id: /^mcp-/ },
    { correlation_id: /^[\da-f-]{36}$/ },
  ]);
});

t.test("with no hook the session is the client's process, even through a shell", async (t) => {
  const home = await Home.started(t);
  const options = { env: home.env, input: `${JSON.stringify(call(1))}\n` };
  const proxy = [process.execPath, CLI, "mcp", "--", "wc"];
  const anotherClient = `child_process.spawnSync(process.execPath, ${JSON.stringify(proxy.slice(1))}, { stdio: "inherit" })`;
  await run(proxy, options);
  await run(["sh", "-c", `${proxy.join(" ")}; true`], options);
  await run([process.execPath, "-e", anotherClient], options);
  const [first, second, third] = (await home.list("--channel", "mcp")).map(({ session_id }) => session_id);
  t.match(first, new RegExp(`^mcp-${process.pid}-[0-9a-f]{12}$`));
  t.equal(second, first);
  t.match(third, new RegExp(`^mcp-(?!${process.pid}-)`));
});
