import { readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { User, write } from "../../../setup/test/support.ts";
import { until } from "../../../test-support/home.ts";
import { needsRealClient, runRealClient } from "../../../test-support/real-client.ts";
import { tokenPath } from "../../http/token.ts";
import { added, NOTHING, standings } from "./support.ts";

const SESSION = "11111111-1111-4111-8111-111111111111";
const RULES = ["--allowedTools", "Bash,Read,Agent", "--disallowedTools", "Bash(touch:*)"];
const bash = (id, command, more = {}) => ({ id, name: "Bash", input: { command, ...more } });

const TURNS = [
  bash("good", "echo hello"),
  bash("failed", "ls missing-file"),
  bash("denied", "touch forbidden"),
  bash("background", "ls missing-file", { run_in_background: true }),
  { id: "agent", name: "Agent", input: { description: "look", prompt: "SUBTASK", subagent_type: "general-purpose" } },
  [{ id: "invalid", name: "Read", input: { wrong: true } }, bash("wait", "sleep 3")],
];
const SUBAGENTS = { SUBTASK: [bash("inner", "echo inner")] };
const OUTCOMES = {
  good: "success",
  failed: "failure",
  denied: "denied",
  background: "failure",
  agent: "success",
  inner: "success",
  invalid: "invalid",
  wait: "success",
};

async function setUp(t, ...flags: string[]) {
  const user = new User(t);
  const project = join(user.folder, "app");
  t.equal((await user.setup(...flags)).code, 0);
  const drive = (turns, args: string[] = [], more = {}) =>
    runRealClient({
      home: user.folder,
      project,
      script: { turns, subagents: SUBAGENTS },
      args: [...args, ...RULES],
      ...more,
    });
  return { user, project, drive };
}

t.test("calls made while the daemon was stopped are named, and recovered unasked", needsRealClient, async (t) => {
  const { user, drive } = await setUp(t);
  const daemon = (verb) => bash(verb, `${user.paths.launcher} daemon ${verb}`);
  await drive([daemon("stop"), ...TURNS, daemon("start")]);
  await until(async () => (await user.verify()).recovered > 0);

  const expected = { ...OUTCOMES, stop: "success", start: "success" };
  t.strictSame(await standings(user), expected);
  const gaps = (await user.list("--event", "gap")).filter(({ missed }) => missed.call_ids.length > 0);
  t.strictSame(new Set(gaps.flatMap(({ missed }) => missed.call_ids)), new Set(Object.keys(expected)));
  t.notOk(gaps.some(({ missed }) => missed.cause === "unreported"));
  t.match(await user.verify("--full"), { valid: true, recovered: gaps.length });
});

t.test("a run with hooks off is found when the next one starts", needsRealClient, async (t) => {
  const { user, project, drive } = await setUp(t);
  const settings = join(project, ".claude/settings.json");
  write(settings, { disableAllHooks: true });
  await drive(TURNS);
  t.strictSame(await standings(user), {});

  write(settings, {});
  await drive([]);
  await until(async () => (await user.verify()).recovered === 8);
  t.strictSame(await standings(user), OUTCOMES);
  t.match(await user.verify(), { valid: true, gaps: 8 });
});

t.test(
  "nothing is added to what is recorded live: during it, resumed, forked or compacted",
  needsRealClient,
  async (t) => {
    const { user, project, drive } = await setUp(t);
    let isRunning = true;
    const running = drive(TURNS, ["--session-id", SESSION]).finally(() => (isRunning = false));
    await until(async () => (await added(user, "import")) && !isRunning);
    await running;
    await drive([bash("resumed", "echo again")], ["--resume", SESSION]);
    await drive([bash("forked", "echo fork")], ["--resume", SESSION, "--fork-session"]);
    await runRealClient({ home: user.folder, project, script: { prompt: "/compact" }, args: ["--resume", SESSION] });

    t.match(await added(user, "import"), { ...NOTHING, transcripts: 3, unreadableLines: 0 });
    t.strictSame(await user.list("--channel", "transcript"), []);
    t.strictSame(await standings(user), { ...OUTCOMES, resumed: "success", forked: "success" });
  },
);

t.test("HTTP hooks record a run, and what they miss for want of the token is found", needsRealClient, async (t) => {
  const { user, drive } = await setUp(t, "--http");
  // The client has a network of its own, so its SessionStart has to start the daemon in there.
  await user.cli("daemon", "stop");
  await drive(TURNS, [], { env: { RECEIPTS_HTTP_TOKEN: readFileSync(tokenPath(user.paths), "utf8").trim() } });
  t.strictSame(await standings(user), OUTCOMES);
  t.match(await added(user, "reconcile"), NOTHING);
  t.strictSame(await user.list("--channel", "transcript"), []);

  await user.cli("daemon", "stop");
  await drive([bash("unheard", "echo unheard")]);
  await until(async () => (await standings(user)).unheard === "success");
  t.match(await user.verify(), { valid: true, gaps: 1, recovered: 1 });
});
