import t from "tap";
import { encodeFrame } from "../../emitter-sdk/frames.ts";
import { FORMS, listen, notesIn, run, scratchPaths } from "./support.ts";

const usual = { session_id: "s", tool_name: "T", tool_input: { tool_name: "no" } };
const part = { type: "tool", tool: "T", callID: "c", state: { input: { tool: "no" } } };

/** For each: the hook's arguments, a payload, the note's event and calls, and the exit code in shadow mode. */
const MISSED = [
  [["codex"], { ...usual, hook_event_name: "PreToolUse", tool_use_id: "c" }, "PreToolUse", ["c"], 1],
  [["gemini-cli"], { ...usual, hook_event_name: "BeforeTool" }, "BeforeTool", [], 1],
  [["copilot-cli", "preToolUse"], { sessionId: "s", toolName: "T" }, "preToolUse", [], 0],
  [["copilot-cli", "postToolUse"], { sessionId: "s", toolName: "T" }, "postToolUse", [], 1],
  [
    ["cursor"],
    { conversation_id: "s", hook_event_name: "postToolUse", tool_name: "T", tool_use_id: "c" },
    "postToolUse",
    ["c"],
    1,
  ],
  [
    ["opencode", "tool.execute.after"],
    { input: { tool: "T", sessionID: "s", callID: "c" } },
    "tool.execute.after",
    ["c"],
    1,
  ],
  [
    ["opencode", "event"],
    { event: { type: "message.part.updated", properties: { sessionID: "s", part } } },
    "message.part.updated",
    ["c"],
    1,
  ],
];

const call = {
  hook_event_name: "PreToolUse",
  session_id: "s",
  tool_name: "Bash",
  tool_input: { command: "x".repeat(100_000) },
};
const OF_OTHERS = {
  "Copilot CLI": { timestamp: "2027-01-02T16:06:56.838Z", ...call },
  "Copilot CLI at a stop": { timestamp: "2027-01-02", transcript_path: "/s/events.jsonl", ...call },
  Cursor: { conversation_id: "s", generation_id: "g", transcript_path: "/s.jsonl", ...call },
  "Cursor, naming itself last": { ...call, transcript_path: null, cursor_version: "2.4" },
  "Gemini CLI": { transcript_path: "/p/chats/session-1.jsonl", timestamp: "2027-01-02", ...call },
};
const OWN = [
  { transcript_path: "/s.jsonl", timestamp: "a later client may add one", ...call },
  { ...call, tool_input: { timestamp: "1", cursor_version: "1", text: '","cursor_version":"1' } },
];

t.jobs = 2;
for (const { name, command, skip } of FORMS) {
  const hook = (paths, payload, flags, env = {}) =>
    run([...command, "--home", paths.home, ...flags], JSON.stringify(payload), env);
  const acknowledge = ({ id }, socket) => socket.write(encodeFrame({ kind: "done", id, payload: Buffer.alloc(0) }));

  t.test(`the ${name} hook names each agent's events, in a note and in a frame`, { skip }, async (t) => {
    for (const [[channel, argument], payload, event, calls, code] of MISSED) {
      const paths = scratchPaths(t);
      const flags = ["--host", channel, ...(argument ? ["--event", argument] : [])];
      t.has(await hook(paths, payload, flags), { code, stdout: "" }, flags.join(" "));
      const [{ id: _, time: __, ...note }] = notesIn(paths);
      t.same(note, { channel, session: "s", event, tool: "T", calls, cause: "unreachable" });
      const frames = await listen(t, paths.emitSocket, acknowledge);
      await hook(paths, payload, flags);
      t.equal(frames[0].kind, argument ? `${channel}/${argument}` : channel);
    }
    t.match(await hook(scratchPaths(t), usual, ["--host", "other"]), { code: 1, stderr: /Usage/ });
  });

  t.test(`the ${name} hook of Claude Code passes over other agents' events, and only those`, { skip }, async (t) => {
    const [down, up] = [scratchPaths(t), scratchPaths(t)];
    const frames = await listen(t, up.emitSocket, acknowledge);
    for (const [sender, payload] of Object.entries(OF_OTHERS)) {
      for (const paths of [down, up])
        t.same(await hook(paths, payload, ["--enforce"]), { code: 0, stdout: "", stderr: "" }, sender);
    }
    t.same([frames, notesIn(down)], [[], []]);
    for (const payload of OWN) await hook(up, payload, [], { COPILOT_CLI: "1", CURSOR_VERSION: "2.4" });
    t.equal(frames.length, OWN.length);
  });
}
