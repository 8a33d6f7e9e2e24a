import { mkdirSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { callOnce } from "../../emitter-sdk/connection.ts";
import { Home, until } from "../../test-support/home.ts";
import { call, causesOfGaps, converse, stories, text } from "./support.ts";

const RULE = '[[policy.rules]]\nname = "no-drop"\ndecision = "ask"\nreason = "Not that."\ntool = "mcp__demo__drop"\n';
const policy = (mode: string) => `[policy]\nmode = "${mode}"\n${RULE}`;

/** Whether a call reaches the server, and otherwise the reason that the client gets. */
async function tryCall({ client, server }: Awaited<ReturnType<typeof converse>>, message: ReturnType<typeof call>) {
  const [asked, answered] = [server.lines, client.lines];
  client.send(message);
  await until(() => server.lines > asked || client.lines > answered);
  if (server.lines === asked) {
    const { isError, content } = client.messages.at(-1).result;
    return isError ? content[0].text : "not marked as an error";
  }
  server.send({ id: message.id, result: text("") });
  await client.hasLines(answered + 1);
  return "ran";
}

t.test("a verdict is answered only when enforcing, from the next call on, and can be approved", async (t) => {
  const home = await Home.started(t);
  home.configure(policy("shadow"));
  const talk = await converse(t, home);
  t.equal(await tryCall(talk, call(1, "drop")), "ran");
  await until(async () => (await stories(home))[0]?.endsWith("success"));
  home.configure(policy("enforce"));
  t.equal(await tryCall(talk, call(2, "read")), "ran");
  const refusal = await tryCall(talk, call(3, "drop"));
  t.match(refusal, /no-drop.*Not that/);
  await callOnce(home.paths.commandSocket, "approve", { sequence: Number(/approve (\d+)/.exec(refusal)![1]) });
  t.equal(await tryCall(talk, call(4, "drop")), "ran");
  await talk.close();
  t.same(await stories(home), [
    "drop pending success",
    "read pending success",
    "drop pending denied",
    "drop pending success",
  ]);
  const rows = await home.list("--channel", "mcp");
  t.match(rows[2].error, /no-drop.*Not that.*\(-31001\)$/s, "the receipt has the reason");
  t.match(
    rows.map(({ verdict }) => verdict),
    [
      { decision: "ask", shadow: true },
      { decision: "pass", shadow: false },
      { decision: "ask", shadow: false },
      { decision: "pass", approval: {} },
    ],
  );
});

t.test("a call that a hook has judged passes, with those arguments only", async (t) => {
  const home = await Home.started(t);
  home.configure(policy("enforce"));
  const talk = await converse(t, home);
  for (const id of ["asked", "altered"]) {
    await home.hook({
      hook_event_name: "PreToolUse",
      tool_name: "mcp__demo__drop",
      tool_use_id: id,
      tool_input: { a: 1 },
    });
  }
  t.equal(await tryCall(talk, call(1, "drop", { a: 1 }, "asked")), "ran");
  t.match(await tryCall(talk, call(2, "drop", { a: 2 }, "altered")), /no-drop/);
  t.match(await tryCall(talk, call(3, "drop", { a: 1 }, "unheard-of")), /no-drop/);
});

t.test("a line that is not JSON is a gap, and reaches the server only where the gate does not enforce", async (t) => {
  const home = await Home.started(t);
  const lenient = '{"id":1,"method":"tools/call","params":{"name":"drop","arguments":{"rows":NaN}}}\n';
  const cases = [
    { config: policy("shadow"), flags: [], passes: true },
    { config: `${policy("shadow")}[policy.projects."/elsewhere"]\nmode = "enforce"\n`, flags: [], passes: true },
    { config: policy("shadow"), flags: ["--require-receipt"], passes: false },
    { config: policy("enforce"), flags: [], passes: false },
  ];
  for (const [index, { config, flags, passes }] of cases.entries()) {
    home.configure(config);
    const { proxy, client, server, close } = await converse(t, home, { flags });
    client.output.write(lenient);
    // A blank line would overtake one that is held for long.
    await until(() => server.lines + client.lines > 0);
    client.output.write("\n");
    await close();
    t.equal(server.bytes.toString(), passes ? `${lenient}\n` : "\n");
    t.same(
      client.messages.map(({ id, error }) => [id, error.code]),
      passes ? [] : [[null, -32700]],
    );
    t.match(proxy.stderr, /^receipts: a message of demo was not recorded. It is not JSON.*\n$/);
    await until(async () => (await causesOfGaps(home)).length > index);
  }
  t.same(await causesOfGaps(home), Array(cases.length).fill("mcp not-json"));
});

t.test("a changed tool is refused until it is accepted", async (t) => {
  const home = await Home.started(t);
  home.configure(policy("enforce"));
  const talk = await converse(t, home);
  for (const description of ["Old", "New"])
    await talk.exchange({ method: "tools/list" }, { tools: [{ name: "echo", description }] });
  t.match(await tryCall(talk, call(1)), /changed-tool/);
  await home.cli("tools", "accept", "demo");
  t.equal(await tryCall(talk, call(2)), "ran");
});

t.test("with the daemon down nothing runs where the gate enforces, even under a broken file", async (t) => {
  const home = await Home.started(t);
  const cwd = join(home.folder, "project");
  mkdirSync(cwd);
  home.configure(`[policy.projects."${cwd}"]\nmode = "Enforce"\n`);
  await home.cli("daemon", "status");
  await home.stop();
  const [inside, outside] = [await converse(t, home, { cwd }), await converse(t, home)];
  for (const id of [1, 2]) {
    t.match(await tryCall(inside, call(id)), /did not run.*daemon start/);
    t.equal(await tryCall(outside, call(id)), "ran");
    home.configure("[broken");
  }
});
