import t from "tap";
import { Home } from "../../test-support/home.ts";
import { call, cancel, converse, stories, text } from "./support.ts";

const TOKEN = `ghp_${"aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"}`;

t.test("each call has a start and one ending", async (t) => {
  const home = await Home.started(t);
  const { ask, answer, exchange, close } = await converse(t, home);
  await exchange({ method: "initialize" }, { serverInfo: { name: `notes ${TOKEN}`, version: "1.2" } });
  await ask(
    call(1, "works", { token: TOKEN }),
    call(2, "fails"),
    call(3, "unknown"),
    call(4, "hangs"),
    call(5, "abandoned"),
  );
  await ask(
    { id: 6, method: "resources/read", params: { uri: "file:///a" } },
    { id: 7, method: "prompts/get", params: { name: "p" } },
  );
  await ask(call(undefined, "no-id"), cancel(4), cancel(4), cancel(99));
  await answer(
    { id: 2, result: { ...text("no such note"), isError: true } },
    { id: 1, result: text("fine") },
    { id: 1, result: text("again") },
    { id: 3, error: { code: -32602, message: "Unknown tool" } },
    { id: 4, result: text("late") },
    { id: 6, result: { contents: [] } },
    { id: 7, result: { messages: [] } },
  );
  await close();
  t.same(await stories(home), [
    "works pending success",
    "fails pending failure",
    "unknown pending protocol-error",
    "hangs pending cancelled",
    "abandoned pending disconnected",
    "resources/read pending success",
    "prompts/get pending success",
    "no-id pending unobserved",
  ]);
  t.match(await home.list("--channel", "mcp"), [
    { event: "tools/call", mcp: { name: "demo", server_name: /^notes /, server_version: "1.2" } },
    { error: "no such note" },
    { error: "Unknown tool (-32602)" },
    { error: "enough" },
    {},
    { input: { uri: "file:///a" } },
  ]);
  t.notMatch(home.everything(), TOKEN.slice(4));
  t.match(await home.verify("--full"), { valid: true, gaps: 0 });
});

t.test("ids are matched by direction and by type", async (t) => {
  const home = await Home.started(t);
  const { client, server, ask, answer, close } = await converse(t, home);
  await ask(call(5, "number"), call("5", "string"), call(6, "first"), call(6, "second"));
  await answer({ id: 5, method: "ping" }, cancel(5), {
    id: 5,
    method: "sampling/createMessage",
    params: { maxTokens: 9 },
  });
  await ask({ id: 5, result: { role: "assistant" } });
  await answer({ id: "5", result: text("") }, { id: 6, result: text("") }, { id: 8, method: "elicitation/create" });
  await ask({ id: 8, result: { action: "decline" } });
  for (const last of "23")
    client.output.write(`{"id":900719925474099${last},"method":"tools/call","params":{"name":"large${last}"}}\n`);
  await server.hasLines(8);
  server.output.write('{"id":9007199254740993,"result":{}}\n');
  await close();
  t.same(await stories(home), [
    "number pending disconnected",
    "string pending success",
    "first pending success",
    "second pending disconnected",
    "sampling/createMessage pending success",
    "elicitation/create pending denied",
    "large2 pending disconnected",
    "large3 pending success",
  ]);
});

t.test("batches of revision 2025-03-26, and calls that are malformed", async (t) => {
  const home = await Home.started(t);
  const { ask, answer, close } = await converse(t, home);
  const deep = JSON.parse("[".repeat(600) + "]".repeat(600));
  await ask(
    [call(1, "a"), 7, call(2, "b")],
    { id: 3, method: "tools/call", params: 1 },
    call(4, "n".repeat(5000)),
    call(5, "deep"),
  );
  await answer(
    [
      { id: 2, result: {} },
      { id: 1, error: "broken" },
    ],
    { id: 3, result: null },
    { id: 5, result: deep },
  );
  await close();
  t.same(await stories(home), [
    "a pending protocol-error",
    "b pending success",
    " pending success",
    "[a name of 5000 characters] pending disconnected",
    "deep pending unobserved",
  ]);
});

t.test("a task's call ends when the task does", async (t) => {
  const home = await Home.started(t);
  const { answer, exchange, close } = await converse(t, home);
  const poll = (taskId: string, method = "tasks/get") => ({ method, params: { taskId } });
  for (const taskId of ["done", "stopped", "running"])
    await exchange(call(0, taskId), { task: { taskId, status: "working" } });
  await exchange(poll("done"), { taskId: "done", status: "completed" });
  await exchange(poll("done", "tasks/result"), { ...text("bad"), isError: true });
  await exchange(poll("stopped", "tasks/cancel"), { taskId: "stopped", status: "cancelled" });

  for (const taskId of ["polled", "told"])
    await exchange(call(0, taskId), { resultType: "task", taskId, status: "working" });
  const waiting = {
    taskId: "polled",
    status: "input_required",
    inputRequests: { who: { method: "elicitation/create" } },
  };
  for (const state of [waiting, waiting, { taskId: "polled", status: "completed", result: text("") }])
    await exchange(poll("polled"), state);
  await answer({
    method: "notifications/tasks",
    params: { taskId: "told", status: "failed", error: { code: 1, message: "no" } },
  });
  await close();
  t.same(await stories(home), [
    "done pending failure",
    "stopped pending cancelled",
    "running pending unobserved",
    "polled pending success",
    "told pending protocol-error",
    "elicitation/create unobserved",
  ]);
});

t.test("revision 2026-07-28: no greeting, and a call that is repeated with the input that it needed", async (t) => {
  const home = await Home.started(t);
  const { exchange, close } = await converse(t, home);
  const _meta = { "io.modelcontextprotocol/serverInfo": { name: "stateless", version: "3" } };
  const inputRequests = {
    a: { method: "sampling/createMessage", params: { maxTokens: 5 } },
    b: { method: "roots/list" },
  };
  await exchange(call(0, "asks"), { resultType: "input_required", requestState: "s", inputRequests, _meta });
  const again = {
    method: "tools/call",
    params: { name: "asks", requestState: "s", inputResponses: { a: "my answer" } },
  };
  await exchange(again, { resultType: "complete", ...text("") });
  await close();
  t.same(await stories(home), ["asks pending pending success", "sampling/createMessage unobserved"]);
  t.match(await home.list("--channel", "mcp"), [{ mcp: { server_name: "stateless" } }, { input: { maxTokens: 5 } }]);
});
