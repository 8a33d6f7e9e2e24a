import t from "tap";
import { Connection, callOnce } from "../../../emitter-sdk/connection.ts";
import { Database } from "../../../store/database.ts";
import { Home } from "../../../test-support/home.ts";
import { LIMITS } from "../../policy/limits.ts";
import { Approvals } from "../approvals.ts";
import { agentIn, ENFORCE } from "./support.ts";

t.test("an approval runs out", async (t) => {
  const home = await Home.started(t);
  home.configure(ENFORCE);
  const { sequence, details } = await agentIn(home).bash("npm publish");
  await callOnce(home.paths.commandSocket, "approve", { sequence });
  const store = await Database.open(home.paths.store, "read");
  t.teardown(() => store.close());
  const [prompt, late] = [await Approvals.read(store), await Approvals.read(store)];
  const [subject, event] = [{ call: details.marks.taint.call, rule: "publish", session: "s1" }, { facts: {} } as any];

  t.ok(prompt.use(subject, event));
  const later = Date.now() + LIMITS.approvalMs;
  t.capture(Date, "now", () => later);
  t.equal(late.use(subject, event), undefined);
});

t.test("an approval lifts only its own rule, in its own session", async (t) => {
  const home = await Home.started(t);
  home.configure(ENFORCE);
  const agent = agentIn(home);
  await callOnce(home.paths.commandSocket, "approve", { sequence: (await agent.bash("npm publish")).sequence });
  t.match(await agentIn(home, { session_id: "s2" }).bash("npm publish"), { verdict: { decision: "ask" } });
  home.configure(
    `${ENFORCE}[[policy.rules]]\nname = "never"\ndecision = "deny"\nreason = "No."\ncommand = "npm publish"\n`,
  );
  t.match(await agent.bash("npm publish"), { verdict: { decision: "deny", rule: "never" } });
  home.configure(ENFORCE);
  t.match(await agent.bash("npm publish"), { verdict: { decision: "pass", approval: {} } });
});

t.test("one approval serves both witnesses of an MCP call, and no second call", async (t) => {
  const home = await Home.started(t);
  home.configure(
    `${ENFORCE}[[policy.rules]]\nname = "drop"\ndecision = "deny"\nreason = "No."\ntool = "mcp__db__drop"\n`,
  );
  const start = () => agentIn(home).start("mcp__db__drop", { table: "a" });
  await callOnce(home.paths.commandSocket, "approve", { sequence: (await start()).sequence });
  const { subject } = await start();
  const report = { session: "proxy", name: "db", phase: "start", method: "tools/call", tool: "mcp__db__drop" };
  const message = { params: { arguments: { table: "a" } } };
  const proxy = await Connection.open(home.paths.emitSocket);
  await proxy.request("mcp", JSON.stringify({ ...report, call: subject.correlation_id, message }));
  await proxy.close();
  await start();
  const decisions = (await home.entries()).flatMap(({ runtime }) => runtime.verdict?.decision ?? []);
  t.strictSame(decisions, ["deny", "pass", "pass", "deny"]);
});

t.test("an approval for the session lifts one rule there, across a restart, and replay knows", async (t) => {
  const home = await Home.started(t);
  home.configure(ENFORCE);
  const agent = agentIn(home);
  const stopped = await agent.bash("git reset --hard");
  const { sequence } = await callOnce<any>(home.paths.commandSocket, "approve", {
    sequence: stopped.sequence,
    scope: "session",
  });
  const lifted = { decision: "pass", rule: "unsaved-work", approval: { sequence } };
  t.match((await agent.bash("git clean -fd")).verdict, lifted);
  await home.stop();
  await home.start();
  for (const command of ["git reset --hard", "git restore ."]) t.match((await agent.bash(command)).verdict, lifted);
  t.match((await agent.bash("git clean -fd && npm publish")).verdict, { decision: "ask", rule: "publish" });
  t.match((await agent.bash("git reset --hard", { session_id: "s2" })).verdict, { decision: "ask" });
  t.has(JSON.parse((await home.cli("replay", "--json")).stdout), { judged: 6, interrupted: 3, changes: { length: 0 } });
});
