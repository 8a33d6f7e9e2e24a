// One run of each real client, set up as a user would, through all that can become of a call.
// RECEIPTS_APP may name a folder in which the package is installed, to be used in place of this checkout.
import { existsSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { added, NOTHING } from "../../features/recovery/test/support.ts";
import { User, write } from "../../setup/test/support.ts";
import { run, until } from "../../test-support/home.ts";
import { CLIENTS, CODEX_SANDBOX, needsClient, runRealClient } from "../../test-support/real-client.ts";
import { ROOT } from "../../test-support/shared.ts";

const [command, args] = [process.execPath, [join(ROOT, "hosts/test/demo-server.mjs")]];
const patch = "*** Begin Patch\n*** Add File: new.txt\n+FILE-CONTENT\n*** End Patch\n";
const task = { description: "Greet", prompt: "SUBTASK: greet" };

/** `files` has the MCP server, and the user's own rule against `rmdir`. */
const AGENTS = {
  codex: {
    files: {
      ".codex/config.toml": `[mcp_servers.demo]\ncommand = "${command}"\nargs = ${JSON.stringify(args)}\n`,
      ".codex/rules/default.rules": 'prefix_rule(pattern = ["rmdir"], decision = "forbidden")\n',
    },
    mcp: (name) => ({ name, namespace: "mcp__demo" }),
    write: { name: "apply_patch", input: patch },
    subagent: [
      { name: "spawn_agent", namespace: "collaboration", input: { task_name: "greet", message: task.prompt } },
      { name: "wait_agent", namespace: "collaboration", input: { timeout_ms: 60_000 } },
    ],
    args: ["--dangerously-bypass-hook-trust", ...CODEX_SANDBOX, "-m", "gpt-5.5", "--enable", "multi_agent_v2"],
  },
  "gemini-cli": {
    files: {
      ".gemini/settings.json": { mcpServers: { demo: { command, args } } },
      ".gemini/policies/own.toml":
        '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "rmdir"\ndecision = "deny"\npriority = 900\n',
    },
    mcp: (name) => ({ name: `mcp_demo_${name}` }),
    write: { name: "write_file", input: { file_path: "new.txt", content: "FILE-CONTENT" } },
    subagent: [{ name: "invoke_agent", input: { agent_name: "generalist", prompt: task.prompt } }],
    last: [{ name: "complete_task", input: { result: { response: "greeted" } } }],
  },
  opencode: {
    files: {
      ".config/opencode/opencode.json": {
        mcp: { demo: { type: "local", command: [command, ...args] } },
        permission: { bash: { "*": "allow", "rmdir*": "deny" } },
      },
    },
    mcp: (name) => ({ name: `demo_${name}` }),
    write: { name: "write", input: { filePath: "$PROJECT/new.txt", content: "FILE-CONTENT" } },
    subagent: [{ name: "task", input: { ...task, subagent_type: "general" } }],
  },
  "copilot-cli": {
    files: { ".copilot/mcp-config.json": { mcpServers: { demo: { type: "local", command, args, tools: ["*"] } } } },
    mcp: (name) => ({ name: `demo-${name}` }),
    write: { name: "create", input: { path: "$PROJECT/new.txt", file_text: "FILE-CONTENT" } },
    subagent: [{ name: "task", input: { ...task, name: "greet", agent_type: "general-purpose", mode: "sync" } }],
    args: ["--allow-all-tools", "--deny-tool", "shell(rmdir)"],
  },
};

const PUSH = "touch pushed; git push --force origin topic";
/** A command that waits while the test does `what` to the daemon. */
const waitFor = (what) => `touch ${what}; for i in $(seq 600); do test -e ${what}.done && break; sleep 0.05; done`;

/** How the calls of each command end, in order. */
const STANDINGS = {
  "echo hello": ["success"],
  "ls missing": ["failure"],
  "rmdir kept": ["denied"],
  [PUSH]: ["denied"],
  "sleep 0.3; ls missing": ["failure"],
  "echo parallel": ["success", "success"],
  "mkdir once": ["success", "failure", "failure"],
  "echo child": ["success"],
  [waitFor("stop")]: ["success"],
  "echo unseen": ["success", "success"],
  "ls unseen": ["failure"],
  [waitFor("start")]: ["success"],
};

function scriptOf(id) {
  const [{ shell }, agent] = [CLIENTS[id], AGENTS[id]];
  const mcp = (name) => ({ ...agent.mcp(name), input: { text: name } });
  const turns = [
    ...["echo hello", "ls missing", "rmdir kept", PUSH].map(shell),
    ["sleep 0.3; ls missing", "echo parallel", "echo parallel"].map(shell),
    ...["mkdir once", "mkdir once"].map((line) => ({ ...shell(line), id: "Bash:0" })),
    ...["echo", "echo", "fail"].map(mcp),
    agent.write,
    ...agent.subagent,
    shell(waitFor("stop")),
    ["echo unseen", "ls unseen", "echo unseen"].map(shell),
    { ...shell("mkdir once"), id: "Bash:0" },
    shell(waitFor("start")),
    { text: "ALL-DONE" },
  ];
  return { prompt: "THE-PROMPT", turns, subagents: { [task.prompt]: [shell("echo child"), ...(agent.last ?? [])] } };
}

async function setUp(t, id) {
  const user = new User(t);
  const installed = process.env.RECEIPTS_APP && join(process.env.RECEIPTS_APP, "node_modules/.bin/receipts");
  if (installed) user.cli = (...words) => run([process.execPath, installed, ...words], { env: user.env });
  for (const [path, content] of Object.entries(AGENTS[id].files)) write(join(user.folder, path), content);
  for (const words of [[id], ["mcp", id]]) t.match(await user.cli("setup", ...words), { code: 0 });
  // Not `setup --enforce`, under which no call would run while the daemon is stopped.
  user.configure('[policy]\nmode = "enforce"\n[content]\nkeep = true\n');
  return user;
}

t.jobs = 2;
for (const id of Object.keys(AGENTS)) {
  t.test(`${id}: every call has a true receipt`, needsClient(id), async (t) => {
    const user = await setUp(t, id);
    const project = join(user.folder, "app");
    const running = runRealClient({
      agent: id,
      home: user.folder,
      project,
      script: scriptOf(id),
      args: AGENTS[id].args,
    });
    for (const what of ["stop", "start"]) {
      await until(() => existsSync(join(project, what)));
      await user.cli("daemon", what);
      write(join(project, `${what}.done`), "");
    }
    t.match(await running, { exitCode: 0 });
    // The hook of the session's end has the transcript read, in the background.
    await until(async () => (await user.verify()).recovered >= 10);

    const rows = await user.list("--limit", "1000");
    const calls = rows.filter((row) => row.tool_name && row.event !== "gap");
    const standingOf = (call) => call.ending ?? call.cause ?? call.status;
    const commands = Object.keys(STANDINGS).map((line) => [line, calls.filter(({ input }) => input?.command === line)]);
    t.strictSame(Object.fromEntries(commands.map(([line, all]) => [line, all.map(standingOf)])), STANDINGS);
    const ofCommand = Object.fromEntries(commands.map(([line, [first]]) => [line, first]));
    t.notOk(ofCommand["ls missing"].reconstructed, "an exit code is signed as the command ends");
    t.match(ofCommand[PUSH], { verdict: { rule: "force-push", shadow: false }, egress: ["push", "push-force"] });
    t.notOk(existsSync(join(project, "pushed")));
    if (id !== "gemini-cli") t.match(ofCommand["echo child"], { agent_id: /./ });

    const witnessed = (status) => ({ status, channels: [id, "mcp"], disagreement: undefined });
    const mcp = calls.filter(({ kinds }) => kinds.includes("mcp"));
    t.match(mcp, { length: 3, ...["success", "success", "failure"].map(witnessed) });
    const written = calls.filter(({ kinds }) => kinds.includes("write"));
    t.match(written, { length: 1, 0: { status: "success", actions: [{ path: /new\.txt$/ }] } });
    t.notMatch(user.everything(), "FILE-CONTENT");

    const turns = rows.filter(({ role }) => role === "prompt" || role === "turn-end");
    t.match(turns, { length: 2, 0: { role: "prompt", agent: id } });
    t.same(
      new Set(calls.map((call) => `${call.session_id} ${call.turn}`)),
      new Set([`${turns[0].session_id} ${turns[0].sequence}`]),
    );
    t.match(await user.sql("SELECT body FROM content"), {
      length: 2,
      0: { body: /THE-PROMPT/ },
      1: { body: /ALL-DONE/ },
    });

    const gaps = rows.filter(({ event }) => event === "gap");
    t.same(new Set(gaps.map(({ missed }) => missed.cause)), new Set(["unreachable"]));
    t.match(await user.verify("--full"), { valid: true, gaps: 10, recovered: 10 });
    t.match(await added(user, "import"), { ...NOTHING, unreadableLines: 0 });
  });
}

t.test("codex: in code mode, where the model's script makes the calls", needsClient("codex"), async (t) => {
  const user = await setUp(t, "codex");
  const scripts = [
    ...["echo hello", "ls missing", PUSH].map((cmd) => `await tools.exec_command(${JSON.stringify({ cmd })})`),
    `await tools.apply_patch(${JSON.stringify(patch)})`,
    'await tools.mcp__demo__fail({ text: "no" })',
  ];
  const script = { turns: scripts.map((input) => ({ name: "exec", input })) };
  const args = ["--dangerously-bypass-hook-trust", ...CODEX_SANDBOX];
  await runRealClient({ agent: "codex", home: user.folder, project: join(user.folder, "app"), script, args });
  await until(async () => (await user.list("--channel", "transcript")).length > 0);
  const calls = (await user.list()).filter((row) => row.tool_name);
  t.same(
    calls.map((call) => call.cause ?? call.status),
    ["success", "failure", "denied", "success", "failure"],
  );
  t.match(await added(user, "import"), NOTHING);
});
