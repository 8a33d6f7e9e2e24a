import { mkdirSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { callOnce } from "../../emitter-sdk/connection.ts";
import { Home, until } from "../../test-support/home.ts";
import { call, converse, stories, text } from "./support.ts";

const RULE = '[[policy.rules]]\nname = "no-drop"\ndecision = "ask"\nreason = "Not that."\ntool = "mcp__demo__drop"\n';
const policy = (mode: string) => `[policy]\nmode = "${mode}"\n${RULE}`;

/** Whether a call reaches the server, and otherwise the error that the client gets. */
async function fateOf({ client, server }: Awaited<ReturnType<typeof converse>>, message: ReturnType<typeof call>) {
  const [asked, answered] = [server.lines, client.lines];
  client.send(message);
  await until(() => server.lines > asked || client.lines > answered);
  if (server.lines === asked) return client.messages.at(-1).error.message;
  server.send({ id: message.id, result: text("") });
  await client.hasLines(answered + 1);
  return "ran";
}

t.test("a verdict is answered only when enforcing, from the next call on, and can be approved", async (t) => {
  const home = await Home.started(t);
  home.configure(policy("shadow"));
  const talk = await converse(t, home);
  t.equal(await fateOf(talk, call(1, "drop")), "ran");
  await until(async () => (await stories(home))[0]?.endsWith("success"));
  home.configure(policy("enforce"));
  t.equal(await fateOf(talk, call(2, "read")), "ran");
  const refusal = await fateOf(talk, call(3, "drop"));
  t.match(refusal, /no-drop.*Not that/);
  await callOnce(home.paths.commandSocket, "approve", { sequence: Number(/approve (\d+)/.exec(refusal)![1]) });
  t.equal(await fateOf(talk, call(4, "drop")), "ran");
  await talk.close();
  t.same(await stories(home), [
    "drop pending success",
    "read pending success",
    "drop pending denied",
    "drop pending success",
  ]);
  t.match(
    (await home.list("--channel", "mcp")).map(({ verdict }) => verdict),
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
  t.equal(await fateOf(talk, call(1, "drop", { a: 1 }, "asked")), "ran");
  t.match(await fateOf(talk, call(2, "drop", { a: 2 }, "altered")), /no-drop/);
  t.match(await fateOf(talk, call(3, "drop", { a: 1 }, "unheard-of")), /no-drop/);
});

t.test("a changed tool is refused until it is accepted", async (t) => {
  const home = await Home.started(t);
  home.configure(policy("enforce"));
  const talk = await converse(t, home);
  for (const description of ["Old", "New"])
    await talk.exchange({ method: "tools/list" }, { tools: [{ name: "echo", description }] });
  t.match(await fateOf(talk, call(1)), /changed-tool/);
  await home.cli("tools", "accept", "demo");
  t.equal(await fateOf(talk, call(2)), "ran");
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
    t.match(await fateOf(inside, call(id)), /did not run.*daemon start/);
    t.equal(await fateOf(outside, call(id)), "ran");
    home.configure("[broken");
  }
});
