// What the stored hooks do under each real client. A stand-in takes the daemon's place.
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { encodeFrame } from "../../emitter-sdk/frames.ts";
import { pathsOf } from "../../emitter-sdk/paths.ts";
import { listen, notesIn } from "../../hook/test/support.ts";
import { loadAgent } from "../../hosts/load-agent.ts";
import { CLIENTS, needsClient, runRealClient } from "../../test-support/real-client.ts";
import { User } from "./support.ts";

const denial = { permissionDecision: "deny", permissionDecisionReason: "NOT-THAT" };
const DENIALS = {
  "claude-code": { hookSpecificOutput: { hookEventName: "PreToolUse", ...denial } },
  codex: { hookSpecificOutput: { hookEventName: "PreToolUse", ...denial } },
  "gemini-cli": { decision: "deny", reason: "NOT-THAT" },
  opencode: { deny: "NOT-THAT" },
  "copilot-cli": denial,
};
/** Each call makes the file of its name. The stand-in does as the name says. */
const STEPS = ["recorded", "denied", "refused", "removes-hook", "unhooked"];

/** A user whose home for receipts has a path that needs every kind of quoting. */
function awkwardUser(t) {
  const user = new User(t);
  user.env.RECEIPTS_HOME = join(user.folder, `S'm "$HOME" 5%`);
  const project = join(user.folder, "app");
  mkdirSync(project);
  return { user, project, paths: pathsOf(user.env.RECEIPTS_HOME) };
}

/** `answer` gives the reply's JSON, or "refused". Returns the events that come. */
async function standIn(t, paths, answer = () => {}) {
  const events = [];
  await listen(t, paths.emitSocket, ({ kind, id, payload }, socket) => {
    // The `reconcile` that a hook starts asks after the daemon, and for a workspace recorder.
    if (kind === "status" || kind.startsWith("recorder-")) return socket.destroy();
    const event = { kind, payload: JSON.parse(payload.toString()) };
    event.name = event.payload.hook_event_name ?? event.payload.event?.type ?? kind.split("/")[1];
    events.push(event);
    const reply = answer(event);
    const body = reply === "refused" ? { reason: "storage", message: "The disk is full." } : reply;
    const frame = { kind: reply === "refused" ? reply : "done", id, payload: Buffer.from(JSON.stringify(body) ?? "") };
    socket.write(encodeFrame(frame));
  });
  return events;
}

async function playSteps(t, id, flags, steps) {
  const { user, project, paths } = awkwardUser(t);
  await user.cli("setup", id, "--no-start", ...flags);
  const beforeCall = (await loadAgent(id)).events.find(({ role }) => role === "before-call").name;
  const events = await standIn(t, paths, ({ name, payload }) => {
    const step = name === beforeCall && /touch ([\w-]+)/.exec(JSON.stringify(payload))[1];
    if (step === "removes-hook") rmSync(paths.hook);
    return step === "denied" ? DENIALS[id] : step === "refused" ? step : undefined;
  });
  const script = { turns: steps.map((step) => CLIENTS[id].shell(`touch ${step}`)) };
  const { calls } = await runRealClient({ agent: id, home: user.folder, project, script });
  const ran = steps.filter((step) => existsSync(join(project, step)));
  return { ran, events, beforeCall, told: calls.map(({ result }) => JSON.stringify(result)), notes: notesIn(paths) };
}

for (const id of Object.keys(CLIENTS)) {
  t.test(`${id}: in shadow mode no failure of the hook blocks a call`, needsClient(id), async (t) => {
    const { ran, events, beforeCall, told, notes } = await playSteps(t, id, [], STEPS);
    t.same(ran, ["recorded", "refused", "removes-hook", "unhooked"]);
    t.match(told[1], "NOT-THAT");
    t.same(new Set(events.map(({ kind }) => kind.split("/")[0])), new Set([id]));
    t.equal(events.filter(({ name }) => name === beforeCall).length, 4, "each call comes once");
    t.match(notes, [{ channel: id, event: beforeCall, session: /./, tool: /bash|shell/i, cause: "storage" }]);
  });

  t.test(`${id}: while enforcing no call runs unjudged`, needsClient(id), async (t) => {
    const { ran, told } = await playSteps(t, id, ["--enforce"], STEPS);
    t.same(ran, ["recorded", "removes-hook"], "the calls that ran", { told });
    t.match(told[2], "The disk is full");
  });
}

t.test("OpenCode's plugin passes on what matters, in order, and adds context", needsClient("opencode"), async (t) => {
  const { user, project, paths } = awkwardUser(t);
  await user.cli("setup", "opencode", "--no-start", "--project", project);
  const events = await standIn(t, paths, ({ name }) => ({ context: `CONTEXT-${name}` }));
  const turns = [
    CLIENTS.opencode.shell("true"),
    { name: "read", input: { filePath: "missing" } },
    { text: "All done." },
  ];
  const requests = join(user.folder, "requests.jsonl");
  await runRealClient({ agent: "opencode", home: user.folder, project, script: { turns }, requests });

  const { sessionID } = events[0].payload.event.properties;
  t.match(events, [
    { kind: "opencode/event", name: "session.created", payload: { directory: project } },
    { kind: "opencode/chat.message", payload: { input: { sessionID }, output: { parts: [{ type: "text" }] } } },
    { kind: "opencode/tool.execute.before", payload: { output: { args: { command: "true" } } } },
    { kind: "opencode/tool.execute.after", payload: { output: { metadata: { exit: 0 } } } },
    { kind: "opencode/tool.execute.before" },
    { kind: "opencode/event", payload: { event: { properties: { part: { state: { status: "error" } } } } } },
    { kind: "opencode/event", name: "session.idle", payload: { reply: /^All done\.$/ } },
    { kind: "opencode/dispose", payload: { input: { sessionID } } },
  ]);
  t.equal(events.length, 8);
  t.match(readFileSync(requests, "utf8"), /CONTEXT-chat\.message.*CONTEXT-tool\.execute\.after/);
});

t.test("Claude Code's hooks neither block nor record Copilot CLI", needsClient("copilot-cli"), async (t) => {
  const { user, project, paths } = awkwardUser(t);
  await user.setup("--no-start", "--project", project, "--enforce", "--lessons");
  await user.cli("setup", "copilot-cli", "--no-start", "--project", project);
  const events = await standIn(t, paths);
  const script = { turns: [CLIENTS["copilot-cli"].shell("touch ran")] };
  await runRealClient({ agent: "copilot-cli", home: user.folder, project, script, env: { COPILOT_ALLOW_ALL: "true" } });
  t.ok(existsSync(join(project, "ran")));
  t.same(
    events.map(({ kind }) => kind).sort((one, other) => one.localeCompare(other)),
    ["agentStop", "postToolUse", "preToolUse", "sessionEnd", "sessionStart", "userPromptSubmitted"].map(
      (name) => `copilot-cli/${name}`,
    ),
  );
});
