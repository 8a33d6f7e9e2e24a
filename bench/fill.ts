// `node fill.js HOME RECEIPTS DAYS [changes]`: the real daemon, fed ordinary sessions from inside so that they can lie in the past.
// With `changes`, content is kept and the workspace recorder's looks are there too.
import { randomBytes, randomInt, randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { FEATURES } from "../cli/features.ts";
import { SerialQueue } from "../common/serial-queue.ts";
import { runDaemon } from "../daemon/daemon.ts";
import type { Daemon } from "../daemon/feature.ts";
import { prepare } from "../daemon/pipeline.ts";
import type { Prepared } from "../daemon/prepare/job.ts";
import type { Settings } from "../daemon/prepare/settings.ts";
import { pathsOf } from "../emitter-sdk/paths.ts";
import { eventOf } from "../features/changes/findings.ts";
import type { Finding } from "../features/changes/protocol.ts";
import { textAt } from "../hosts/arguments.ts";
import { isObject, type JsonObject } from "../receipt/json.ts";
import { untilIndexed } from "./indexed.ts";
import { CONTENTS, hookPayload, newCallId, ordinaryCommand, pick } from "./inputs.ts";

const [home = "", receipts = "0", days = "0", extra] = process.argv.slice(2);
const total = Number(receipts);
const spanMs = Number(days) * 86_400_000;
const hasChanges = extra === "changes";
const end = Date.now();
const ROOT = "/home/dev/project";
const gitId = (): string => randomBytes(20).toString("hex");

function someCall(): JsonObject {
  const file_path = `${ROOT}/src/module-${randomInt(400)}.ts`;
  const bash = (command: string): JsonObject => ({
    tool_name: "Bash",
    tool_input: { command, description: "Check the work" },
  });
  if (randomInt(40) === 0) {
    return pick([
      bash(pick(["git push origin topic", "git push origin main", "curl -s https://api.example.com/v1/status"])),
      bash(`npm install package-${randomInt(200)}`),
      {
        tool_name: "WebFetch",
        tool_input: { url: `https://docs${randomInt(20)}.example.org/guide`, prompt: "Summarise" },
      },
    ]);
  }
  return pick([
    bash(ordinaryCommand()),
    { tool_name: "Read", tool_input: { file_path } },
    { tool_name: "Edit", tool_input: { file_path, old_string: "before", new_string: "after" } },
    { tool_name: "Grep", tool_input: { pattern: `handle${randomInt(900)}`, path: "src" } },
  ]);
}

/** What the workspace recorder would find after a call. */
function findingAfter({
  tool_name: tool,
  tool_input: input,
}: JsonObject): Pick<Finding, "details" | "diff"> | undefined {
  const path = tool === "Edit" && isObject(input) ? textAt(input, "file_path")?.slice(ROOT.length + 1) : undefined;
  const state = { root: ROOT, branch: "topic", head: gitId(), tree: gitId(), changes: [], commits: [] };
  if (JSON.stringify(input).includes("git commit"))
    return { details: { ...state, commits: [{ sha: state.head, subject: "Fix the cache" }] } };
  if (path === undefined) return undefined;
  const [before, after] = [gitId(), gitId()].map((id) => ({ mode: "100644", id }));
  const diff = `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-before\n+after\n`;
  return { details: { ...state, changes: [{ path, status: "modified", before, after }] }, diff };
}

/** `first` is the sequence that its first receipt will get. */
function someSession(first: number, settings: Settings): Prepared[] {
  const [id, events]: [string, Prepared[]] = [randomUUID(), []];
  const send = (name: string, members: JsonObject): void => {
    const payload = Buffer.from(JSON.stringify(hookPayload(name, id, members)));
    events.push(...prepare({ kind: "claude-code", payload }, settings));
  };
  send("SessionStart", { source: "startup" });
  for (let [left, isFirst] = [randomInt(20, 400), true]; left > 0; [left, isFirst] = [left - 1, false]) {
    if (isFirst || randomInt(40) === 0)
      send("UserPromptSubmit", { prompt: `Fix the failing tests of module ${randomInt(400)}.` });
    const [call, start] = [
      { ...someCall(), tool_use_id: newCallId(), model: "claude-opus-5-6" },
      first + events.length,
    ];
    const hasFailed = randomInt(15) === 0;
    send("PreToolUse", call);
    if (hasFailed) send("PostToolUseFailure", { ...call, error: `Exit code 1\n${CONTENTS.logs(300)}` });
    else send("PostToolUse", { ...call, tool_response: { stdout: CONTENTS["source code"](200) } });
    const found = hasFailed || !hasChanges ? undefined : findingAfter(call);
    if (found)
      events.push(eventOf({ ...found, sessions: [id], time: end, facts: { calls: [start] } }, id, settings, []));
  }
  send("SessionEnd", { reason: "other" });
  return events;
}

async function fill({ chain, pipeline, preparer, paths, stop }: Daemon): Promise<void> {
  const peer = { gid: 1000, pid: 48_213, platform: process.platform, uid: 1000 };
  await pipeline.settled();
  for (let done = 0; done < total; ) {
    const queue = new SerialQueue();
    const events = someSession(chain.nextSequence, preparer.settings).slice(0, total - done);
    const timeOf = (count: number): string => new Date(end - spanMs * (1 - count / total)).toISOString();
    await Promise.all(events.map((event) => pipeline.record([{ ...event, time: timeOf(++done) }], { queue, peer })));
  }
  // A year's work leaves the daemon time for this.
  await untilIndexed(paths);
  stop();
}

mkdirSync(home, { recursive: true, mode: 0o700 });
if (hasChanges) writeFileSync(pathsOf(home).config, "[content]\nkeep = true\n");
await runDaemon(pathsOf(home), [...FEATURES, (daemon) => ({ ready: () => fill(daemon) })]);
process.exit();
