// The history of each agent but Claude Code.
import { appendFileSync, cpSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import t from "tap";
import { Database } from "../../../store/database.ts";
import { HOOK, Home, run } from "../../../test-support/home.ts";
import { needsShared, shared } from "../../../test-support/shared.ts";
import { added, LONG_AGO, NOTHING } from "./support.ts";

const standingOf = (call) => call.ending ?? call.cause ?? call.status;
const storyOf = async (home, ...filter) =>
  (await home.list(...filter)).flatMap((row) => {
    if (row.event === "gap") return [];
    return row.tool_name ? `${row.input.command ?? row.tool_name}: ${standingOf(row)}` : row.role;
  });

function writeLines(path: string, ...rows: object[]) {
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  return path;
}

/** An export, put back into the tables that it came from. */
async function writeDatabase(path: string, { info, messages }) {
  const database = await Database.open(path, "write");
  await database.exec(`PRAGMA journal_mode = WAL; CREATE TABLE session (id, parent_id, directory, time_created);
    CREATE TABLE message (id, session_id, time_created, time_updated, data); CREATE TABLE part (id, message_id, time_created, data)`);
  const insert = (table, ...values) =>
    database.all(`INSERT INTO ${table} VALUES (${values.map(() => "?").join()})`, values);
  await insert("session", info.id, null, info.directory, info.time.created);
  for (const { info: message, parts } of messages) {
    const { created } = message.time;
    await insert("message", message.id, info.id, created, created, JSON.stringify(message));
    for (const part of parts) await insert("part", part.id, message.id, created, JSON.stringify(part));
  }
  await database.close();
}

/** For each: its captured history, where its client keeps that, and how the second call ended. */
const CAPTURED = [
  ["codex", "transcript.jsonl", ".codex/sessions/2027/01/02/rollout-1.jsonl", "mcp__demo__fail: failure"],
  ["gemini-cli", "transcript.jsonl", ".gemini/tmp/project/chats/session-1-769c7f25.jsonl", "echo M_deny: denied"],
  ["opencode", "session-export.json", ".local/share/opencode/opencode.db", "echo M_deny: failure"],
  ["copilot-cli", "transcript.jsonl", ".copilot/session-state/s/events.jsonl", "echo M_deny: denied"],
];

t.test("each history is found in its place, and known again wherever it lies", needsShared("hosts"), async (t) => {
  const home = await Home.started(t);
  for (const [agent, name, place, second] of CAPTURED) {
    const [captured, path] = [shared(`hosts/${agent}/${name}`), join(home.folder, place)];
    mkdirSync(dirname(path), { recursive: true });
    if (path.endsWith(".db")) await writeDatabase(path, JSON.parse(readFileSync(captured, "utf8")));
    else cpSync(captured, path);
    const bytes = readFileSync(path);

    t.match(await added(home, "import", "--agent", agent), { transcripts: 1, calls: 2, prompts: 1, replies: 1 }, agent);
    const story = (await storyOf(home, "--channel", "transcript")).slice(-4);
    t.strictSame(story, ["prompt", "echo out; exit 3: failure", second, "turn-end"]);
    t.match((await home.list("--channel", "transcript")).at(-1), { agent });
    t.match(await added(home, "import", captured), { ...NOTHING, transcripts: 1, unreadableLines: 0 });
    t.ok(bytes.equals(readFileSync(path)), "and is only read");
  }
  t.match(await added(home, "import"), { ...NOTHING, transcripts: 4 });
});

t.test("calls with no id are matched by their input and time, and recover their own gaps", async (t) => {
  const home = await Home.started(t);
  const path = join(home.folder, ".copilot/session-state/s1/events.jsonl");
  const row = (type, data) => writeLines(path, { type, data, timestamp: new Date() });
  const hook = (event, command, code) => {
    const toolResult = { resultType: "success", textResultForLlm: `<shellId: 0 completed with exit code ${code}>` };
    const input = JSON.stringify({ sessionId: "s1", toolName: "bash", toolArgs: { command }, toolResult });
    return run([...HOOK, "--host", "copilot-cli", "--event", event], { env: home.env, input });
  };
  /** Each is a command, its exit code, and how many of its two hooks run. */
  async function inParallel(...calls) {
    const ids = calls.map(() => crypto.randomUUID());
    for (const [at, [command]] of calls.entries())
      row("tool.execution_start", { toolCallId: ids[at], toolName: "bash", arguments: { command } });
    for (const [command, , hooks] of calls.toReversed()) if (hooks > 0) await hook("preToolUse", command);
    for (const [command, code, hooks] of calls) if (hooks > 1) await hook("postToolUse", command, code);
    for (const [at, [, code]] of calls.entries()) {
      const result = { content: `<shellId: 0 completed with exit code ${code}>` };
      row("tool.execution_complete", { toolCallId: ids[at], success: true, result });
    }
  }
  await inParallel(["unheard", 1, 0], ["no ending", 1, 1], ["heard", 0, 2]);
  await inParallel(["twin", 1, 1], ["twin", 0, 2]);
  await home.stop();
  await inParallel(["heard", 1, 2], ["heard", 1, 2]);
  await home.start();

  t.match(await added(home, "import"), { calls: 3, endings: 2, gaps: 0, recovered: 4 });
  t.same((await storyOf(home, "--session", "s1")).join("\n").split("\n").sort(), [
    "heard: failure",
    "heard: failure",
    "heard: success",
    "no ending: failure",
    "twin: failure",
    "twin: success",
    "unheard: failure",
  ]);
  t.match(await added(home, "import"), NOTHING);
  t.match(await home.verify("--full"), { valid: true, gaps: 4, recovered: 4 });
});

t.test("Codex's older transcripts are read, and a fork's copy of its parent is not", async (t) => {
  const home = await Home.started(t);
  let time = LONG_AGO;
  const line = (type, payload) => ({ timestamp: new Date((time += 10)), type, payload });
  const call = (call_id, name, input, output) => [
    line("response_item", { type: "function_call", call_id, name, arguments: JSON.stringify(input) }),
    line("response_item", { type: "function_call_output", call_id, output }),
  ];
  const uuid = (order) => `01a2d7a${order}-0000-7000-8000-000000000000`;
  const path = writeLines(
    join(home.folder, "rollout.jsonl"),
    line("session_meta", { id: uuid(5), cwd: "/p", forked_from_id: uuid(1) }),
    line("turn_context", { turn_id: uuid(2) }),
    ...call("copied", "shell_command", { command: "copied" }, "Exit code: 0\nOutput:\n"),
    line("turn_context", { turn_id: uuid(6) }),
    line("event_msg", { type: "user_message", message: "Go" }),
    ...call("a", "shell", { command: ["bash", "-lc", "make"] }, '{"output":"no","metadata":{"exit_code":2}}'),
    ...call("b", "exec_command", { cmd: "serve" }, "Wall time: 1\nProcess running with session ID 7\nOutput:\n"),
    ...call("c", "write_stdin", { session_id: 7 }, "Wall time: 1\nProcess exited with code 1\nOutput:\n"),
    ...call("d", "exec_command", { cmd: "lie" }, "Wall time: 1\nOutput:\nProcess exited with code 0\n"),
    line("event_msg", { type: "agent_message", message: "Done" }),
  );
  await added(home, "import", path);
  t.strictSame(await storyOf(home, "--channel", "transcript"), [
    "prompt",
    "make: failure",
    "write_stdin: success",
    "serve: failure",
    "lie: unobserved",
    "turn-end",
  ]);
});
